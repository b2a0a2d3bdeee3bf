// Walks the page as rendered and lists what a snapshot may show. Nothing is named here,
// since most of a large page is never shown.
import { attr, box, childCount, hasAttr, matches, parentNode, rootOf, select, shadowRoot, textContent } from "./dom.ts";
import { special } from "./markup.ts";
import { Part, siblings, type Words, wordsOf } from "./parts.ts";
import { surveyed } from "./plain.ts";
import { areasOf } from "./points.ts";
import { checkDepth } from "./problem.ts";
import { listening } from "./registry.ts";
import { controlRoles, isEditingHost, namedByContent, roleOf, wordSet } from "./roles.ts";
import { anyLength, ignoresChildren, isFolded, isInline, mayFold } from "./text.ts";
import { hasArea, isLaidOut, isRendered, isScrollingPane, overlap, viewport } from "./visibility.ts";

/** The inline content of one block. Its length tells a short remark from prose. */
interface Run {
  length: number;
}

export interface Item {
  kind: "node" | "container" | "text" | "status" | "unread";
  /** The element, or for text the element that holds it. */
  el: Element;
  part: Part;
  role: string;
  parent: Item | null;
  /** The list item or table row that it stands in. */
  row: Element | null;
  /** It is known to be outside every shadow tree. */
  light: boolean;
  /** The text, or the name of a link or heading whose markup alone gives it. */
  text?: string;
  run?: Run;
  /** Stands for el where the two differ: the label of a hidden checkbox, the first node of a text. */
  place?: Node;
  /** A wrapper that turned out to add nothing. */
  dropped?: boolean;
  hasText?: boolean;
  /** It is to be shown, at this place in the order of importance. One that is there only to hold others has 0. */
  shown: boolean;
  rank: number;
  /** Lists what an unread part of the page holds. */
  read?: () => Item[];
  content?: Item[];
}

interface Context {
  parent: Item | null;
  row: Element | null;
  depth: number;
  pointer: boolean;
  shows: boolean;
  /** Text here is part of a name, or is transparent. */
  mute: boolean;
  status: boolean;
  /** Text here is drawn as it is written. It is known only where the survey holds. */
  literal: boolean;
  /** Outside every shadow tree, where the survey of the document holds. */
  light: boolean;
}

/** An element whose content is being read. */
interface Entered {
  inner: Context;
  children: (Part | Words)[];
  item: Item | undefined;
  block: boolean;
  /** Where its content starts among the items. */
  firstItem: number;
}

export interface OutlineOptions {
  /** List the structure of the document too. */
  all: boolean;
  /** Text in runs longer than this is not wanted. */
  longestRun: number;
  /** Leave blocks that are off screen unread, but for these elements. */
  lazyExcept?: Set<Element>;
}

const containers = wordSet("alertdialog banner complementary contentinfo dialog form grid group listbox main menu menubar navigation radiogroup region search tablist tabpanel toolbar tree treegrid");
const structure = wordSet("article blockquote figure list listitem row table");
const statusRoles = wordSet("alert caption log status timer tooltip");
const ordinaryTags = wordSet("a blockquote dd div dl dt h1 h2 h3 h4 h5 h6 li ol p pre section span tbody td th tr ul");
const stretch = 100;
const valued = wordSet("meter progressbar");
const realControls = "a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=tab],[role=menuitem],[role=option]";
const worthEntering = `${realControls},[role],[onclick],h1,h2,h3,h4,h5,h6,slot`;

/** The role that drover gives to what acts as a control without having a control's role. */
function actingRole(el: Element, name: string, style: CSSStyleDeclaration, marked: boolean, newPointer: boolean): string {
  if (marked && hasAttr(el, "contenteditable") && isEditingHost(el)) return "editable";
  if (name === "body" || name === "html") return name === "body" && isEditingHost(el) ? "editable" : "";
  if (marked && attr(el, "draggable") === "true") return "draggable";
  if (name === "label" && (el as HTMLLabelElement).control) return "";
  if (newPointer) return style.cursor === "pointer" ? "clickable" : "draggable";
  if (!listening.has(el) && !(marked && hasAttr(el, "onclick"))) return "";
  // A card that has its own handler and a button inside. Its name can hold all of its words.
  if (marked && hasAttr(el, "onclick") && textContent(el).replace(/\s+/g, " ").length <= 80) return "clickable";
  // A listener on a large element, or one around controls, is there for what is inside.
  return name === "tr" || name === "li" || (textContent(el).length < 300 && !select(el, realControls).length) ? "clickable" : "";
}

export function outline(root: Element, options: OutlineOptions, start?: Context): Item[] {
  const walk = new Walk(root, options);
  const { top, notable } = walk.survey;
  const literal = notable !== undefined && isLiteral(getComputedStyle(root));
  walk.visit(top?.el === root ? top : new Part(root), start ?? { parent: null, row: null, depth: 0, pointer: false, shows: true, mute: false, status: false, literal, light: rootOf(root) === document });
  return walk.items;
}

// These are methods, not closures, so that the browser can keep their compiled code from one walk to the next.
class Walk {
  readonly items: Item[] = [];
  readonly survey = surveyed();
  private readonly root: Element;
  private readonly options: OutlineOptions;
  private run: Run = { length: 0 };
  /** The text that further words would join. */
  private open: Item | undefined;

  constructor(root: Element, options: OutlineOptions) {
    this.root = root;
    this.options = options;
  }

  // Only this and visitChildren recurse, and both are small, so that the stack holds the deepest page.
  visit(part: Part, at: Context): void {
    checkDepth(at.depth);
    const { notable } = this.survey;
    if (notable && at.light && !notable.has(part.el)) return this.addFormatted(part, at);
    const entered = this.enter(part, at);
    if (!entered) return;
    this.visitChildren(part, entered.children, entered.inner);
    this.leave(entered);
  }

  /** Returns nothing when the element's content need not be read. */
  private enter(part: Part, at: Context): Entered | undefined {
    const { el, name } = part;
    const { marked: specials } = this.survey;
    if (name === "br") return void this.separate(" ");
    if (!ordinaryTags.has(name) && name !== "textarea" && name !== "iframe" && name !== "frame" && ignoresChildren(name)) return undefined;
    const display = part.style.display;
    if (display === "none") return undefined;
    const marked = specials && at.light ? specials.has(el) : matches(el, special);
    if (marked && (attr(el, "aria-hidden") === "true" || hasAttr(el, "inert"))) return undefined;
    const inline = isInline(display);
    const block = !inline && display !== "table-cell" && !display.startsWith("inline");
    if (block) this.endBlock();
    else if (!inline) this.separate(display === "table-cell" ? " | " : " ");

    const { lazyExcept } = this.options;
    if (block && lazyExcept && el !== this.root && isOffScreen(el) && !lazyExcept.has(el)) return void this.leaveUnread(part, at);
    const entered = this.enterDisplayed(part, at, marked, display, block);
    if (block && !entered) this.endBlock();
    return entered;
  }

  private leave({ item, block, firstItem }: Entered): void {
    if (item?.role === "clickable" && !item.hasText && this.items.slice(firstItem).some(isOperable)) item.dropped = true;
    if (item) this.open = undefined;
    if (block) this.endBlock();
  }

  private leaveUnread(part: Part, at: Context): void {
    this.add("unread", part, "", at).read = (): Item[] => outline(part.el, this.options, at);
  }

  private enterDisplayed(part: Part, at: Context, marked: boolean, display: string, block: boolean): Entered | undefined {
    const { el, name, style } = part;
    const { notable, styled, hosts } = this.survey;
    const inline = isInline(display);
    // Of an element that no rule touches, and that the browser gives no style of note, only the display need be read.
    const ordinary = styled !== undefined && at.light && !styled.has(el) && ordinaryTags.has(name);
    const clips = !ordinary && !inline && style.overflowY !== "visible" && name !== "body" && name !== "html";
    if (clips && name !== "input" && !hasArea(box(el)) && !select(el, "dialog[open],[role=dialog],:popover-open").length) return undefined;

    const pointer = ordinary ? at.pointer || (name === "a" && (marked ? hasAttr(el, "href") : part.role === "link")) : /^(pointer|grab|move)$/.test(style.cursor);
    const shows = ordinary ? at.shows : style.visibility === "visible";
    const isHost = hosts && at.light ? hosts.has(el) : shadowRoot(el) !== null;
    const literal = ordinary ? at.literal : notable !== undefined && at.light && isLiteral(style);
    const mute = at.mute || (!ordinary && !inline && style.opacity === "0");
    const inner: Context = { parent: at.parent, row: at.row, depth: at.depth + 1, pointer, shows, mute, status: at.status, literal, light: at.light && !isHost };
    const formatted = notable !== undefined && inner.light && !notable.get(el);
    let item: Item | undefined;
    if (shows) {
      const role = part.role;
      const acting = controlRoles.has(role) ? "" : actingRole(el, name, style, marked, pointer && !at.pointer) || (clips && isScrollingPane(el, style) ? "scrollable" : "");
      item = this.classify(part, role, acting, marked, at, inner);
      if (item?.kind === "node") {
        if (formatted && ordinary && !marked && (role === "link" || role === "heading") && readsAsWritten(part, inner)) item.text = part.cleanText;
        if ((formatted && inner.mute) || !hasMore(part, item.role, isHost, inner)) {
          if (role === "link") this.run.length += part.words.length;
          return undefined;
        }
      }
    }

    const firstItem = this.items.length;
    const folds = mayFold(el, name, display, ordinary ? undefined : style);
    return { inner, item, block, firstItem, children: this.childrenToVisit(part, inner, block, folds, formatted, isHost) };
  }

  /** Content that can be read in a quicker way is read here, and has none. */
  private childrenToVisit(part: Part, inner: Context, block: boolean, folds: boolean, formatted: boolean, isHost: boolean): (Part | Words)[] {
    const { el, name } = part;
    const { longestRun, lazyExcept } = this.options;
    // A paragraph this long is prose, whatever its markup.
    if (this.survey.notable && block && (name === "p" || name === "pre") && longestRun < anyLength && part.words.length > longestRun + 20) this.run.length += part.words.length;
    if (formatted && !folds && inner.shows && name !== "form" && el instanceof HTMLElement && part.holder !== el) {
      this.addFormatted(part, inner);
      return [];
    }
    if (name === "p" && inner.light && this.isUnwanted(inner)) return part.elements(); // only its links matter
    if (lazyExcept && inner.light && !folds && name !== "form" && el.children[3 * stretch]) {
      this.visitStretches(part, inner, lazyExcept);
      return [];
    }
    return folds ? unfolded(part, isHost) : part.children(isHost);
  }

  private visitChildren(part: Part, children: (Part | Words)[], inner: Context): void {
    for (const child of children) {
      if (child instanceof Part) this.visit(child, inner);
      else if (inner.shows && !this.isUnwanted(inner)) this.addText(child, part, inner);
    }
  }

  /** Of thousands of children, it leaves unread whole stretches that begin and end on one side of the screen. */
  private visitStretches(part: Part, inner: Context, except: Set<Element>): void {
    const { children } = part.el;
    const needed = [...except].filter((el) => parentNode(el) === part.el);
    for (let i = 0; children[i]; i += stretch) {
      const [first, next] = [children[i]!, children[i + stretch] ?? null];
      const nodes = (): (Part | Words)[] => siblings(i ? first : part.el.firstChild, next);
      const [from, to] = [box(first), next && box(next)];
      const aside = to && hasArea(from) && hasArea(to) && to.top >= from.top && (from.top >= innerHeight || to.bottom <= 0);
      if (!aside || needed.some((el) => !precedes(el, first) && precedes(el, next!))) {
        this.visitChildren(part, nodes(), inner);
        continue;
      }
      this.endBlock();
      this.add("unread", part, "", inner).read = (): Item[] => {
        const walk = new Walk(part.el, this.options);
        walk.visitChildren(part, nodes(), inner);
        return walk.items;
      };
    }
  }

  /** Lists the element if it is worth a line, and sets the context for its content. */
  private classify(part: Part, role: string, acting: string, marked: boolean, at: Context, inner: Context): Item | undefined {
    const { el, name } = part;
    const { all } = this.options;
    if (role === "listitem" || role === "row" || role === "article") inner.row = el;
    if (statusRoles.has(role) || name === "figcaption" || (marked && /^(polite|assertive)$/.test(attr(el, "aria-live") ?? "") && textContent(el).length < 1000)) inner.status = true;
    if (name === "img") for (const area of areasOf(el)) this.add("node", new Part(area), "link", at).place = el;
    if (name === "label") return void this.addLabel(el as HTMLLabelElement, at, inner);
    // Some toolkits give the role of the menu to the button that opens it.
    const opener = role === "menu" && acting === "clickable" && hasAttr(el, "tabindex");
    const grouping = containers.has(role) && name !== "select" && name !== "details" && !opener;
    const focusableCell = role === "gridcell" && hasAttr(el, "tabindex") && !select(el, realControls).length;
    const isNode = (controlRoles.has(role) && !grouping) || role === "heading" || role === "iframe" || valued.has(role) || focusableCell || (all && role === "img");
    if (isNode || (acting && acting !== "scrollable" && !grouping)) {
      inner.mute ||= (namedByContent.has(role) || !isNode || role === "combobox") && !(all && part.words.data.length > 80);
      return (inner.parent = this.add("node", part, isNode ? role : acting, at));
    }
    if (!grouping && !acting && !(all && structure.has(role))) return undefined;
    return (inner.parent = this.add(acting === "scrollable" && !grouping ? "node" : "container", part, grouping || !acting ? role : acting, at));
  }

  private addLabel(label: HTMLLabelElement, at: Context, inner: Context): void {
    const { control } = label;
    if (!control) return;
    // A styled label stands in for its hidden input.
    const standsIn = !isRendered(control) && matches(control, "[type=checkbox],[type=radio],[type=file]");
    if (standsIn) this.add("node", new Part(control), roleOf(control), at).place = label;
    inner.mute ||= standsIn || isRendered(control);
  }

  private add(kind: Item["kind"], part: Part, role: string, at: Context): Item {
    // Every item has the same fields, which keeps the code that reads them fast.
    const item: Item = { kind, el: part.el, part, role, parent: at.parent, row: at.row, light: at.light, text: undefined, run: undefined, place: undefined, dropped: false, hasText: false, shown: false, rank: 0, read: undefined, content: undefined };
    this.items.push(item);
    this.open = undefined;
    return item;
  }

  private addText({ node, data, length }: Words, holder: Part, at: Context): void {
    const blank = length === 0;
    this.run.length += length;
    if (!blank && at.parent) at.parent.hasText = true;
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

  private addFormatted(part: Part, at: Context): void {
    if (this.isUnwanted(at)) return;
    if (readsAsWritten(part, at)) return this.addText(part.words, part, at);
    if (!isLaidOut(part.el)) return;
    // innerText leaves out white space at its ends, though that parts it from its neighbours.
    const { data } = part.words;
    this.addText(wordsOf(part.el, (/^\s/.test(data) ? " " : "") + (part.el as HTMLElement).innerText + (/\s/.test(data.slice(-1)) ? " " : "")), part, at);
  }

  private isUnwanted(at: Context): boolean {
    return this.run.length > this.options.longestRun && !at.status && at.parent?.role !== "clickable";
  }

  private separate(by: string): void {
    if (this.open) this.open.text += by;
  }

  private endBlock(): void {
    this.open = undefined;
    if (this.run.length) this.run = { length: 0 };
  }
}

const precedes = (a: Node, b: Node): boolean => (Node.prototype.compareDocumentPosition.call(a, b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;

const unfolded = (part: Part, isHost: boolean): (Part | Words)[] => part.children(isHost).filter((child) => !isFolded(part.el, part.style, child instanceof Part ? child.el : child.node));

const isOperable = (item: Item): boolean => (item.kind === "node" && controlRoles.has(item.role)) || item.role === "clickable";

const isLiteral = (style: CSSStyleDeclaration): boolean => style.textTransform === "none" && /^(none)?$/.test(style.getPropertyValue("-webkit-text-security"));

/** Whether formatted text is all in one element that shows it unchanged, which is quicker to ask than what it shows. */
const readsAsWritten = (part: Part, at: Context): boolean => at.literal && at.shows && part.holder?.checkVisibility() === true;

/** Whether a listed element may hold anything else worth listing. */
function hasMore(part: Part, role: string, isHost: boolean, inner: Context): boolean {
  if (/^(input|select|textarea|iframe|frame|img|svg|progress|meter)$/.test(part.name) || role === "textbox" || role === "editable") return false;
  if (!inner.mute || !controlRoles.has(role) || isHost) return true;
  return (part.holdsMore ??= childCount(part.el) > 0 && Element.prototype.querySelector.call(part.el, worthEntering) !== null);
}

function isOffScreen(el: Element): boolean {
  const area = box(el);
  // Content often overflows an element that is as tall as the viewport.
  return hasArea(area) && !hasArea(overlap(area, viewport())) && (area.top > 0 || el.scrollHeight <= area.height + 1 || area.top + el.scrollHeight <= 0);
}
