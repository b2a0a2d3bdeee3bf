// Finds the repeated rows around an element, and reads what each of them shows. No style or layout is asked for.
import {
  attr, childCount, eachChild, eachPart, firstChild, hasAttributes, isElement, nextElement, nextSibling, noText, parent, previousElement, tag,
} from "../dom/dom.ts";
import { perPass } from "../dom/memo.ts";

/** What a field is, from the most to the least likely to name a record. A key or a place is an attribute of the row. */
export const kinds = ["text", "label", "quantity", "key", "address", "place"] as const;

/** One thing that a row shows. */
export interface Field {
  text: string;
  kind: (typeof kinds)[number];
  /** It is the wording of a button or link, which may change while the row stays what it is. */
  caption: boolean;
  /** Its aria-colindex, in a grid that may not draw all columns. */
  column: string | undefined;
}

export type Reading = Field[];

const rowTags = new Set(["li", "tr", "article"]);
const rowRoles = new Set(["row", "listitem", "option", "treeitem", "article"]);
const neverRows = new Set(
  "body td dl dt dd ul ol input textarea select option label code em strong b i br img h1 h2 h3 h4 h5 h6 slot path script style".split(" "),
);

/** Whether the markup itself calls the element a row. */
export const isDeclaredRow = (el: Element): boolean => rowTags.has(tag(el)) || rowRoles.has(attr(el, "role") ?? "");

/** Those of the `reach` elements on each side of el that have its tag. */
export function siblingsOf(el: Element, reach: number): Element[] {
  const name = tag(el);
  const found: Element[] = [];
  for (let left = reach, other = previousElement(el); other && left--; other = previousElement(other)) if (tag(other) === name) found.push(other);
  for (let left = reach, other = nextElement(el); other && left--; other = nextElement(other)) if (tag(other) === name) found.push(other);
  return found;
}

/** The tags with which an element's content begins. */
const shapeOf = perPass((el: Element): string => {
  let shape = "";
  let left = 8;
  const visit = (node: Node): boolean => {
    if (!isElement(node)) return false;
    shape += `<${tag(node)}`;
    if (--left > 0) eachChild(node, visit, noText);
    shape += ">";
    return left <= 0;
  };
  visit(el);
  return shape;
});

const firstClass = (el: Element): string => (attr(el, "class") ?? "").trimStart().split(" ", 1)[0]!;

function isRepeated(el: Element): boolean {
  const name = tag(el);
  // A grid that reorders or scrolls its columns may give a header to another column.
  if (name === "th" || attr(el, "role") === "columnheader") return siblingsOf(el, 1).length > 0;
  if (neverRows.has(name) || /cell$|header$|^slider$/.test(attr(el, "role") ?? "")) return false;
  if ((name === "p" || name === "span" || name === "section") && childCount(el) > 6) return false; // prose
  const siblings = siblingsOf(el, 2);
  if (!siblings.length) return false;
  const own = firstClass(el);
  const kin = siblings.filter((other) => firstClass(other) === own);
  if (kin.length > 1 && (own || name.includes("-"))) return true;
  // A class of its own may only say that a row is odd, or selected.
  return (kin.length || siblings.length < 2 ? kin : siblings).some((other) => shapeOf(other) === shapeOf(el));
}

const mostLevels = 3;
const noRows: Element[] = [];

/** The nearest rows that hold an element or are that element, the outermost first. */
export const rowsAround: (el: Element) => Element[] = perPass((el: Element): Element[] => {
  const up = parent(el);
  const outer = up ? rowsAround(up) : noRows;
  // A row alone in a wrapper is known by that wrapper, which has the neighbours.
  if (up && outer.at(-1) === up && childCount(up) === 1) return outer;
  return isDeclaredRow(el) || isRepeated(el) ? [...outer.slice(1 - mostLevels), el] : outer;
});

const mostFields = 20;
const mostElements = 80;
const longestField = 200;

// "12", "$4.50", "3 likes", "Count: 3" and "2 days ago". A long number in front is rather the record's own.
const quantity = /^[^a-z\u00c0-\u1fff\u3040-\uffff]+(?:[a-z]{1,2}| [^\d\s]+(?: [^\d\s]+)?)?$|: \d[\d.,]*$|\bago$/i;
const serial = /^#?\d{3,}$/;

function kindOfMark(name: string, value: string): Field["kind"] | undefined {
  if (name === "id") return /^[a-z]+\d+$|(^|[^a-z\d])\d+$/i.test(value) ? "place" : "address";
  if (/^(style|aria-posinset)$|index$/.test(name)) return name === "tabindex" ? undefined : "place";
  return /-(id|key|uuid)$/.test(name) && !name.includes("test") ? "key" : undefined;
}

function addMarks(row: Element, fields: Reading): void {
  for (const name of Element.prototype.getAttributeNames.call(row)) {
    const kind = name === "class" ? undefined : kindOfMark(name, attr(row, name)!);
    if (kind) fields.push({ text: `${name}=${attr(row, name)}`, kind, caption: false, column: undefined });
  }
}

/** Where in a row the reading has got to. */
type Setting = Omit<Field, "text">;

const unread = new Set(["script", "style", "select", "combobox"]);
const commands = new Set(["button", "menuitem", "menuitemcheckbox", "menuitemradio", "switch", "checkbox"]);
let elementsLeft = 0;

function add(fields: Reading, given: string | null, kind: Field["kind"], { caption, column }: Setting): void {
  const text = given?.trim().slice(0, longestField);
  if (!text) return;
  const counts = kind !== "address" && /\d/.test(text) && quantity.test(text) && (fields.length > 0 || !serial.test(text));
  fields.push({ text, kind: counts ? "quantity" : kind, caption: caption && kind !== "address", column });
}

function settingIn(el: Element, role: string, outer: Setting): Setting {
  if (commands.has(role)) return { kind: "label", caption: true, column: outer.column };
  if (role === "a" || role === "link") return { kind: outer.kind, caption: true, column: outer.column };
  if (role === "time") return { ...outer, kind: "quantity" };
  return role === "gridcell" || role === "cell" ? { ...outer, column: attr(el, "aria-colindex") ?? outer.column } : outer;
}

function read(el: Element, fields: Reading, outer: Setting): void {
  const name = tag(el);
  const marked = hasAttributes(el);
  const role = (marked && attr(el, "role")) || name;
  if (unread.has(role)) return;
  const setting = settingIn(el, role, outer);
  if (marked) add(fields, attr(el, name === "img" ? "alt" : "aria-label"), "label", setting);
  if (name === "a" || name === "img") add(fields, attr(el, name === "a" ? "href" : "src")?.slice(-longestField) ?? null, "address", setting);
  if (name === "input" || name === "textarea") {
    const { type, value } = el as HTMLInputElement;
    if (!/^(checkbox|radio|hidden|button|submit|range)$/.test(type)) add(fields, value, setting.kind, setting);
    return;
  }
  // Frameworks and search highlights cut one text into pieces.
  let text = "";
  eachPart(el, (part) => {
    if (typeof part === "string") text += part;
    else if (tag(part) === "mark") text += part.textContent;
    else {
      if (text) add(fields, text, setting.kind, setting);
      text = "";
      elementsLeft--;
      read(part, fields, setting);
    }
    return fields.length >= mostFields || elementsLeft <= 0;
  });
  if (text) add(fields, text, setting.kind, setting);
}

/** What a row shows now, as far as its beginning. */
export const readingOf = perPass((row: Element): Reading => {
  const fields: Reading = [];
  elementsLeft = mostElements;
  read(row, fields, { kind: "text", caption: false, column: undefined });
  if (hasAttributes(row)) addMarks(row, fields);
  return fields;
});

/** The rows that a list holds now. */
export function rowsIn(list: Node, name: string): Element[] {
  const rows: Element[] = [];
  for (let child = firstChild(list); child; child = nextSibling(child)) {
    if (isElement(child) && tag(child) === name) rows.push(child);
  }
  return rows;
}
