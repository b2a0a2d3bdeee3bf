// Reads the calendar that a field has opened: its month, its days, and the arrows that turn it.
import { attr, box, closest, eachChild, isElement, matches, nodeType, parent, select, textContent } from "../dom/dom.ts";
import { elementOf, idOf } from "../targets/registry.ts";
import { isControl } from "../aria/roles.ts";
import { isDisabled } from "../aria/states.ts";
import { clean, hasWords, renderedText } from "../dom/text.ts";
import { hasPlace, isRendered, isVisible, paintedBox } from "../dom/visibility.ts";
import { cluesOf, outermost, wrappers } from "./face.ts";
import { confirmIn, isButton, popupOf } from "./popup.ts";
import { shownValue } from "./value.ts";

const isDay = (el: Element): boolean =>
  el.childElementCount < 3 && /^\s*(0?[1-9]|[12]\d|3[01])\s*$/.test(textContent(el)) && ![...el.children].some((child) => hasWords(textContent(child)));

/** The days of each month that is drawn whole. Those of the months around it, and week numbers, do not continue the count. */
function monthsIn(calendar: Element): Element[][] {
  const runs: Element[][] = [];
  for (const day of outermost(calendar, isDay).filter((el) => isVisible(el) && !closest(el, (up) => matches(up, "th, [role=rowheader]")))) {
    const number = Number(textContent(day));
    if (number === 1) runs.push([day]);
    else if (runs.at(-1)?.length === number - 1) runs.at(-1)!.push(day);
  }
  // One that is swiped keeps the months before and after beside its frame.
  const frame = paintedBox(calendar) ?? box(calendar);
  return runs.filter((days) => days.length >= 28 && days.some((day) => box(day).left > frame.left - 1 && box(day).right < frame.right + 1));
}

function wordsIn(calendar: Element): string {
  const words: string[] = [];
  const visit = (node: Node): void => {
    if (nodeType(node) === 3) words.push(textContent(node));
    if (!isElement(node) || !isRendered(node)) return;
    if (node instanceof HTMLSelectElement) words.push(node.selectedOptions[0]?.label ?? "");
    else if (node instanceof HTMLInputElement) words.push(node.value);
    else if (!matches(node, "svg")) eachChild(node, visit);
  };
  visit(calendar);
  return clean(words.join(" ")).toLowerCase();
}

/** The first month that some words of a calendar name, counted from year 0. A whole date is the chosen one, not the heading. */
function monthNamed(calendar: Element, words: string): number | undefined {
  const languages = [closest(calendar, (up) => attr(up, "lang") !== null)?.getAttribute("lang"), navigator.language, "en"];
  const found: [at: number, month: number][] = [];
  for (const language of languages.filter((one): one is string => /^[a-z]{2,3}(-[a-z]{2,4})?$/i.test(one ?? ""))) {
    for (const style of ["long", "short"] as const) {
      const format = new Intl.DateTimeFormat(language, { month: style });
      for (let month = 0; month < 12; month++) {
        const name = format
          .format(new Date(2000, month, 15))
          .toLowerCase()
          .replaceAll(".", "");
        const heading = new RegExp(
          `(?<![\\p{L}\\d]|\\b\\d\\d?\\.? )${name}[., ]+(?:de )?(\\d{4})\\b|\\b(\\d{4}) ?[年년]? ?${name}(?!\\p{L})`,
          "u",
        ).exec(words);
        if (heading) found.push([heading.index, Number(heading[1] ?? heading[2]) * 12 + month]);
      }
    }
  }
  return found.toSorted((a, b) => a[0] - b[0])[0]?.[1];
}

/** The month of some days, by the label of one, or else by the heading. */
function monthOf(calendar: Element, days: Element[]): number | undefined {
  const label = [days[14]!, ...wrappers(days[14]!, 3)].map((el) => attr(el, "aria-label")).find(Boolean) ?? "";
  return monthNamed(calendar, clean(label.toLowerCase().replace(/\b15(th)?\b/, ""))) ?? monthNamed(calendar, wordsIn(calendar));
}

/** Whether an element is a calendar that stands in the page, with no field for its date. */
export const isCalendar = (el: Element): boolean =>
  !isControl(el) &&
  !matches(el, "body, form") &&
  !select(el, "input").some((input) => hasPlace(input) && !/^\d{4}$/.test((input as HTMLInputElement).value)) &&
  monthsIn(el).length > 0;

const isMarked = (el: Element): boolean =>
  matches(el, "[aria-selected=true], [aria-pressed=true], [aria-checked=true], [data-selected]:not([data-selected=false])") ||
  /(^|[\s_-])selected($|[\s_-])/.test(attr(el, "class") ?? "");

/** The arrows above the days that turn one way, the one for a month first and the one for a year last. */
function arrows(calendar: Element, firstDay: Element, forward: boolean): Element[] {
  const middle = (box(calendar).left + box(calendar).right) / 2;
  const above = outermost(calendar, isButton).filter((el) => box(el).bottom <= box(firstDay).top);
  const named = above.filter((el) => (forward ? /next|forward/i : /prev|back(?!ground)/i).test(`${cluesOf(el)} ${textContent(el)}`));
  const placed = above.filter(
    (el) => !hasWords(renderedText(el)) && box(el).left > middle === forward && attr(el, "aria-haspopup") === null,
  );
  const reach = (el: Element): number => (/year|decade/i.test(attr(el, "aria-label") ?? "") ? 1e4 : 0) + Math.abs(box(el).left - middle);
  return (named.length ? named : placed).toSorted((a, b) => reach(a) - reach(b));
}

export interface Calendar {
  /** The first month that shows, counted from year 0, or 0 when there is no calendar. */
  month: number;
  /** The wanted day, if it shows. */
  day: number;
  disabled: boolean;
  /** The arrows that turn towards it. */
  arrows: number[];
  /** A field or a list that sets the year. */
  yearField: number;
  /** The button that confirms a choice. */
  confirm: number;
  /** What the field shows. */
  value: string;
  /** The calendar stands in the page, so only the mark on the wanted day tells that it is chosen. */
  inline: boolean;
  marked: boolean;
}

export function calendar({ id, month, day }: { id: number; month: number; day: number }): Partial<Calendar> {
  const control = elementOf(id);
  const inline = isCalendar(control);
  const value = inline ? "" : shownValue(control);
  const layer = inline ? control : popupOf(control);
  const months = layer ? monthsIn(layer) : [];
  const first = layer && months.length ? monthOf(layer, months[0]!) : undefined;
  if (!layer || first === undefined) return { value };
  const wanted = months[month - first]?.[day - 1];
  const isOff = (el: Element): boolean => isDisabled(el) || [el, parent(el)!].some((one) => getComputedStyle(one).cursor === "not-allowed");
  const [yearField] = outermost(
    layer,
    (el) => (el instanceof HTMLInputElement || el instanceof HTMLSelectElement) && /^\d{4}$/.test(el.value) && isRendered(el),
  );
  return {
    value,
    inline,
    marked: wanted !== undefined && [wanted, ...wrappers(wanted, 3)].some(isMarked),
    month: first,
    day: wanted ? idOf(wanted) : 0,
    disabled: wanted !== undefined && isOff(wanted),
    arrows: arrows(layer, months[0]![0]!, month > first).map(idOf),
    yearField: yearField ? idOf(yearField) : 0,
    confirm: confirmIn(layer),
  };
}
