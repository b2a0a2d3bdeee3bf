// What every kind of list gives the readers, and how one value is read.
import { attr, box, childCount, childElements, matches, select, shadowRoot, textContent } from "../../dom/dom.ts";
import type { Kit } from "../../kit.ts";
import { chosenLabels, hasIconFont } from "../../dom/text.ts";
import { hasContent } from "../../snapshot/rows.ts";

/** The engine's own functions. A bundle that is loaded on demand is handed them. */
export const engine = {} as Kit;

/** null is what a record lacks, and undefined a column that is not drawn. */
export type Values = (string | null | undefined)[];

/** One line of a list. A grid with pinned columns draws it in several pieces. */
export interface Row {
  pieces: Element[];
  /** Its aria-rowindex or aria-posinset. */
  index?: number;
}

export interface Source {
  /** The rows that are drawn now, in order. */
  rows(): Row[];
  /** The records in consecutive rows. */
  read(rows: Row[]): Values[];
  /** Where rows may hold any number of records, the same list by the lines that it is scrolled by. */
  byLine?(): Source;
  /** Takes note of the headings that are drawn now, and returns all so far. null is a column that is left out. */
  headings?(): (string | null)[];
  footer?(): Values[];
  /** How many records the page says that there are. -1 means that it has more, and does not know how many. */
  declared(): number[];
}

export const rowIndex = (el: Element): number | undefined => Number(attr(el, "aria-rowindex") ?? attr(el, "aria-posinset")) || undefined;

const isSlot = (el: Element): boolean => el instanceof HTMLSlotElement;

export function childrenOf(el: Element): Element[] {
  const children = childElements(el);
  return children.some(isSlot) ? children.flatMap((child) => (isSlot(child) ? childrenOf(child) : child)) : children;
}

export const isShown = (el: Element): boolean =>
  Element.prototype.checkVisibility.call(el, { visibilityProperty: true }) || engine.isRendered(el);
export const isLike = (el: Element, other: Element): boolean => el.localName === other.localName && el.className === other.className;
export const takesRoom = (el: Element): boolean => hasContent(el) && box(el).height > 0;

export const asksForMore = (words: string): boolean => /^(load|show|view|see) (\d+ )?more( \w+)?$/i.test(words);

export const controls = "input,textarea,select,[role=checkbox],[role=switch],[role=radio]";

/** A colour's swatch, an icon's name, words for screen readers, or commands that are kept aside until a hover. They count only where nothing else is. */
export function drawsNoWords(el: Element): boolean {
  if (matches(el, controls)) return matches(el, "[type=color]");
  const style = getComputedStyle(el);
  if (hasIconFont(style)) return true;
  if (style.position === "static" || select(el, controls).length) return false;
  return parseFloat(style.left) < -5000 || (style.overflow !== "visible" && box(el).width <= 1 && box(el).height <= 1);
}

/** What a control stands for in the text around it. */
function controlText(el: Element): string | undefined {
  if (!matches(el, controls)) return undefined;
  const checked = engine.checkedState(el);
  if (checked !== undefined) return checked;
  if (el instanceof HTMLInputElement && el.type === "hidden") return "";
  const value = el instanceof HTMLSelectElement ? chosenLabels(el).join(", ") : (el as HTMLInputElement).value;
  return value && engine.isSecret(el) ? engine.masked : value;
}

/** The text of a cell or a field, with its line breaks. One that shows only a picture or an icon has their names. */
export function textOf(el: Element): string {
  if (matches(el, "head *,script")) return textContent(el).trim();
  const isPlain = !childCount(el) && !shadowRoot(el) && !matches(el, `${controls},[contenteditable],[role=textbox],slot,img`);
  const plain = isPlain ? textContent(el) : "\n";
  if (!plain.includes("\n")) return engine.clean(plain);
  const read = (skip?: (inner: Element) => boolean): string =>
    engine.renderedText(el, { replace: controlText, skip }).split("\n").map(engine.clean).join("\n").trim();
  const text = read(drawsNoWords) || read();
  if (text) return text;
  const labelled = select(el, "img[alt],[aria-label],[title],svg:has(> title)");
  const icon = [el, ...labelled].find((part) => isShown(part) && isIcon(part) && engine.nameOf(part));
  return icon ? engine.nameOf(icon) : "";
}

const isIcon = (el: Element): boolean => matches(el, "img,svg,i,a,button,span,[role=img]");
