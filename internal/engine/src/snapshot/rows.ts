// How many rows a list or grid has, and how many of them are in the document. A virtual list draws only those near the screen.
// This module keeps no state, so extensions may import it.
import { attr, box, childElements, closest, isElement, matches, parent, select, shadowRoot, tag, textContent, within } from "../dom/dom.ts";

export interface RowCount {
  /** The rows in the document, header rows among them. */
  drawn: number;
  /** How many of those are header rows. */
  headers: number;
  /** What the page says in aria-rowcount, which counts header rows, or in aria-setsize. -1 means that it does not know. */
  declared?: number;
  /** Where it says nothing: how many rows would fit the room that it keeps for them, if that is more than are drawn. */
  estimated?: number;
}

const lists = "ul,ol,table,[role=list],[role=listbox],[role=tree],[role=feed],[role=menu],[role=grid],[role=treegrid],[role=table]";

const isDrawn = (el: Element): boolean => box(el).height > 0;
export const hasContent = (el: Element): boolean =>
  /\S/.test(textContent(el)) || shadowRoot(el) !== null || matches(el, "img,:has(img,svg,input,slot)");

function gridRows(grid: Element): RowCount {
  const rows = select(withSlotted(grid), "[role=row],tr").filter(
    (row) => within(parent(row), "[aria-rowcount]") === grid && isDrawn(row) && hasContent(row),
  );
  // A grid with pinned columns draws each row in several pieces.
  const count = (some: Element[]): number => new Set(some.map((row) => attr(row, "aria-rowindex") ?? row)).size;
  const headers = rows.filter((row) => matches(row, "thead > tr,:has([role=columnheader])"));
  return { drawn: count(rows), headers: count(headers), declared: Number(attr(grid, "aria-rowcount")) };
}

/** In a tree each level has a size of its own, and none is that of the whole. */
function setItems(list: Element): RowCount | undefined {
  const items = select(list, "[aria-setsize]").filter(isDrawn);
  const sizes = new Set(items.map((item) => `${attr(item, "aria-level")} ${attr(item, "aria-setsize")}`));
  return sizes.size === 1 ? { drawn: items.length, headers: 0, declared: Number(attr(items[0]!, "aria-setsize")) } : undefined;
}

/** The height of what scrolls the list. The drawn rows of a virtual list fill it. */
function heightOfPane(list: Element): number {
  const pane = closest(list, (up) => /^(auto|scroll)$/.test(getComputedStyle(up).overflowY));
  return Math.min(innerHeight, pane ? box(pane).height : innerHeight);
}

/** Goes down to the rows, through their wrappers, and compares their height with the room that is left blank around them. */
function measuredRows(list: Element): RowCount {
  let [rows, blank] = [[list], Math.max(list.scrollHeight, box(list).height)];
  do {
    const heights = new Map(rows.map((row) => [row, box(row).height]));
    const tallest = rows.reduce((a, b) => (heights.get(b)! > heights.get(a)! ? b : a));
    for (const [other, height] of heights) if (other !== tallest) blank -= height;
    rows = childElements(tallest).filter(hasContent);
  } while (rows.length === 1 || rows.length === 2);
  const areas = rows.map(box).filter((area) => area.height > 0);
  const span =
    areas.reduce((most, area) => Math.max(most, area.bottom), -Infinity) -
    areas.reduce((least, area) => Math.min(least, area.top), Infinity);
  blank -= span;
  // Editors keep up to a screenful blank, so that their last line can be scrolled to the top.
  const virtual = blank > innerHeight && areas.length > 2 && new Set(rows.map(tag)).size === 1 && span > heightOfPane(list) * 0.6;
  return { drawn: areas.length, headers: 0, estimated: virtual ? Math.round((areas.length * (span + blank)) / span) : undefined };
}

/** Where to look for a grid's rows. One inside a component may get them through its slots. */
export function withSlotted(grid: Element): Element {
  const root = grid.getRootNode();
  return root instanceof ShadowRoot && select(grid, "slot").length > 0 && !select(grid, "tr,[role=row]").length ? root.host : grid;
}

const gridOf = (list: Element): Element | undefined => within(list, "[aria-rowcount]") ?? select(list, "[aria-rowcount]")[0];

/** Counts the rows of a grid, a list, or the pane that scrolls one. */
export function countRows(list: Element): RowCount {
  const grid = gridOf(list);
  return grid ? gridRows(grid) : (setItems(list) ?? measuredRows(list));
}

export const isPartlyDrawn = ({ drawn, declared, estimated }: RowCount): boolean => declared === -1 || (declared ?? estimated ?? 0) > drawn;

/** A script sets the room for the rows that are not drawn: the height or padding of their wrapper, or of an empty spacer beside them. */
function listAroundSpacer(el: Element): Element | null {
  const lengths = (attr(el, "style") ?? "").matchAll(/(?:height|padding[\w-]*):\s*(?:0px )*([\d.e+]+)px/g);
  return [...lengths].some(([, length]) => Number(length) > innerHeight) ? closest(el, hasContent) : null;
}

const signs = "[aria-rowcount],[aria-setsize],[style*=height],[style*=padding]";

function listFor(el: Element): Element | null {
  if (matches(el, "[aria-rowcount]")) return el;
  const around = matches(el, "[aria-setsize]") ? el : listAroundSpacer(el);
  const item = around && (matches(around, "[aria-setsize]") ? around : select(around, "[aria-setsize]")[0]);
  return item ? (within(parent(item), lists) ?? parent(item)) : around;
}

/** The lists in or around the scopes that have rows which are not drawn. Each shadow root is a scope of its own. */
export function partlyDrawnLists(scopes: (Element | ShadowRoot)[]): Map<Element, RowCount> {
  const candidates = scopes
    .flatMap((scope) => [...(isElement(scope) && matches(scope, signs) ? [scope] : []), ...select(scope, signs)])
    .map(listFor);
  const found = new Map<Element, RowCount>();
  for (const list of new Set(candidates)) {
    if (!list || !isDrawn(list) || closest(list, (up) => found.has(up))) continue;
    const count = countRows(list);
    if (isPartlyDrawn(count)) found.set(gridOf(list) ?? list, count);
  }
  return found;
}

/** What a read of an element's text misses, in words; "" when all of its rows are drawn. */
export const undrawnIn = (el: Element, shadowRoots: ShadowRoot[]): string =>
  [...partlyDrawnLists([el, ...shadowRoots]).values()].slice(0, 3).map(describeRows).join("; ");

/** For example "30 of 2000 rows are drawn". */
export function describeRows({ drawn, declared, estimated }: RowCount): string {
  return declared === -1
    ? `${drawn} rows are drawn, of an unknown number`
    : `${drawn} of ${declared ?? `about ${estimated}`} rows are drawn`;
}
