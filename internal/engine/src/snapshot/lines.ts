// Turns a listed element into the facts of its snapshot line. The Go side writes the line.
import { isActingRole } from "./acting.ts";
import { locatorHint, maxName, ownText } from "./describe.ts";
import { attr, focused, hasAttr, isEditable, matches, rootOf } from "../dom/dom.ts";
import { labelsOf, looseLabel } from "../aria/labels.ts";
import { emblem, mainClass, tooltipOf } from "./looks.ts";
import { perPass } from "../dom/memo.ts";
import { explicitName, nameOf } from "../aria/names.ts";
import type { Item } from "./items.ts";
import { idOf, textIdOf } from "../targets/registry.ts";
import { roleOf, shownRole } from "../aria/roles.ts";
import { describeRows, type RowCount } from "./rows.ts";
import { isSecret } from "../secrets/secrets.ts";
import { checkedState, expandedState, isDisabled, isReadOnly, levelOf, valueOf } from "../aria/states.ts";
import { chosenLabels, clean, cut, hasWords, renderedText } from "../dom/text.ts";
import { drawnText } from "../dom/unseen.ts";
import { shownValue } from "../widgets/value.ts";

export interface Line {
  /** Kind: a container, text or status text. Anything else has none. */
  k?: "c" | "t" | "s";
  /** The element's number. */
  i: number;
  /** Depth. */
  d?: number;
  /** Role. */
  r?: string;
  /** Name, or the text. */
  n?: string;
  /** The level of a heading, or of an inner entry of a tree. */
  l?: number;
  /** Link address. */
  h?: string;
  /** Value. */
  v?: string;
  /** A select's first options, with a line break after each. */
  p?: string;
  /** Locator hint. */
  t?: string;
  /** Tooltip. */
  u?: string;
  /** States, joined by commas. */
  s?: string;
  /** Words of its row or card. */
  c?: string;
  /** Place in the order of importance. */
  o?: number;
  /** It is there for comparing with a later snapshot, not for showing. */
  x?: true;
  /** It is inside a shadow root. */
  w?: true;
  /** It was changing by itself before the last input. */
  z?: true;
}

const focusedElement = perPass<Document, Element | null>(focused);
const anyDisabled = perPass(
  (root: Document | ShadowRoot): boolean =>
    root !== document || ["[disabled]", "[aria-disabled=true]"].some((css) => root.querySelector(css)),
);
const stateful =
  "input,select,textarea,summary,[role],[contenteditable]," +
  "[aria-expanded],[aria-pressed],[aria-current],[aria-selected],[aria-checked],[aria-sort],[aria-haspopup]";

function statesOf(item: Item): string[] {
  const { el, role } = item;
  const states: string[] = [];
  if (anyDisabled(rootOf(el)) && role !== "heading" && isDisabled(el)) states.push("disabled");
  if (matches(el, stateful)) {
    const checked = checkedState(el, role);
    if (checked && checked !== "false") states.push(checked === "true" ? "checked" : "mixed");
    for (const state of ["selected", "pressed"]) if (attr(el, `aria-${state}`) === "true") states.push(state);
    const expanded = expandedState(el);
    const isImplied = (expanded === "false" && role === "combobox") || (role === "tab" && expanded === attr(el, "aria-selected"));
    if ((expanded === "true" || expanded === "false") && !isImplied) states.push(expanded === "true" ? "expanded" : "collapsed");
    if (expanded === null && matches(el, "[role=menu] [aria-haspopup]:not([aria-haspopup=false])")) states.push("submenu");
    const order = attr(el, "aria-sort");
    if (order === "ascending" || order === "descending") states.push(`sorted ${order}`);
    if (!/^(false|)$/.test(attr(el, "aria-current") ?? "")) states.push("current");
    if (matches(el, ":required,[aria-required=true]")) states.push("required");
    if (matches(el, ":user-invalid,[aria-invalid=true]")) states.push("invalid");
    if (isReadOnly(el)) states.push("readonly");
  }
  if (focusedElement(document) === el) states.push("focused");
  return states;
}

function address(el: Element): string | undefined {
  // The browser ignores these in an address too.
  const given = attr(el, "href")?.replace(/[\t\n\r]/g, "");
  if (!given || given === "#" || given.startsWith("javascript:")) return undefined;
  return given.startsWith("http") && given.startsWith(`${location.origin}/`) ? given.slice(location.origin.length) : given;
}

// Every line has the same fields, which keeps the code that reads them fast.
const newLine = (k: Line["k"], i: number, r: string | undefined, n: string | undefined): Line => ({
  k,
  i,
  r,
  n,
  d: 0,
  o: 0,
  l: undefined,
  h: undefined,
  v: undefined,
  p: undefined,
  t: undefined,
  u: undefined,
  s: undefined,
  c: undefined,
  x: undefined,
  w: undefined,
  z: undefined,
});

const holdsValue = /^(textbox|searchbox|combobox|listbox|slider|spinbutton|editable|progressbar|meter)$/;

function valueFor({ el, role, place }: Item): string {
  if (el instanceof HTMLSelectElement) return chosenLabels(el).join(", ");
  // A custom list draws its choice beside its input, and an editor its text.
  return valueOf(el) || (role === "combobox" ? shownValue(el) : role === "textbox" && place ? drawnText(place as Element) : "") || "";
}

function addValue(line: Line, item: Item, states: string[]): void {
  const { el } = item;
  if (el instanceof HTMLInputElement && /^(file|date|time|datetime-local|month|week|color)$/.test(el.type)) states.unshift(el.type);
  else if (!holdsValue.test(line.r!)) return;
  const value = valueFor(item);
  if (isSecret(el)) {
    if (states[0] !== "file") states.unshift("secret");
    if (value) states.splice(1, 0, "filled");
  } else if (value && (value !== line.n || matches(el, "input,textarea,select"))) {
    line.v = cut(value, maxName);
    // By this a delta sees an edit past the cut. An editor with a box of its own may not have drawn all of its text.
    if (value.length > maxName && !item.place) states.push(`${value.length} characters`);
  }
  if (el instanceof HTMLSelectElement) {
    line.p = [...el.options]
      .slice(0, 6)
      .map((option) => `${cut(clean(option.label), 30)}\n`)
      .join("");
    if (el.length > 6) line.p += `+${el.length - 6} more`;
  }
}

const withoutCellMarks = (text: string): string =>
  text.startsWith("|") || text.endsWith("|") ? text.replace(/^[| ]+|[| ]{1,40}$/g, "") : text;

const isWhole = /^(scrollable|editable|diagram|canvas|pdf)$/;

function nameFor({ el, kind, role, place, holds }: Item): string {
  if (kind === "container" || isWhole.test(role)) return explicitName(el, roleOf(el));
  return isActingRole(role) ? ownText(el, holds) : nameOf(el, role, place !== undefined && !hasAttr(el, "aria-label"));
}

/** The short text of a button whose label says something else, such as the month on "Choose a month". */
function textUnderLabel(el: Element, name: string): string | undefined {
  const text = clean(renderedText(el, { limit: maxName, skip: (inner) => attr(inner, "aria-hidden") === "true" }));
  return hasWords(text) && text.length <= 30 && !name.toLowerCase().includes(text.toLowerCase()) ? text : undefined;
}

/** Describes a control that has no words. */
function addLooks(line: Line, el: Element): void {
  if (line.r === "scrollable") return void (line.t ??= mainClass(el) || undefined);
  if (getComputedStyle(el).cursor.endsWith("resize")) return void (line.t ??= "(resizes)");
  if (looseLabel(el)) return;
  const tooltip = tooltipOf(el);
  if (tooltip && tooltip !== line.n) line.u = cut(tooltip, maxName);
  // A long id says what the control is for.
  else if ((line.t?.length ?? 0) < 12) line.t = [line.t, emblem(el)].filter(Boolean).join(" ") || mainClass(el) || undefined;
}

export function lineOf(item: Item, rows?: RowCount): Line {
  const { el, kind, role } = item;
  if (kind === "text" || kind === "status")
    return newLine(kind === "text" ? "t" : "s", textIdOf(el), undefined, withoutCellMarks(clean(item.text!)));
  const line = newLine(kind === "container" ? "c" : undefined, idOf(el), shownRole(el, role), cut(nameFor(item), maxName) || undefined);
  if (role === "heading") line.l = levelOf(el);
  else if (role === "treeitem" && Number(attr(el, "aria-level")) > 1) line.l = levelOf(el);
  else if (role === "link") line.h = address(el)?.slice(0, 2000);
  const states = kind === "container" ? [] : statesOf(item);
  if (kind === "node" && role !== "link") addValue(line, item, states);
  if (role === "textbox" && !line.n && isEditable(el)) states.unshift("editor");
  if (role === "button" && (hasAttr(el, "aria-label") || (hasAttr(el, "id") && labelsOf(el).length > 0))) line.v ??= textUnderLabel(el, line.n ?? "");
  if (rows) states.push(describeRows(rows));
  if (role === "canvas" || role === "pdf") states.push("unreadable; take a screenshot");
  if (states.length) line.s = states.join(", ");
  if (line.h && !line.n) line.t = emblem(el) || undefined;
  if (role === "heading" || line.h) return line;
  line.t = locatorHint(el) || undefined;
  if (kind === "node" && !hasWords(line.n ?? "") && !(role === "combobox" && line.v) && !/^(diagram|canvas|pdf|progressbar|meter)$/.test(role))
    addLooks(line, el);
  return line;
}
