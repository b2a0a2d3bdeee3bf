// Finds the tables and the lists of like items in a page, and ranks them as a person would.
import { attr, box, childCount, contains, hostParent, matches, parent, select, shadowRoot, tag, textContent, within } from "../../dom/dom.ts";
import type { Compound } from "../../targets/css.ts";
import { childrenOf, engine, isShown } from "./source.ts";
import { bodyRows, cellsOf, hasHeader, tableOf, tables } from "./table.ts";
import { hasContent } from "../../snapshot/rows.ts";

export interface Candidate {
  /** A table, or what holds the items. */
  el: Element;
  /** The items of a list, and the selector that tells them from their siblings. A table has none. */
  items?: Element[];
  item?: string;
  count: number;
  score: number;
}

/** Classes that can be written plainly, and are neither made up at run time nor a state. */
export function classesOf(el: Element): string[] {
  const passing = /\d{3}|(^|[-_])(odd|even|first|last|active|selected|current|focus|focused|hover|open|checked)$/;
  return (attr(el, "class") ?? "").split(/\s+/).filter((name) => /^[a-z_][\w-]*$/i.test(name) && !passing.test(name));
}

function mostCommon<T>(values: T[]): [T | undefined, number] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce<[T | undefined, number]>((a, b) => (b[1] > a[1] ? b : a), [undefined, 0]);
}

const shapeOf = (el: Element): string =>
  [...new Set(childrenOf(el).map((child) => `${tag(child)}.${classesOf(child)[0] ?? ""}`))].slice(0, 3).join();
const sample = <T>(list: T[]): T[] => list.slice(0, 60);

/** The like children of an element. One that only differs in its class, such as a featured item, is among them. */
function itemsOf(el: Element): { items: Element[]; item: string } | undefined {
  const children = childrenOf(el).filter(hasContent);
  const [name] = tag(el) === "dl" && children.some((child) => tag(child) === "dt") ? ["dt"] : mostCommon(children.map(tag));
  if (!name || /^(script|style|option|br|td|th|tr|tbody|path|g|code|em|b|strong)$/.test(name)) return undefined;
  const alike = children.filter((child) => tag(child) === name && isShown(child));
  const [common, times] = mostCommon(sample(alike).flatMap(classesOf));
  const [shape] = mostCommon(sample(alike).filter((child) => classesOf(child).includes(common!)).map(shapeOf));
  const others = times > 1 ? alike.filter((child) => !classesOf(child).includes(common!)) : [];
  const byClass = times > 1 && others.every((other) => shapeOf(other) !== shape && !/^(li|article)$/.test(name));
  const item = CSS.escape(name) + (byClass ? `.${common}` : "");
  return { item, items: byClass ? alike.filter((child) => classesOf(child).includes(common!)) : alike };
}

export const menus = "nav,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar]";
const aside = `${menus},header:not(main *,article *),footer:not(main *,article *),aside,select,pre,svg,[role=banner],` +
  "[role=contentinfo],[role=complementary],[aria-hidden=true]";

function prominence(el: Element): number {
  const width = Math.min(1, box(el).width / Math.min(innerWidth, 900)) || 0.5;
  const { position, zIndex } = getComputedStyle(el);
  const isPopup = /absolute|fixed/.test(position) && Number(zIndex) >= 100;
  return (isPopup || within(el, aside) ? 0.03 : 1) * (within(el, "main,[role=main]") ? 1.5 : 1) * (0.2 + width * width);
}

function wordsIn(el: Element): number {
  const text = shadowRoot(el) ? engine.renderedText(el, { limit: 300 }) : textContent(el).slice(0, 3000);
  return Math.min(text.replace(/\s+/g, " ").length + (matches(el, ":has(img)") ? 30 : 0), 200);
}

const average = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0) / (numbers.length || 1);

function rateTable(el: Element): Candidate | undefined {
  if (matches(el, "[role=presentation],[role=none]") || !isShown(el)) return undefined;
  const rows = bodyRows(el).map((row) => row.pieces[0]!);
  const headed = hasHeader(el);
  const width = Math.max(0, ...sample(rows).map((row) => cellsOf(row).length));
  // A table that holds a page, or a single line of it, is only layout.
  const isLayout = !headed && (rows.length < 2 || width < 2 || (rows.length < 5 && matches(el, ":has(table)")));
  if (isLayout || (rows[0] && tableOf(rows[0]) !== el)) return undefined;
  const count = Math.max(rows.length, Number(attr(el, "aria-rowcount")) - 1 || 0);
  const words = Math.max(0.01, Math.min(count, 300) * (20 + average(sample(rows).map(wordsIn))));
  return { el, count, score: words * (headed ? 3 : 0.8) * prominence(el) };
}

/** The lines of a form, or of a bar of filters, look alike too. A box to tick may well belong to a record. */
function isFormLayout(items: Element[]): boolean {
  const asking = items.filter((item) => matches(item, ":has(select,textarea,input:not([type=checkbox],[type=radio],[type=hidden]))"));
  const labels = asking.map((item) => select(item, "label,[placeholder]")[0]);
  const names = labels.map((el) => el && (attr(el, "placeholder") ?? textContent(el)));
  // Records that can be edited all ask for the same.
  return 2 * asking.length >= items.length && (new Set(names).size > 1 || asking.length < items.length) && !!within(items[0]!, "form");
}

const declaredLists = "ul,ol,dl,[role=list],[role=feed],[role=listbox]";

function rateList(el: Element, asked: boolean): Candidate | undefined {
  const found = itemsOf(el);
  const isList = matches(el, declaredLists);
  if (!found || found.items.length < (asked && isList ? 1 : isList || asked ? 2 : 3)) return undefined;
  const some = sample(found.items);
  const likeness = mostCommon(some.map(shapeOf))[1] / some.length;
  if (likeness < 0.5 && !isList && !asked && !found.item.includes(".")) return undefined;
  const partsIn = (item: Element): number => childrenOf(item).reduce((sum, child) => sum + childCount(child), childCount(item));
  const parts = average(some.map((item) => Math.min(partsIn(item), 4)));
  // Paragraphs and sections are prose, and the words of a line are no list.
  const isProse = /^(p|section|h\d|span|pre|ul|ol|dl|table)$/.test(found.item) || some.some((item) => box(item).height > 2 * innerHeight);
  const isRecord = isList || found.item !== "div" ? 1 : 0.6;
  const isNested = within(el, "li") ? 0.3 : 1;
  const weight = (isProse || isFormLayout(some) ? 0.1 : 1) * isNested * isRecord * (0.15 + likeness * likeness) * (0.4 + parts / 4);
  const count = found.items.length;
  return { el, ...found, count, score: Math.min(count, 300) * average(some.map(wordsIn)) * weight * prominence(el) };
}

/** Items that a page sorts under headings or into rows of cards are one list. */
function joinCousins(lists: Candidate[]): Candidate[] {
  const families = Map.groupBy(lists, (list) => {
    const [own, item] = [classesOf(list.el)[0], list.item!.includes(".")];
    const fillsColumn = matches(list.el, "td > :only-child");
    return list.items && (own || item || fillsColumn) ? `${tag(list.el)}.${own}>${list.item}` : list;
  });
  return [...families.values()].flatMap((family) => {
    const near = (list: Candidate): Element | null =>
      parent(list.el) === parent(family[0]!.el) ? parent(list.el) : parent(parent(list.el) ?? list.el);
    if (family.length < 2 || !family.every((list) => contains(near(family[1]!)!, list.el) && near(list))) return family;
    const total = (of: (list: Candidate) => number): number => family.reduce((sum, list) => sum + of(list), 0);
    const items = family.flatMap((list) => list.items!);
    return new Set(family.map((list) => shapeOf(list.items![0]!))).size > family.length / 2 + 1 ? family :
      [{ ...family[0]!, items, count: items.length, score: total((list) => list.score) }];
  });
}

/** The candidates in or at an element, the likeliest first. */
export function candidatesIn(root: Element, asked: boolean): Candidate[] {
  const rated = [root, ...engine.selectDeep(root, tables)].filter((el) => matches(el, tables)).flatMap((el) => rateTable(el) ?? []);
  if (asked && matches(root, tables)) return [rated.find((table) => table.el === root) ?? { el: root, count: 0, score: 0 }];
  const isData = new Set(rated.map((table) => table.el));
  const lists: Candidate[] = [];
  const visit = (el: Element): void => {
    if (isData.has(el) || matches(el, "svg,select,pre,head")) return;
    const children = childrenOf(el);
    const list = children.length > 1 || (asked && el === root) ? rateList(el, asked) : undefined;
    if (list) lists.push(list);
    // The items of a long list hold no longer one.
    if (!list || list.count < 200) children.forEach(visit);
  };
  visit(root);
  const own = lists.find((list) => list.el === root && asked && matches(root, declaredLists));
  return own ? [own] : [...rated, ...joinCousins(lists)].toSorted((a, b) => b.score - a.score);
}

function stepTo(el: Element): string {
  const id = attr(el, "id");
  if (id && /^[a-z][\w-]*$/i.test(id) && engine.isStable(id)) return `#${id}`;
  const role = attr(el, "role");
  const name = classesOf(el).find(engine.isStable);
  return CSS.escape(tag(el)) + (name ? `.${name}` : role && /^[a-z]+$/.test(role) ? `[role=${role}]` : "");
}

/** A short selector for just these elements, by their parents and not their words, so that it fits the next page too. */
export function selectorFor(wanted: Element[], last: string = stepTo(wanted[0]!)): string {
  const fits = (path: string[]): boolean => {
    const selector = path.map((css, i): Compound => (i ? { css, combinator: ">" } : { css }));
    const found = engine.selectCSS(document, path.join(" > "), [selector]);
    const shown = found.filter((el) => isShown(el) && (hasContent(el) || wanted.includes(el)));
    return shown.length === wanted.length && shown[0] === wanted[0];
  };
  const chain: Element[] = [];
  for (let el: Element | null = wanted[0]!; el; el = hostParent(el)) chain.push(el);
  for (const counting of [false, true]) {
    const path: string[] = [];
    for (const [i, el] of chain.entries()) {
      const step = i ? stepTo(el) : last;
      const twins = childrenOf(hostParent(el) ?? el).filter((other) => tag(other) === tag(el));
      const isAmbiguous = counting && contains(el, wanted.at(-1)!) && twins.filter((twin) => matches(twin, step)).length > 1;
      path.unshift(step + (isAmbiguous ? `:nth-of-type(${twins.indexOf(el) + 1})` : ""));
      // A bare tag that is unique on this page may not be on the next.
      if ((/[#.[]/.test(path.join()) || i >= 2 || wanted.length === 1) && fits(path)) return path.join(" > ");
    }
    if (counting) return path.join(" > ");
  }
  return last;
}
