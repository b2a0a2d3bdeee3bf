// What the page around a list says of there being more.
import { attr, box, closest, contains, matches, parent, select, tag, within } from "../../dom/dom.ts";
import { selectorFor } from "./detect.ts";
import { asksForMore, engine, isLike, isShown } from "./source.ts";
import { bodyRows, hasHeader, tableOf, tables, tableSource } from "./table.ts";
import { saysLoading } from "./virtual.ts";

/** The list's surroundings, the nearest first. */
function* around(list: Element): Generator<Element> {
  for (let el: Element | null = list, depth = 0; el && depth < 8; el = parent(el), depth++) yield el;
}

/** Pagers turn a link off in many ways, most of which no browser knows of. */
export function isOff(control: Element): boolean {
  const saysSo = (el: Element | null): boolean => !!el && /(^|[\s_-])(disabled|inactive)(\s|$)/i.test(attr(el, "class") ?? "");
  return engine.isDisabled(control) || saysSo(control) || saysSo(parent(control)) || getComputedStyle(control).pointerEvents === "none";
}

function turnsPage(control: Element): boolean {
  const name = engine.nameOf(control).replace(/^[\s›»>→]+(?=\w)|(?<=\w)[\s›»>→.…]+$/g, "");
  if (/^((go to|load|show|view|see) (the )?)?(next (page( of \w+)?|results|\d+( \w+)?)|older( \w+)?|more results)$/i.test(name)) return true;
  if (asksForMore(name)) return true;
  if (!/^(next|more|›|»|>|→)$/i.test(name) && !matches(control, "[rel~=next]")) return false;
  // A link to the next chapter is no further page of this list.
  const withoutNumbers = (path: string): string => path.replace(/\/?(page|p)?[/_-]?\d+\/?|\/$/g, "");
  if (control instanceof HTMLAnchorElement && control.href && control.protocol !== "javascript:") return withoutNumbers(control.pathname) === withoutNumbers(location.pathname);
  // A short "More" opens a menu or a text. One as wide as a list goes on with that.
  return !/^more$/i.test(name) || (box(control).width > 400 && attr(control, "aria-haspopup") === null);
}

const outOf = /(?:of|out of|\/|von|sur|de|di|van)/.source;
const pageCount = new RegExp(String.raw`^(?:\p{L}+ )?(\d+) ?${outOf} ?(\d+)$`, "u");
const rowCount = new RegExp(String.raw`(\d[\d,.]*)\s*(?:[-–—]|to)\s*(\d[\d,.]*)\s*${outOf}\s*(\d[\d,.]*)(?![\d+])`, "g");

const typed = (el: Element): string | undefined => (el instanceof HTMLInputElement ? el.value || el.placeholder : undefined);

/** An arrow without a name turns the page if its class says so, or if it follows words such as "Page 1 of 3". */
function isWordlessNext(control: Element): boolean {
  if (/[\p{L}\d]/u.test(control.textContent) || engine.nameOf(control)) return false;
  if (/next.?page|pag(e|er|ing|ination).{0,3}next/i.test(attr(control, "class") ?? "")) return true;
  const before = closest(control, (up) => up.previousElementSibling !== null || up.nextElementSibling !== null)?.previousElementSibling;
  const [, page, pages] = (before && pageCount.exec(engine.clean(engine.renderedText(before, { replace: typed, limit: 40 })))) ?? [];
  return Number(page) < Number(pages);
}

const pageNumber = (el: Element): number => (/^\d{1,5}$/.test(el.textContent.trim()) ? Number(el.textContent) : Number.NaN);

/** The selector by which a pager marks the page that is shown, if this entry alone has such a mark. */
function markOfCurrent(entry: Element): string | undefined {
  const marks = (el: Element): string[] => [
    ...(matches(el, "[aria-current]:not([aria-current=false])") ? [`[aria-current="${CSS.escape(attr(el, "aria-current")!)}"]`] : []),
    ...[...el.classList].filter((name) => /(^|[_-])(active|current|selected|this)([_-]|$)/i.test(name)).map((name) => `.${CSS.escape(name)}`),
  ];
  const inner = select(entry, "*").flatMap(marks).map((mark) => `:has(${mark})`);
  return [...marks(entry), ...inner].find((mark) => select(parent(entry)!, `:scope > ${mark}`).length === 1);
}

/** A target for a control that follows the page that is shown, in a pager that has only numbers. */
function asNextNumber(control: Element): string | undefined {
  const entry = closest(control, (el) => !parent(el) || pageNumber(parent(el)!) !== pageNumber(control))!;
  const before = entry.previousElementSibling;
  const isDay = matches(entry, "td") && parent(entry)!.childElementCount === 7;
  if (!before || pageNumber(before) !== pageNumber(control) - 1 || isDay || within(control, "[role=grid],[role=tablist]")) return undefined;
  const mark = markOfCurrent(before);
  if (!mark) return matches(before, `${pagerControls},:has(${pagerControls})`) || !matches(control, pagerControls) ? undefined : byName(control);
  const css = `${mark} + ${tag(entry)}${entry === control ? "" : ` ${tag(control)}`}`;
  const fitting = [css, ...[...around(parent(entry)!)].flatMap((up) => [...up.classList].map((name) => `.${CSS.escape(name)} ${css}`))];
  return fitting.find((one) => select(document, one).every((el) => pageNumber(el) === pageNumber(control))) ?? byName(control);
}

const pagerControls = "a,button,input[type=submit],input[type=button],input[type=image],[role=button],[role=link]";
const byName = (control: Element): string => `role=${engine.roleOf(control) || "link"}[name=${engine.nameOf(control)}]`;

/** Whether a control stands with another table of records, apart from the list. */
function isNearerToAnother(control: Element, list: Element): boolean {
  const own = closest(control, (up) => !parent(up) || contains(parent(up)!, list))!;
  return [own, ...engine.selectDeep(own, tables)].some((el) => matches(el, tables) && hasHeader(el) && bodyRows(el).length > 1);
}

/** A target for a control near the list that would bring more of it. */
export function pagerOf(first: Element, last: Element): { pager?: string; numbered?: boolean } {
  const list = closest(parent(first), (up) => contains(up, last)) ?? first;
  const follows = (el: Element): boolean => (last.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0 && !contains(last, el);
  const inRecord = (el: Element): boolean => !follows(el) && closest(el, (up) => parent(up) === list && isLike(up, first)) !== null;
  const outermost = [...around(list)].at(-1)!;
  const drawn = engine.selectDeep(outermost, ":is([class*=pagina],[class*=pager]) :not(:has(*))").filter((el) => pageNumber(el) > 1);
  const controls = [...engine.selectDeep(outermost, pagerControls), ...drawn.filter((el) => !within(el, pagerControls))];
  const mayTurn = (el: Element): boolean =>
    /next|more|older|[›»>→]/i.test([el.textContent, ...["aria-label", "title", "rel", "value", "alt"].map((name) => attr(el, name))].join(" "));
  const isUsable = (el: Element): boolean => !inRecord(el) && isShown(el) && !isOff(el) && !isNearerToAnother(el, list);
  const pager = controls.findLast((el) => mayTurn(el) && isUsable(el) && turnsPage(el));
  if (pager) return { pager: byName(pager) };
  const arrow = controls.find((el) => isUsable(el) && isWordlessNext(el));
  if (arrow) return { pager: selectorFor([arrow]) };
  const next = controls.filter((el) => pageNumber(el) > 1 && isUsable(el)).map(asNextNumber).find(Boolean);
  return { pager: next, numbered: next !== undefined };
}

/** A selector for a table that goes on with the same rows, as one with frozen columns does. A copy of some columns adds nothing. */
export function tableBeside(first: Element, headings: (string | null)[], count: number): string | undefined {
  const own = tableOf(first);
  const joins = (other: Element): boolean => {
    const rows = other === own ? [] : bodyRows(other);
    const [a, b] = [box(first), rows.length === count ? box(rows[0]!.pieces[0]!) : undefined];
    const touches = b && Math.abs(a.top - b.top) < 2 && b.left < a.right + 2 && a.left < b.right + 2;
    return !!touches && tableSource(other).headings!().some((heading) => heading && !headings.includes(heading));
  };
  const other = own && select([...around(own)].slice(0, 5).at(-1)!, tables).slice(0, 12).find(joins);
  return other ? selectorFor([other]) : undefined;
}

/** The text around a list, the nearest first. */
function* textsAround(first: Element): Generator<string> {
  let inner = first;
  for (const el of around(parent(first) ?? first)) {
    const skip = (part: Element): boolean => part === inner || (inner === first && parent(part) === el);
    yield engine.renderedText(el, { skip, replace: typed, limit: 5000 });
    inner = el;
  }
}

/** Words such as "Page 1 of 3", if they say that this page is not the last. */
export function laterPagesInWords(first: Element): string | undefined {
  const sign = new RegExp(String.raw`\b(?:page|seite|p[aá]gina)\s+(\d+)\s*${outOf}\s*(\d+)`, "i");
  const [words, page, pages] = [...textsAround(first)].map((text) => sign.exec(text)).find(Boolean) ?? [];
  return Number(page) < Number(pages) ? engine.clean(words!) : undefined;
}

/** The total in words such as "11–20 of 200", if the range is as long as the list. */
export function totalInWords(first: Element, count: number): number | undefined {
  const number = (digits: string): number => Number(digits.replace(/\D/g, ""));
  for (const text of textsAround(first)) {
    for (const [, from, to, total] of text.matchAll(rowCount)) {
      if (number(to!) - number(from!) + 1 === count) return number(total!);
    }
  }
  return undefined;
}

/** Whether the page says that it is still loading the list. */
export function isLoading(inList: Element): boolean {
  if (closest(inList, (up) => attr(up, "aria-busy") === "true")) return true;
  const near = [...around(inList)].slice(0, 4).at(-1)!;
  const spins = (animation: Animation): boolean => {
    const el = (animation.effect as KeyframeEffect | null)?.target;
    const isEndless = animation.effect?.getComputedTiming().iterations === Infinity;
    return !!el && isEndless && /spin|load|skeleton/i.test(attr(el, "class") ?? "") && contains(near, el);
  };
  if (document.getAnimations().some(spins)) return true;
  const signs = select(near, "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])");
  const atEnd = [near, parent(inList) ?? near]
    .flatMap((el) => [el.lastElementChild, el.nextElementSibling, el.lastElementChild?.previousElementSibling]);
  const words = atEnd.filter((el) => el && el.childElementCount < 5 && saysLoading(el.textContent.trim()));
  return [...signs, ...words].some((el) => engine.isVisible(el!));
}

export const asksForPassword = (): boolean => engine.selectDeep(document, "input[type=password]").some(engine.isVisible);
