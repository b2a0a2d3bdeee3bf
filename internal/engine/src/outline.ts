// Walks the page as rendered and lists what a snapshot may show. Nothing is named here,
// since most of a large page is never shown.
import { attr, box, childCount, hasAttr, matches, rootOf, select, shadowRoot, textContent } from "./dom.ts";
import { special } from "./markup.ts";
import { Part, type Words, wordsOf } from "./parts.ts";
import { surveyed } from "./plain.ts";
import { areasOf } from "./points.ts";
import { checkDepth } from "./problem.ts";
import { listening } from "./registry.ts";
import { controlRoles, isEditingHost, namedByContent, roleOf } from "./roles.ts";
import { ignoresChildren, isFolded, isInline } from "./text.ts";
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
  /** It is to be shown, at this place in the order of importance. One that is there only to hold others has none. */
  shown: boolean;
  rank?: number;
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

export interface OutlineOptions {
  /** List the structure of the document too. */
  all: boolean;
  /** Text in runs longer than this is not wanted. */
  longestRun: number;
  /** Leave blocks that are off screen unread, but for these elements. */
  lazyExcept?: Set<Element>;
}

const set = (words: string): Set<string> => new Set(words.split(" "));
const containers = set("alertdialog banner complementary contentinfo dialog form grid group listbox main menu menubar navigation radiogroup region search tablist tabpanel toolbar tree treegrid");
const structure = set("article blockquote figure list listitem row table");
const statusRoles = set("alert caption log status timer tooltip");
const ordinaryTags = set("a blockquote dd div dl dt h1 h2 h3 h4 h5 h6 li ol p pre section span tbody td th tr ul");
const valued = set("meter progressbar");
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
  const items: Item[] = [];
  let run: Run = { length: 0 };
  let open: Item | undefined;

  const add = (kind: Item["kind"], part: Part, role: string, at: Context): Item => {
    // Every item has the same fields, which keeps the code that reads them fast.
    const item: Item = { kind, el: part.el, part, role, parent: at.parent, row: at.row, light: at.light, text: undefined, run: undefined, place: undefined, dropped: false, hasText: false, shown: false, rank: undefined };
    items.push(item);
    open = undefined;
    return item;
  };
  const endBlock = (): void => {
    open = undefined;
    if (run.length) run = { length: 0 };
  };
  const { top, notable, marked: specials, styled, hosts } = surveyed();
  const isUnwanted = (at: Context): boolean => run.length > options.longestRun && !at.status && at.parent?.role !== "clickable";
  const addText = ({ node, data, length }: Words, holder: Part, at: Context): void => {
    const blank = length === 0;
    run.length += length;
    if (!blank && at.parent) at.parent.hasText = true;
    if (at.mute || (blank && !open)) return;
    if (open && (open.kind === "status") === at.status) open.text += data;
    else if (!blank) {
      open = add(at.status ? "status" : "text", holder, "", at);
      [open.text, open.run, open.place] = [data, run, node];
    }
  };
  const separate = (by: string): void => {
    if (open) open.text += by;
  };

  const addFormatted = (part: Part, at: Context): void => {
    if (readsAsWritten(part, at)) return addText(part.words, part, at);
    if (!isLaidOut(part.el)) return;
    // innerText leaves out white space at its ends, though that parts it from its neighbours.
    const { data } = part.words;
    addText(wordsOf(part.el, (/^\s/.test(data) ? " " : "") + (part.el as HTMLElement).innerText + (/\s/.test(data.slice(-1)) ? " " : "")), part, at);
  };

  const visit = (part: Part, at: Context): void => {
    checkDepth(at.depth);
    const { el, name } = part;
    if (notable && at.light && !notable.has(el)) {
      if (!isUnwanted(at)) addFormatted(part, at);
      return;
    }
    if (name === "br") return separate(" ");
    if (!ordinaryTags.has(name) && name !== "textarea" && name !== "iframe" && name !== "frame" && ignoresChildren(name)) return;
    const style = part.style;
    const display = style.display;
    if (display === "none") return;
    const marked = specials && at.light ? specials.has(el) : matches(el, special);
    if (marked && (attr(el, "aria-hidden") === "true" || hasAttr(el, "inert"))) return;
    const inline = isInline(display);
    const block = !inline && display !== "table-cell" && !display.startsWith("inline");
    if (block) endBlock();
    else if (!inline) separate(display === "table-cell" ? " | " : " ");

    if (block && options.lazyExcept && el !== root && isOffScreen(el) && !options.lazyExcept.has(el)) {
      add("unread", part, "", at).read = (): Item[] => outline(el, options, at);
      return;
    }
    // Of an element that no rule touches, and that the browser gives no style of note, only the display need be read.
    const ordinary = styled !== undefined && at.light && !styled.has(el) && ordinaryTags.has(name);
    const clips = !ordinary && !inline && style.overflowY !== "visible" && name !== "body" && name !== "html";
    if (clips && name !== "input" && !hasArea(box(el)) && !select(el, "dialog[open],[role=dialog],:popover-open").length) return;

    const pointer = ordinary ? at.pointer || (name === "a" && (marked ? hasAttr(el, "href") : part.role === "link")) : /^(pointer|grab|move)$/.test(style.cursor);
    const shows = ordinary ? at.shows : style.visibility === "visible";
    const isHost = hosts && at.light ? hosts.has(el) : shadowRoot(el) !== null;
    const literal = ordinary ? at.literal : notable !== undefined && at.light && isLiteral(style);
    const inner: Context = { parent: at.parent, row: at.row, depth: at.depth + 1, pointer, shows, mute: at.mute, status: at.status, literal, light: at.light && !isHost };
    if (!ordinary && !inline && style.opacity === "0") inner.mute = true;
    let item: Item | undefined;
    if (shows) {
      const role = part.role;
      const acting = controlRoles.has(role) ? "" : actingRole(el, name, style, marked, pointer && !at.pointer) || (clips && isScrollingPane(el, style) ? "scrollable" : "");
      item = classify(part, role, acting, marked, at, inner);
      const formatted = item?.kind === "node" && inner.light && notable?.get(el) === false;
      if (formatted && ordinary && !marked && (role === "link" || role === "heading") && readsAsWritten(part, inner)) item!.text = part.cleanText;
      if (item?.kind === "node" && ((formatted && inner.mute) || !hasMore(part, item.role, isHost, inner))) {
        if (role === "link") run.length += part.words.length;
        if (block) endBlock();
        return;
      }
    }

    const before = items.length;
    const folds = name === "details" || (block && !ordinary && style.contentVisibility === "hidden");
    // A paragraph this long is prose, whatever its markup.
    if (notable && block && (name === "p" || name === "pre") && options.longestRun < Infinity && part.words.length > options.longestRun + 20) run.length = Infinity;
    if (notable && inner.light && !folds && shows && !notable.get(el) && childCount(el) > 0 && el instanceof HTMLElement && name !== "form") {
      if (!isUnwanted(inner)) addFormatted(part, inner);
    } else if (name === "p" && inner.light && isUnwanted(inner)) {
      for (const child of part.elements()) visit(child, inner); // only its links matter
    } else {
      for (const child of part.children(isHost)) {
        if (folds && isFolded(el, style, child instanceof Part ? child.el : child.node)) continue;
        if (child instanceof Part) visit(child, inner);
        else if (shows && !isUnwanted(inner)) addText(child, part, inner);
      }
    }
    if (item?.role === "clickable" && !item.hasText && items.slice(before).some((held) => held.kind === "node" && controlRoles.has(held.role) || held.role === "clickable")) item.dropped = true;
    if (item) open = undefined;
    if (block) endBlock();
  };

  // Lists el if it is worth a line, and sets the context for its content.
  const classify = (part: Part, role: string, acting: string, marked: boolean, at: Context, inner: Context): Item | undefined => {
    const { el, name } = part;
    if (role === "listitem" || role === "row" || role === "article") inner.row = el;
    if (statusRoles.has(role) || name === "figcaption" || (marked && /^(polite|assertive)$/.test(attr(el, "aria-live") ?? "") && textContent(el).length < 1000)) inner.status = true;
    if (name === "img") for (const area of areasOf(el)) add("node", new Part(area), "link", at).place = el;
    if (name === "label") {
      const control = (el as HTMLLabelElement).control;
      if (!control) return undefined;
      // A styled label stands in for its hidden input.
      const standsIn = !isRendered(control) && matches(control, "[type=checkbox],[type=radio],[type=file]");
      if (standsIn) add("node", new Part(control), roleOf(control), at).place = el;
      inner.mute ||= standsIn || isRendered(control);
      return undefined;
    }
    // Some toolkits give the role of the menu to the button that opens it.
    const opener = role === "menu" && acting === "clickable" && hasAttr(el, "tabindex");
    const grouping = containers.has(role) && name !== "select" && name !== "details" && !opener;
    const focusableCell = role === "gridcell" && hasAttr(el, "tabindex") && !select(el, realControls).length;
    const isNode = (controlRoles.has(role) && !grouping) || role === "heading" || role === "iframe" || valued.has(role) || focusableCell || (options.all && role === "img");
    if (isNode || (acting && acting !== "scrollable" && !grouping)) {
      const item = add("node", part, isNode ? role : acting, at);
      inner.parent = item;
      inner.mute ||= (namedByContent.has(role) || !isNode || role === "combobox") && !(options.all && part.words.data.length > 80);
      return item;
    }
    if (!grouping && !acting && !(options.all && structure.has(role))) return undefined;
    return (inner.parent = add(acting === "scrollable" && !grouping ? "node" : "container", part, grouping || !acting ? role : acting, at));
  };

  visit(top?.el === root ? top : new Part(root), start ?? { parent: null, row: null, depth: 0, pointer: false, shows: true, mute: false, status: false, literal: notable !== undefined && isLiteral(getComputedStyle(root)), light: rootOf(root) === document });
  return items;
}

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
