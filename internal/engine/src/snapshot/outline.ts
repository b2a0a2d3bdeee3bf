// Walks the page as rendered and lists what a snapshot may show. Nothing is named here,
// since most of a large page is never shown.
import { actingRole, holdsOwnControls, isActingRole } from "./acting.ts";
import { attr, box, childCount, eachChild, hasAttr, hasAttributes, matches, nodeType, select, shadowRoot, tag, textContent } from "../dom/dom.ts";
import { type Context, type Item, type Run, topContext, type Visit } from "./items.ts";
import { areasOf } from "../input/points.ts";
import { checkDepth } from "../problem.ts";
import { controlRoles, namedByContent, realControls, roleOf, wordSet } from "../aria/roles.ts";
import { partlyDrawnLists, type RowCount } from "./rows.ts";
import { editorAround, isOutOfSight, isPanelAside, isSlideOutside, paintedRole } from "../dom/unseen.ts";
import { ignoresChildren, isFolded, isInline, mayFold } from "../dom/text.ts";
import { styleOf } from "../dom/style.ts";
import { isInUse } from "../dom/usable.ts";
import { hasArea, hasPlace, isRendered, isScrollingPane } from "../dom/visibility.ts";

export interface OutlineOptions {
  /** List the structure of the document too. */
  all: boolean;
  /** Text in runs longer than this is not wanted. */
  longestRun: number;
  /** Leave blocks unread, but for these elements. */
  lazyExcept?: Set<Element>;
  /** The lists that have rows which are not drawn. The walk adds those in shadow roots. */
  partlyDrawn: Map<Element, RowCount>;
}

const containers = wordSet(
  "alertdialog banner complementary contentinfo dialog form grid group listbox main menu menubar navigation radiogroup region search " +
    "tablist tabpanel toolbar tree treegrid",
);
const structure = wordSet("article blockquote figure list listitem row table");
const statusRoles = wordSet("alert caption log status timer tooltip");
const otherNodes = wordSet("heading iframe meter progressbar");
const special = "[aria-hidden],[inert],[onclick],[draggable],[contenteditable],[aria-live],[tabindex],[aria-sort]";
const worthEntering = `${realControls},[role],[onclick],h1,h2,h3,h4,h5,h6,slot`;

export function outline(root: Element, options: OutlineOptions, start: Context = topContext): Item[] {
  const walk = new Walk(root, options);
  walk.visit(root, start);
  return walk.items;
}

// These are methods, not closures, so that the browser can keep their compiled code from one walk to the next.
class Walk {
  readonly items: Item[] = [];
  private readonly root: Element;
  private readonly options: OutlineOptions;
  private run: Run = { length: 0 };
  /** The text that further words would join. */
  private open: Item | undefined;

  constructor(root: Element, options: OutlineOptions) {
    this.root = root;
    this.options = options;
  }

  // Only this recurses, and it is small, so that the stack holds the deepest page.
  visit(el: Element, at: Context): void {
    checkDepth(at.depth);
    const visit = this.enter(el, at);
    if (!visit) return;
    const { inner, style } = visit;
    const folds = mayFold(el, visit.name, visit.display, style);
    const skipsText = (): boolean => !inner.shows || (this.run.length > this.options.longestRun && !inner.status && !inner.owner);
    const take = (child: Node): void => {
      if (folds && isFolded(el, style, child)) return;
      const type = nodeType(child);
      if (type === 1) this.visit(child as Element, inner);
      else if (type === 3 && !skipsText()) this.addText(child as Text, el, inner);
    };
    eachChild(el, take, skipsText);
    this.leave(visit);
  }

  /** Returns nothing when the element's content need not be read. */
  private enter(el: Element, at: Context): Visit | undefined {
    const name = tag(el);
    if (name === "br") return void this.separate(" ");
    if (ignoresChildren(name) && !/^(textarea|iframe|frame|object)$/.test(name)) return undefined;
    const style = styleOf(el);
    const display = style.display;
    if (display === "none") return undefined;
    const marked = hasAttributes(el) && matches(el, special);
    if (marked && (hasAttr(el, "inert") || (attr(el, "aria-hidden") === "true" && !isInUse(el)))) return undefined;
    const inline = isInline(display);
    const block = !inline && display !== "table-cell" && !display.startsWith("inline");
    if (block) this.endBlock();
    else if (!inline) this.separate(display === "table-cell" ? " | " : " ");

    const { lazyExcept } = this.options;
    // What a control holds decides how it is listed, so that is read at once.
    if (block && lazyExcept && el !== this.root && !at.owner && !lazyExcept.has(el)) {
      this.add("unread", el, "", at).read = (): Item[] => outline(el, this.options, at);
      return undefined;
    }
    const collapsed = at.collapsed && !(/^(absolute|fixed)$/.test(style.position) && hasPlace(el));
    const inner: Context = {
      parent: at.parent,
      owner: at.owner,
      row: at.row,
      depth: at.depth + 1,
      cursor: style.cursor,
      shows: !collapsed && style.visibility === "visible",
      collapsed,
      mute: at.mute || (!inline && style.opacity === "0"),
      status: at.status,
      inPane: at.inPane,
      inChoice: at.inChoice,
      entries: at.entries,
      frame: at.frame && at.depth - at.frame.depth < 3 ? at.frame : undefined,
    };
    const visit: Visit = { el, name, style, display, block, marked, at, inner, item: undefined, firstItem: 0 };
    if (this.list(visit)) return visit;
    if (block) this.endBlock();
    return undefined;
  }

  /** Lists a displayed element if it is worth a line, and reports whether its content is to be read. */
  private list(visit: Visit): boolean {
    const { el, name, style, at, inner } = visit;
    const role = roleOf(el, name);
    const editor = role === "textbox" && inner.shows ? editorAround(el) : null;
    if (editor) {
      this.add("node", el, role, at).place = editor;
      return false;
    }
    const clips = !isInline(visit.display) && style.overflowY !== "visible" && name !== "body" && name !== "html";
    const isShut = clips && name !== "input" && !hasArea(box(el));
    if (isShut || (visit.block && !inner.collapsed && isPanelAside(el, style))) [inner.collapsed, inner.shows] = [true, false];
    if (inner.collapsed) return true;
    if (at.frame && visit.block && isSlideOutside(el, at.frame.el)) return false;
    if (clips) inner.frame = /^(hidden|clip)$/.test(style.overflowX) ? { el, depth: at.depth } : undefined;
    if (!inner.shows) return true;
    if (isOutOfSight(el, name, role, at.inPane)) return false;

    const root = shadowRoot(el);
    if (root) for (const [list, rows] of partlyDrawnLists([root])) this.options.partlyDrawn.set(list, rows);
    const scrolls = clips && !controlRoles.has(role) && isScrollingPane(el, style);
    inner.inPane ||= scrolls;
    const acting = controlRoles.has(role) ? "" : paintedRole(el, name) || actingRole(visit) || (scrolls ? "scrollable" : "");
    if (acting && isOutOfSight(el, name, acting, at.inPane)) return false;
    const item = (visit.item = this.classify(visit, role, acting));
    visit.firstItem = this.items.length;
    if (item?.kind !== "node" || hasMore(el, name, item.role, inner)) return name !== "object";
    if (role === "link") this.run.length += collapsedLength(textContent(el));
    return false;
  }

  /** Adds the element's item, if it has one, and sets the context for its content. */
  private classify({ el, name, marked, at, inner }: Visit, role: string, acting: string): Item | undefined {
    const { all, partlyDrawn } = this.options;
    if (role === "listitem" || role === "row" || role === "article") inner.row = el;
    if (statusRoles.has(role) || name === "figcaption" || (marked && isShortLiveRegion(el))) inner.status = true;
    if (name === "img") for (const area of areasOf(el)) this.add("node", area, "link", at).place = el;
    if (name === "label") return void this.addLabel(el as HTMLLabelElement, at, inner);
    // Some toolkits give the role of the menu to the button that opens it.
    const opener = role === "menu" && acting === "clickable" && hasAttr(el, "tabindex");
    const grouping = containers.has(role) && name !== "select" && name !== "input" && name !== "details" && !opener;
    // A heading inside a control is in that control's name.
    if (role === "heading" && !all && at.owner && namedByContent.has(at.owner.role)) return undefined;
    const isNode =
      (controlRoles.has(role) && !grouping) ||
      otherNodes.has(role) ||
      isOperableCell(el, role, acting, marked) ||
      (all && role === "img" && !acting);
    if (isNode || (acting && !grouping)) {
      const item = (inner.parent = this.add("node", el, isNode ? role : acting, at));
      if (isOperable(item)) inner.owner = item;
      const namesIt = isNode ? namedByContent.has(role) || role === "combobox" : isActingRole(acting);
      inner.mute ||= namesIt && !(all && textContent(el).length > 80);
      return item;
    }
    if (!grouping && !(all && structure.has(role)) && !partlyDrawn.has(el)) return undefined;
    return (inner.parent = this.add("container", el, role || "list", at));
  }

  private leave({ item, block, firstItem }: Visit): void {
    if (item && isActingRole(item.role))
      keepOneOfEach(
        item,
        this.items.slice(firstItem).filter((held) => !held.dropped && isOperable(held)),
      );
    if (item) this.open = undefined;
    if (block) this.endBlock();
  }

  private addLabel(label: HTMLLabelElement, at: Context, inner: Context): void {
    const { control } = label;
    if (!control) return;
    inner.inChoice = matches(control, "[type=checkbox],[type=radio]");
    // A styled label stands in for its hidden input.
    const standsIn = !isRendered(control) && matches(control, "[type=checkbox],[type=radio],[type=file]");
    if (standsIn && at.owner?.role !== roleOf(control)) this.add("node", control, roleOf(control), at).place = label;
    inner.mute ||= standsIn || isRendered(control);
  }

  private add(kind: Item["kind"], el: Element, role: string, { parent, owner, row }: Context): Item {
    // Every item has the same fields, which keeps the code that reads them fast.
    const item: Item = {
      kind,
      el,
      role,
      parent,
      owner,
      row,
      text: undefined,
      run: undefined,
      place: undefined,
      dropped: false,
      hasText: false,
      holds: undefined,
      shown: false,
      rank: 0,
      read: undefined,
      content: undefined,
    };
    this.items.push(item);
    this.open = undefined;
    return item;
  }

  private addText(node: Text, holder: Element, at: Context): void {
    const { data } = node;
    const length = collapsedLength(data);
    const blank = length === 0;
    this.run.length += length;
    if (!blank && at.owner && !at.inChoice) at.owner.hasText = true;
    if (at.mute || (blank && !this.open)) return;
    if (this.open && (this.open.kind === "status") === at.status) {
      this.open.text += data;
    } else if (!blank) {
      const item = this.add(at.status ? "status" : "text", holder, "", at);
      item.text = data;
      item.run = this.run;
      item.place = node;
      this.open = item;
    }
  }

  private separate(by: string): void {
    if (this.open) this.open.text += by;
  }

  private endBlock(): void {
    this.open = undefined;
    if (this.run.length) this.run = { length: 0 };
  }
}

/** The length of text with its white space collapsed; 0 when it is all white space. */
const collapsedLength = (data: string): number =>
  !/\S/.test(data) ? 0 : data.length > 40 ? data.replace(/\s+/g, " ").length : data.length;

const isOperable = (item: Item): boolean =>
  item.kind === "node" && (controlRoles.has(item.role) || isActingRole(item.role) || item.role === "columnheader");

const isShortLiveRegion = (el: Element): boolean =>
  /^(polite|assertive)$/.test(attr(el, "aria-live") ?? "") && textContent(el).length < 1000;

function isOperableCell(el: Element, role: string, acting: string, marked: boolean): boolean {
  if (role === "columnheader") return isActingRole(acting) || (marked && matches(el, "[aria-sort],[tabindex]"));
  return role === "gridcell" && marked && hasAttr(el, "tabindex") && !select(el, realControls).length;
}

const sizeOf = ({ el }: Item): number => box(el).width * box(el).height;

/** Where something that acts as a control holds others, it drops whichever is only a wrapper or a part. */
function keepOneOfEach(item: Item, held: Item[]): void {
  if (!held.length) return;
  const acting = held.filter((inner) => isActingRole(inner.role));
  if (item.role === "clickable" && !item.hasText) {
    item.dropped = true;
    return;
  }
  const worded = acting.filter((inner) => inner.hasText);
  const label = !item.hasText && worded.length === 1 ? worded[0] : undefined;
  for (const inner of acting) inner.dropped = inner === label || (!inner.hasText && sizeOf(inner) > sizeOf(item) / 2);
  item.holds = acting.filter((inner) => !inner.dropped).map((inner) => inner.el);
}

/** Whether a listed element may hold anything else worth listing. */
function hasMore(el: Element, name: string, role: string, inner: Context): boolean {
  if (role === "diagram") return true;
  if (role === "draggable" && inner.cursor.endsWith("resize") && !/\S/.test(textContent(el))) return false;
  if (/^(input|select|textarea|iframe|frame|img|svg|progress|meter)$/.test(name) || role === "textbox" || role === "editable") return false;
  if (!inner.mute || !controlRoles.has(role) || shadowRoot(el)) return true;
  return childCount(el) > 0 && (holdsOwnControls(role) || Element.prototype.querySelector.call(el, worthEntering) !== null);
}
