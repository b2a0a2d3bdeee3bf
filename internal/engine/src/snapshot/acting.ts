// What acts as a control without having a control's role: its cursor, a listener or an attribute says so.
import { fillsDiagram, isDiagram, shapesOf } from "./diagrams.ts";
import { attr, box, childCount, childElements, closest, hasAttr, matches, parent, select, tag, textContent } from "../dom/dom.ts";
import type { Item, Visit } from "./items.ts";
import { perPass } from "../dom/memo.ts";
import { listening } from "../targets/registry.ts";
import { isEditingHost, listItems, realControls } from "../aria/roles.ts";
import { hasArea, isRendered, isTransparentColor, overlap, paintedBox } from "../dom/visibility.ts";

export const isActingRole = (role: string): boolean => role === "clickable" || role === "draggable";

/** The role that a cursor suggests, or "". */
function roleByCursor(cursor: string): string {
  if (cursor === "auto") return "";
  return /^(pointer|zoom-in)$/.test(cursor) ? "clickable" : /^(grab|move|all-scroll|crosshair|\w+-resize)$/.test(cursor) ? "draggable" : "";
}

const hasListener = (el: Element, marked: boolean): boolean => listening.has(el) || (marked && hasAttr(el, "onclick"));

/** The role that an attribute suggests, or "". */
function roleByAttribute(el: Element): string {
  if (attr(el, "draggable") === "true") return "draggable";
  const opens = matches(el, "[tabindex]:is([aria-haspopup]:not([aria-haspopup=false]),[aria-expanded])");
  return (opens || isRoving(el)) && !select(el, realControls).length ? "clickable" : "";
}

const tabStopIn = perPass((list: Element): Element | undefined => select(list, ':scope > li [tabindex="0"]')[0]);

/** In a list that the arrow keys move through, only one entry at a time is a stop for Tab, and maybe only that one has a role. */
function isRoving(el: Element): boolean {
  const row = attr(el, "tabindex") === "-1" && hasAttr(el, "class") ? closest(el, (up) => tag(up) === "li") : null;
  const stop = row && tabStopIn(parent(row)!);
  return !!stop && kindOf(stop) === kindOf(el);
}

const textLength = perPass((el: Element): number => textContent(el).replace(/\s+/g, "").length);

const longestEntry = 200;
const deepestList = 4;

/** Whether an element, or one in it down to a depth, is a drawing or has this many children. */
const hasList = (el: Element, count: number, depth: number): boolean =>
  el instanceof SVGElement || childElements(el).some((child, index) => index + 1 >= count || (depth > 1 && hasList(child, count, depth - 1)));

/** A listener on a large element, or on one around controls, is there for what is inside. */
function listensForItself(el: Element, name: string): boolean {
  if (name === "tr" || name === "li") return true;
  const length = textLength(el);
  // A card may have its own handler and a button inside, as long as its name can hold all of its words.
  return (hasAttr(el, "onclick") && length <= 80) || (length < 300 && !select(el, realControls).length);
}

function isPainted(el: Element, style: CSSStyleDeclaration): boolean {
  if (el instanceof SVGElement || matches(el, "img,video,canvas,[title],[aria-label],:has(img,svg,i,canvas)")) return true;
  if (
    !isTransparentColor(style.backgroundColor) ||
    style.backgroundImage !== "none" ||
    style.borderStyle !== "none" ||
    style.boxShadow !== "none"
  )
    return true;
  return ["::before", "::after"].some((which) => /^".+"$|^url/.test(getComputedStyle(el, which).content));
}

/** The drawing that lies over a checkbox is part of it, and so is an ornament in a text field, which keeps the field's cursor. */
function decoratesField(el: Element, style: CSSStyleDeclaration): boolean {
  const field =
    el.parentElement && childCount(el.parentElement) <= 4 ? select(el.parentElement, ":scope > input,:scope > textarea")[0] : undefined;
  if (!field || !hasArea(overlap(box(el), box(field)))) return false;
  return matches(field, "[type=checkbox],[type=radio]") || style.cursor === "text" || (!roleByCursor(style.cursor) && !childCount(el));
}

/** Whether a person could find the element with the pointer. A backdrop and an empty anchor have listeners too. */
function isNoticeable(el: Element, style: CSSStyleDeclaration): boolean {
  // A straight line has no area, though its stroke has.
  if (style.pointerEvents === "none" || !(el instanceof SVGGeometryElement || paintedBox(el))) return false;
  if (/\S/.test(textContent(el))) return true;
  if (decoratesField(el, style)) return false;
  if (roleByCursor(style.cursor)) return true;
  const { width, height } = box(el);
  const isBackdrop = /^(absolute|fixed)$/.test(style.position) && !childCount(el) && Math.max(width, height) > 300;
  return !isBackdrop && isPainted(el, style);
}

const kindOf = (el: Element): string => `${tag(el)}.${/\S+/.exec(attr(el, "class") ?? "")?.[0] ?? ""}`;

/** The children that are of one kind, if most are. */
function likeChildren(children: Element[]): Element[] {
  if (children.every((child) => matches(child, listItems))) return children;
  const kinds = new Map<string, Element[]>();
  for (const child of children) if (kinds.get(kindOf(child))?.push(child) === undefined) kinds.set(kindOf(child), [child]);
  const most = [...kinds.values()].reduce((a, b) => (b.length > a.length ? b : a), []);
  return most.length * 3 >= children.length * 2 ? most : [];
}

/** Tells the entries of a list from the lines of one card, the cells of one row and the strokes of one icon. */
function areEntries(group: Element[], hasWords: boolean): boolean {
  const [first, second] = group;
  if (!first || !second) return false;
  if (matches(first, listItems)) return true;
  if (!/^(div|span|a|img|svg|i|figure|article|.*-.*)$/.test(tag(first))) return false;
  if (!hasWords) return group.length > 2 && Math.min(box(first).width, box(first).height) >= 10;
  if (first.getAttributeNames().some((name) => name.startsWith("data-") && attr(first, name) !== attr(second, name))) return true;
  // Two lines under a pointer cursor are more often a title and its subtitle.
  if (
    group.length < (attr(first, "class") && getComputedStyle(first).cursor === "auto" ? 2 : 3) ||
    /cell|col\b|column/i.test(kindOf(first))
  )
    return false;
  return attr(first, "class") !== null || new Set(group.slice(0, 3).map((el) => getComputedStyle(el).font + box(el).height)).size === 1;
}

/** A calendar or a board is pressed by the cell, any other table by the row. The entries of a tree hold further entries. */
function targetsIn(entries: Element[]): Element[] {
  if (tag(entries[0]!) === "li") return entries.flatMap((entry) => [entry, ...select(entry, "li")]);
  const cells = tag(entries[0]!) === "tr" && entries.length <= 30 ? entries.flatMap((row) => select(row, "td")) : [];
  return cells.length > entries.length && cells.every((cell) => textLength(cell) <= 2) ? cells : entries;
}

/**
 * The entries for which an element listens, or shows its cursor: those of a list that is nearly all of its content.
 * There are none when the element is one thing, such as a card.
 */
function entriesOf(el: Element): Element[] {
  if (el instanceof SVGElement) return isDiagram(el) ? shapesOf(el) : [];
  if (matches(el, `${listItems},a,label,td,th,[draggable=true]`)) return [];
  // One of several like it is an entry itself.
  const isRepeated = [el.previousElementSibling, el.nextElementSibling].some(
    (other) => other instanceof Element && kindOf(other) === kindOf(el),
  );
  if (isRepeated && attr(el, "class") !== null && !matches(el, "ul,ol,table,tbody")) return [];
  const total = textLength(el);
  // This spares measuring the text of a whole page again at each level.
  if (!hasList(el, (total * 0.7) / longestEntry, deepestList)) return [];
  for (let list: Element | undefined = el, depth = 0; list && depth < deepestList; depth++) {
    if (list instanceof SVGElement) return entriesOf(list);
    const lengths: Map<Element, number> = new Map(childElements(list).map((child) => [child, textLength(child)]));
    const group = likeChildren([...lengths.keys()].filter((child) => !total || lengths.get(child) || tag(child) === "tr"));
    const held = group.reduce((sum, entry) => sum + lengths.get(entry)!, 0);
    if (areEntries(group, total > 0) && held >= total * 0.7 && held <= group.length * longestEntry)
      return isRendered(list) ? targetsIn(group) : []; // what holds a closed menu is its button
    list = [...lengths.keys()].find((child) => (total ? lengths.get(child)! >= total * 0.7 : lengths.size === 1));
  }
  return [];
}

/** Whether the entry's list floats beside words that the element has of its own. */
function isOpenMenuOf(el: Element, entry: Element): boolean {
  const list = closest(parent(entry), (up) => up === el || /^(absolute|fixed)$/.test(getComputedStyle(up).position));
  return list !== null && textLength(list) < textLength(el);
}

/** An icon in a clickable row has the row's cursor, and its listener may be far above. Its own title or action sets it apart. */
const isRowAction = (el: Element, cursor: string): boolean =>
  cursor === "pointer" && matches(el, "[title],[aria-label],[data-action]") && !/\S/.test(textContent(el)) && hasArea(box(el));

export const holdsOwnControls = (role: string): boolean => /^(tab|treeitem|option|columnheader)$/.test(role);

/** Whether something inside a real control does a job of its own, as the cross of a tab does. Anything else there is a part. */
function isOwnControl(el: Element, { el: control, role: controlRole }: Item, marked: boolean): boolean {
  if (!holdsOwnControls(controlRole) || /\w/.test(textContent(el)) || getComputedStyle(el).cursor.endsWith("resize")) return false;
  const closes = (up: Element): boolean => /close/i.test(attr(up, "class") ?? "");
  return hasListener(el, marked) || (controlRole === "tab" && closes(el) && !closes(control) && closest(el.parentElement, closes) === null);
}

/** The role of an element that has no cursor, attribute or listener of its own: it may be an entry for which an ancestor listens. */
function inheritedRole({ el, at, inner }: Visit): string {
  if (at.owner && isRowAction(el, inner.cursor)) return "clickable";
  if (!at.entries?.has(el)) return "";
  // Where the cursor says nothing, a listener around controls is there for those.
  return roleByCursor(inner.cursor) || (select(el, `${realControls},[tabindex]`).length && !(el instanceof SVGElement) ? "" : "clickable");
}

/** The role that drover gives to what acts as a control, or "". It notes in the visit the entries for which the element listens. */
export function actingRole(visit: Visit): string {
  const { el, name, style, marked, at, inner } = visit;
  if ((name === "body" || (marked && hasAttr(el, "contenteditable"))) && isEditingHost(el)) return "editable";
  if (at.owner && !isActingRole(at.owner.role)) return isOwnControl(el, at.owner, marked) && isNoticeable(el, style) ? "clickable" : "";
  if (at.inChoice && !/\S/.test(textContent(el))) return "";
  const declared = (marked ? roleByAttribute(el) : "") || (inner.cursor === at.cursor ? "" : roleByCursor(inner.cursor));
  if (!declared && !hasListener(el, marked)) return inheritedRole(visit);
  if (name === "body" || name === "html" || (name === "label" && (el as HTMLLabelElement).control)) return "";
  const entries = entriesOf(el);
  if (entries.length) inner.entries = new Set(entries);
  // A large picture with a pointer cursor and no shapes to tell apart is one button.
  if (name === "svg" && isDiagram(el) && (declared !== "clickable" || entries.length || select(el, "text").length > 1)) return "diagram";
  if (declared === "clickable" && entries.length && isOpenMenuOf(el, entries[0]!)) return declared;
  if (entries.length || (!declared && (fillsDiagram(el) || !listensForItself(el, name))) || !isNoticeable(el, style)) return "";
  return declared || roleByCursor(inner.cursor) || "clickable";
}
