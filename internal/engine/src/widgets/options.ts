// The options that a list shows, and which of them a value means.
import { brief } from "../snapshot/describe.ts";
import { attr, box, childElements, closest, contains, matches, parent, parentNode, select, textContent } from "../dom/dom.ts";
import { nameOf } from "../aria/names.ts";
import { notActionable } from "../input/points.ts";
import { Problem } from "../problem.ts";
import { ambiguous } from "../targets/query.ts";
import { roleOf } from "../aria/roles.ts";
import { checkedState, isDisabled } from "../aria/states.ts";
import { clean, cut, hasWords, renderedText } from "../dom/text.ts";
import { hasArea, hasPlace, isRendered, isVisible } from "../dom/visibility.ts";
import { isRadio, isRadioSet } from "./control.ts";
import { isDisplayOf, outermost, hasPointerCursor, piecesOf, wrappers } from "./face.ts";
import { controlledBy, layerOf, popupOf } from "./popup.ts";
import { selectDeep } from "../targets/css.ts";

const optionCSS =
  "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [role=radio], input[type=radio]";
const isOption = (el: Element): boolean => isRadio(el) || /^(option|menuitem.*|treeitem|radio)$/.test(attr(el, "role") ?? "");

/** Whether the options are there all the time, with nothing to open. */
export const isInline = (list: Element): boolean =>
  (/^(listbox|radiogroup|radio|group)$/.test(roleOf(list)) || isRadioSet(list)) && attr(list, "aria-expanded") === null;

export const firstLine = (option: Element): string => clean(renderedText(option).split("\n")[0]!);
export const optionValue = (option: Element): string | null =>
  option instanceof HTMLOptionElement ? option.value : (ownValue(option) ?? hostValue(option));
const ownValue = (el: Element): string | null => attr(el, "data-value") ?? attr(el, "value");
const hostValue = (option: Element): string | null => (parentNode(option) instanceof ShadowRoot ? ownValue(parent(option)!) : null);

export function labelOf(option: Element): string {
  if (option instanceof HTMLOptionElement) return clean(option.label);
  const [name, text] = [nameOf(option), clean(renderedText(option))];
  // A name also holds those of the option's icons and of its checkbox.
  return text && (!roleOf(option) || name.includes(text)) ? text : name || text;
}

/** Whether an option says that it is chosen, or undefined if it says nothing. */
export function markOf(option: Element): boolean | undefined {
  const checkbox = select(option, "input[type=checkbox]")[0];
  const state =
    checkedState(option) ?? attr(option, "aria-selected") ?? attr(option, "aria-pressed") ?? (checkbox && checkedState(checkbox));
  return state === undefined ? undefined : state === "true";
}

/** The hidden native list of several values that a list is drawn for. It stands inside that, or just before. */
export function nativeOf(list: Element): HTMLSelectElement | undefined {
  const near = [...select(list, "select"), ...[list, ...wrappers(list, 5)].map((el) => el.previousElementSibling)];
  return near.find((el): el is HTMLSelectElement => el instanceof HTMLSelectElement && el.multiple && (!hasPlace(el) || box(el).width <= 2));
}

/** Some lists mark the option that the keys are on. Their native list knows what is chosen. */
export function markBy(native: HTMLSelectElement | undefined, option: Element): boolean | undefined {
  const mark = markOf(option);
  if (!native || mark === undefined) return mark;
  const [value, names] = [optionValue(option), [labelOf(option), firstLine(option)]];
  return [...native.selectedOptions].some((one) => one.value === value || names.includes(labelOf(one)));
}

export const isOff = (option: Element): boolean =>
  isDisabled(option) || (!roleOf(option) && getComputedStyle(option).cursor === "not-allowed");

/** By value, else by label, else by the label's first line, as options with a description have it. */
export function pick(options: Element[], wanted: string): Element | undefined {
  const words = clean(wanted);
  const tests = [
    (option: Element): boolean => optionValue(option) === wanted,
    (option: Element): boolean => labelOf(option) === words,
    (option: Element): boolean =>
      firstLine(option) === words ||
      (!(option instanceof HTMLOptionElement) && (nameOf(option) === words || clean(textContent(option)) === words)),
  ];
  for (const test of tests) {
    const fitting = options.filter(test);
    const enabled = fitting.filter((option) => !isOff(option));
    if (enabled.length > 1) {
      const problem = ambiguous(enabled);
      const values = enabled.slice(0, 10).map((option) => cut(optionValue(option) ?? "", 60));
      problem.details.note =
        new Set(values).size === values.length
          ? `give the value of one: ${values.map((value) => JSON.stringify(value)).join(", ")}`
          : "click the ref of one, or give --index";
      throw problem;
    }
    if (enabled.length) return enabled[0]!;
    if (fitting.length) throw notActionable(fitting[0]!, "disabled");
  }
  return undefined;
}

export function noOption(list: Element, wanted: string, labels: string[]): Problem {
  return new Problem({
    kind: "no-option",
    note: wanted,
    element: brief(list),
    count: labels.length,
    options: labels.slice(0, 25).map((label) => cut(label, 60)),
  });
}

/** What passes a test in a list and in the elements that it points at. */
function entriesOf(list: Element, test: (el: Element) => boolean): Element[] {
  // An entry of a tree may draw its own label as an option.
  const isLabel = (inner: Element, el: Element): boolean => attr(inner, "role") === "option" && attr(el, "role") === "treeitem";
  const nested = (el: Element): Element[] => [
    el,
    ...(matches(el, "[role=treeitem], [aria-haspopup]") ? outermost(el, test).filter((inner) => !isLabel(inner, el)).flatMap(nested) : []),
  ];
  return [...new Set([list, ...controlledBy(list)].flatMap((scope) => outermost(scope, test).flatMap(nested)))];
}

const hasValue = (el: Element): boolean => matches(el, ":is([role=listbox], [role=menu]) [data-value]");

/**
 * The hidden field in or just before a list whose entries have a `data-value` and no role.
 * Such entries tell no state, and a click may undo a choice, so this field tells what is chosen.
 */
export function recordOf(list: Element): HTMLInputElement | undefined {
  const fields = [list.previousElementSibling, ...select(list, "input")].filter(
    (el): el is HTMLInputElement => el instanceof HTMLInputElement && el.type === "hidden",
  );
  return fields.length === 1 && !entriesOf(list, isOption).length && entriesOf(list, hasValue).length ? fields[0] : undefined;
}

/** The labels of the entries that a list's hidden field names. The field's own value is not told: it may be a secret. */
export function recordedLabels(list: Element, record: HTMLInputElement): string[] {
  const entries = entriesOf(list, hasValue);
  const entryOf = (value: string): Element | undefined => entries.find((entry) => optionValue(entry) === value);
  const pieces = piecesOf(list);
  // An entry may hold a description too. Where the box shows a part of it, that is the label.
  const shownPart = (entry: Element): string | undefined =>
    pieces.find(({ text }) => [entry, ...entry.childNodes].some((node) => clean(textContent(node)) === text))?.text;
  const label = (entry: Element): string =>
    shownPart(entry) ?? (clean(renderedText(entry, { invisible: true }).split("\n")[0]!) || clean(textContent(entry)));
  const chosen = (entryOf(record.value) ? [record.value] : record.value.split(",").filter(Boolean)).map(entryOf);
  if (chosen.length && chosen.every((entry) => entry !== undefined)) return chosen.map(label);
  const shown = pieces.filter(({ text, chip }) => chip || entries.some((entry) => shownPart(entry) === text));
  if (shown.length || !chosen.length) return shown.map(({ text }) => text);
  throw notActionable(list, "wrong-kind", "what it holds is none of its entries, so its value cannot be told; use text");
}

/** Those that a person can see or scroll to. A copy of the list for screen readers has no room. */
function drawn(options: Element[]): Element[] {
  const laidOut = options.filter((option) => isRadio(option) || (isRendered(option) && (hasArea(box(option)) || isVisible(option))));
  const inSight = new Set<Element | null>();
  for (const option of laidOut) if (!inSight.has(parent(option)) && (isRadio(option) || isVisible(option))) inSight.add(parent(option));
  return laidOut.filter((option) => inSight.has(parent(option)));
}

/** The rows of a popup that have no role. A link is not one, since it leads away. */
function plainEntries(popup: Element): Element[] {
  const looksClickable = (el: Element): boolean =>
    hasPointerCursor(el) || getComputedStyle(el).cursor === "not-allowed" || matches(el, "button, [role=button]");
  const isEntry = (el: Element): boolean =>
    looksClickable(el) && !matches(el, "input, ul, ol, [role=listbox], [role=menu]") && box(el).height < 120 && !holdsRows(el);
  const pointed = outermost(popup, isEntry);
  const entries = pointed.length ? pointed : select(popup, "li[value], li[data-id], li[data-value]");
  // Some give the cursor only to the entry that the pointer is on.
  const isLike = (el: Element): boolean => el === entries[0] || (el.classList.length > 0 && el.classList[0] === entries[0]!.classList[0]);
  return drawn(entries.length === 1 ? childElements(parent(entries[0]!)!).filter(isLike) : entries).filter((el) => !matches(el, "a[href]:not([href^='javascript:'])") && labelOf(el) !== "");
}

// A pointer cursor is inherited, so a short list may have it too.
const holdsRows = (el: Element): boolean =>
  el.childElementCount > 1 &&
  [...el.children].every(
    (child) => child.className !== "" && child.className === el.children[0]!.className && box(child).width > 0.9 * box(el).width,
  );

const optionsOnPage = (): Element[] => selectDeep(document, optionCSS).filter(isRendered);

/** The options that show now. Strangers are those of other lists, which showed before this one was opened. */
export function optionsOf(list: Element, strangers: WeakSet<Element>): Element[] {
  if (isRadio(list)) return selectDeep(list.form ?? document, "input[type=radio]").filter((radio) => attr(radio, "name") === list.name);
  const displays = select(parent(list) ?? list, "[role=listbox]").filter((inner) => isDisplayOf(inner, list));
  const isDisplay = (el: Element): boolean => displays.includes(el);
  const own = drawn(
    entriesOf(
      list,
      recordOf(list) ? hasValue : roleOf(list) === "group" ? (el): boolean => isOption(el) || matches(el, "[aria-pressed]") : isOption,
    ),
  ).filter((option) => !isDisplay(parent(option)!));
  if (own.length || isInline(list)) return own;
  const popup = popupOf(list);
  const inPopup = popup ? drawn(outermost(popup, isOption)) : [];
  if (inPopup.length) return inPopup;
  const fresh = drawn(optionsOnPage().filter((option) => !strangers.has(option) && !contains(option, list) && !isDisplay(parent(option)!)));
  return fresh.length || !popup ? fresh : plainEntries(popup);
}

/** The options of other lists. A list that is open already has its own in a layer. */
export function strangersTo(list: Element): WeakSet<Element> {
  const isOpen = attr(list, "aria-expanded") === "true";
  return new WeakSet(optionsOnPage().filter((option) => !(isOpen && layerOf(option, list))));
}

/** The button that opens a branch of a tree, where a click on the branch itself would choose it. */
export function expanderOf(branch: Element): Element | undefined {
  const buttons = matches(branch, "[aria-expanded], [role=treeitem]") ? select(branch, "button, [role=button]") : [];
  return buttons.find((button) => isVisible(button) && !hasWords(textContent(button)) && box(button).left < box(branch).left + box(branch).width / 2);
}

/** The options one level below a branch of a cascade or a tree. */
export function childrenOf(branch: Element, options: Element[]): Element[] {
  const beside = options.filter((option) => parent(option) !== parent(branch) && box(option).left >= box(branch).right - 8);
  const nearest = Math.min(...beside.map((option) => box(option).left));
  if (beside.length) return beside.filter((option) => box(option).left < nearest + 20);
  if (attr(branch, "aria-expanded") !== "true") return [];
  const level = (option: Element): number => Number(attr(option, "aria-level") ?? 0);
  const following = options.slice(options.indexOf(branch) + 1);
  const end = following.findIndex((option) => !contains(branch, option) && level(option) <= level(branch));
  return end < 0 ? following : following.slice(0, end);
}

/** Whether the list that an option is in says that it takes several. */
export const isOneOfSeveral = (option: Element): boolean =>
  closest(option, (up) => attr(up, "aria-multiselectable") === "true") !== null ||
  (roleOf(option) === "option" && select(option, "input[type=checkbox]").length > 0);
