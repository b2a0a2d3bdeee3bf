// Choosing among options: native selects, ARIA comboboxes and listboxes, and radio groups.
import { brief } from "./describe.ts";
import { attr, closest, contains, focused, isConnected, matches, parent, referenced, select, tag } from "./dom.ts";
import { requireReachable } from "./fields.ts";
import { announce, type Arming } from "./guard.ts";
import { labelsOf } from "./labels.ts";
import { nameOf } from "./names.ts";
import { notActionable } from "./points.ts";
import { Problem } from "./problem.ts";
import { ambiguous, only, selectDeep, type Target } from "./query.ts";
import { elementOf, idOf, recall } from "./registry.ts";
import { roleOf } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { checkedState, controlFor, isDisabled, isReadOnly, isTextField } from "./states.ts";
import { clean, cut, renderedText } from "./text.ts";
import { hasPlace, isRendered, isScrollingPane } from "./visibility.ts";

const optionCSS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [role=radio], input[type=radio]";
const isRadio = (el: Element): el is HTMLInputElement => el instanceof HTMLInputElement && el.type === "radio";
const isChooser = (el: Element): boolean =>
  (/^(combobox|listbox|radiogroup)$/.test(roleOf(el)) && !(el instanceof HTMLInputElement && el.list)) ||
  isRadio(el) ||
  matches(el, "[aria-haspopup=listbox], [aria-haspopup=menu], [aria-haspopup=true], fieldset:has(input[type=radio])");

const labelOf = (option: Element): string => (option instanceof HTMLOptionElement ? clean(option.label) : nameOf(option) || clean(renderedText(option)));
const optionValue = (option: Element): string | null => (option instanceof HTMLOptionElement ? option.value : (attr(option, "data-value") ?? attr(option, "value")));

/** By value, else by label, else by the label's first line, as options with a description have it. */
function pick(widget: Element, options: Element[], wanted: string): Element {
  const tests = [
    (option: Element): boolean => optionValue(option) === wanted,
    (option: Element): boolean => labelOf(option) === clean(wanted),
    (option: Element): boolean => clean(renderedText(option).split("\n")[0]!) === clean(wanted),
  ];
  for (const test of tests) {
    const fitting = options.filter(test);
    const enabled = fitting.filter((option) => !isDisabled(option));
    if (enabled.length > 1) {
      const problem = ambiguous(enabled);
      const values = enabled.slice(0, 10).map((option) => cut(optionValue(option) ?? "", 60));
      problem.details.note = new Set(values).size === values.length ? `give the value of one: ${values.map((value) => JSON.stringify(value)).join(", ")}` : "click the ref of one";
      throw problem;
    }
    if (enabled.length) return enabled[0]!;
    if (fitting.length) throw notActionable(fitting[0]!, "disabled");
  }
  throw new Problem({ kind: "no-option", note: wanted, element: brief(widget), count: options.length, options: options.slice(0, 25).map((option) => cut(labelOf(option), 60)) });
}

export interface Choice {
  id: number;
  /** The values now selected, when the widget is a native select and the work is done. */
  values?: string[];
  /** Its options show without a click. */
  open?: boolean;
  secret?: boolean;
}

// Options that showed before a widget was opened belong to something else.
let strangers = new WeakSet<Element>();
let shownBefore = "";

/** The widget that a library such as Select2 has drawn beside the native select that it hides and listens to. */
function standIn(native: HTMLSelectElement): Element | undefined {
  const drawn = "[role=combobox], [aria-haspopup], [class*=select2], [class*=chosen], [class*=selectize]";
  return [native.nextElementSibling, native.previousElementSibling].find((el): el is Element => el !== null && hasPlace(el) && (matches(el, drawn) || select(el, drawn).length > 0));
}

export function choose(request: Target & Arming & { values: string[] }): Choice {
  const found = only(request, (el) => hasPlace(el) || (isRadio(el) && labelsOf(el).some(hasPlace)));
  const inner = select(found, "select, [role=combobox], [role=listbox]").filter(hasPlace);
  const widget = controlFor(found, isChooser) ?? (inner.length === 1 || roleOf(inner[0] ?? found) === "combobox" && select(found, "[role=combobox], select").length === 1 ? inner[0]! : null);
  if (!widget) throw notActionable(found, "wrong-kind", "it is not a select, combobox, listbox or radio group");
  if (!(widget instanceof HTMLSelectElement)) {
    if (isDisabled(widget)) throw notActionable(widget, "disabled");
    strangers = new WeakSet(selectDeep(document, optionCSS).filter(isRendered));
    shownBefore = shown(widget).join("\n");
    const always = /^(listbox|radiogroup|radio|group)$/.test(roleOf(widget));
    return { id: idOf(widget), secret: isSecret(widget), open: always || (attr(widget, "aria-expanded") === "true" && optionsOf(widget).length > 0) };
  }
  requireReachable(hasPlace(widget) ? widget : (standIn(widget) ?? widget));
  if (isDisabled(widget)) throw notActionable(widget, "disabled");
  if (request.values.length > 1 && !widget.multiple) throw notActionable(widget, "wrong-kind", "it takes one value only");
  const options = [...widget.options].filter((option) => getComputedStyle(option).display !== "none" || option.selected);
  const picked = request.values.map((value) => pick(widget, options, value));
  const secret = isSecret(widget);
  widget.focus({ preventScroll: true });
  if ([...widget.options].some((option) => option.selected !== picked.includes(option))) {
    for (const option of widget.options) option.selected = picked.includes(option);
    const values = selectedValues(widget);
    announce(request);
    widget.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    widget.dispatchEvent(new Event("change", { bubbles: true }));
    return { id: idOf(widget), values, secret };
  }
  return { id: idOf(widget), values: selectedValues(widget), secret };
}

export const selectedValues = (el: HTMLSelectElement): string[] => [...el.selectedOptions].map((option) => option.value);

/** What fits a selector in a widget and in the lists that it points at. */
function entriesOf(widget: Element, css: string): Element[] {
  const owners = [widget, ...select(widget, "[aria-controls], [aria-owns]")];
  const lists = [widget, ...owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")])];
  return [...new Set(lists.flatMap((list) => selectDeep(list, css)))];
}

/**
 * The hidden field in or just before a widget whose entries have a `data-value` and no role, as Fomantic UI's have.
 * Such entries tell no state, and a click may undo a choice, so they are options only where this field tells what is chosen.
 */
function recordOf(widget: Element): HTMLInputElement | undefined {
  const fields = [widget.previousElementSibling, ...select(widget, "input")].filter((el): el is HTMLInputElement => el instanceof HTMLInputElement && el.type === "hidden");
  return fields.length === 1 && !entriesOf(widget, optionCSS).length && entriesOf(widget, "[data-value]").length ? fields[0] : undefined;
}

const isRecorded = (record: HTMLInputElement, value: string): boolean => record.value === value || record.value.split(",").includes(value);

function optionsOf(widget: Element): Element[] {
  if (isRadio(widget)) return selectDeep(widget.form ?? document, "input[type=radio]").filter((radio) => attr(radio, "name") === widget.name);
  const shows = (option: Element): boolean => isRendered(option) || isRadio(option);
  const own = entriesOf(widget, recordOf(widget) ? ":is([role=listbox], [role=menu]) [data-value]" : optionCSS);
  return own.length ? own.filter(shows) : selectDeep(document, optionCSS).filter((option) => isRendered(option) && !strangers.has(option));
}

export const isOpen = ({ id }: { id: number }): boolean => attr(elementOf(id), "aria-expanded") === "true" || optionsOf(elementOf(id)).length > 0;

export const showsOptions = ({ id }: { id: number }): boolean => optionsOf(elementOf(id)).length > 0;

export interface Found {
  id: number;
  label: string;
  value: string;
  /** It is chosen already, and a click would undo that or do nothing. */
  chosen: boolean;
  /** The widget keeps its choice in a hidden field, and may act on it only when its list closes. */
  recorded: boolean;
}

export function option({ id, value }: { id: number; value: string }): Found {
  const widget = elementOf(id);
  const options = optionsOf(widget);
  try {
    const el = pick(widget, options, value);
    const toggles = closest(el, (up) => attr(up, "aria-multiselectable") === "true") !== null;
    const record = recordOf(widget);
    const taken = optionValue(el) ?? labelOf(el);
    const chosen = record ? isRecorded(record, taken) : checkedState(el) === "true" || (toggles && attr(el, "aria-selected") === "true");
    return { id: idOf(el), label: labelOf(el), value: taken, chosen, recorded: record !== undefined };
  } catch (error) {
    // A long list may draw only the options in view, so the next look is further down.
    const pane = closest(options[0] ?? null, (up) => up !== document.body && up !== document.documentElement && isScrollingPane(up, getComputedStyle(up)));
    if (pane && error instanceof Problem && error.details.kind === "no-option") pageDown(pane);
    throw error;
  }
}

/** The field that filters an open widget's options; id 0 when there is none. */
export function filterField({ id }: { id: number }): { id: number; text?: string } {
  const widget = elementOf(id);
  const el = focused();
  const belongs = el && (contains(surround(widget), el) || closest(el, (up) => up !== document.body && optionsOf(widget).some((o) => contains(up, o)) && !contains(up, widget)) || roleOf(el) === "combobox");
  return el && belongs && isTextField(el) && !isReadOnly(el) ? { id: idOf(el), text: el.value } : { id: 0 };
}

// A widget's chosen value is often drawn beside its input, inside a wrapper that holds no other field.
function surround(widget: Element): Element {
  let outer = widget;
  for (let steps = 0; steps < 3 && tag(widget) === "input"; steps++) {
    const up = parent(outer);
    if (!up || matches(up, "body, form") || select(up, "input:not([type=hidden]), select, textarea, [role=combobox]").some((other) => other !== widget && hasPlace(other))) break;
    outer = up;
  }
  return outer;
}

/** The pieces of text and the values that a widget shows, apart from its options. */
function shown(widget: Element): string[] {
  const outer = surround(widget);
  const skip = (el: Element): boolean => matches(el, `${optionCSS}, [role=listbox], [role=menu]`);
  const parts = [outer, ...select(outer, "*")].filter((el) => isRendered(el) && !closest(el, (up) => up !== widget && skip(up))).slice(0, 200);
  const values = [outer, ...select(outer, "input")].flatMap((el) => (el instanceof HTMLInputElement ? el.value : []));
  return [...parts.map((el) => clean(renderedText(el, { skip, limit: 400 }))), ...values].filter(Boolean);
}

/** Whether the widget now holds the option that was clicked, and what it shows. */
export function holds(request: { id: number; option: Found; typed: boolean }): { ok: boolean; shows: string } {
  const { label, value } = request.option;
  const widget = recall(request.id);
  const clicked = recall(request.option.id);
  const marked = clicked !== undefined && (checkedState(clicked) === "true" || attr(clicked, "aria-selected") === "true");
  if (!widget) return { ok: marked, shows: "" };
  const record = recordOf(widget);
  if (record) return { ok: isRecorded(record, value), shows: cut(shown(widget)[0] ?? "", 80) };
  if (/^(listbox|radiogroup|radio|group)$/.test(roleOf(widget))) {
    const redrawn = clicked && !isConnected(clicked) && optionsOf(widget).some((o) => labelOf(o) === label && (attr(o, "aria-selected") === "true" || checkedState(o) === "true"));
    return { ok: marked || redrawn === true, shows: "" };
  }
  const parts = isConnected(widget) ? shown(widget) : [clean(widget.textContent)];
  const stillOpen = clicked !== undefined && isConnected(clicked) && isRendered(clicked);
  const named = parts.includes(label) || parts.includes(value) || (parts.join("\n") !== shownBefore && parts.some((part) => part.includes(label) || (part.length > 1 && label.startsWith(`${part} `))));
  // Text that drover typed to filter the list is no sign of a choice until the list has closed.
  const ok = (named && !(request.typed && stillOpen && !marked)) || (marked && (!stillOpen || closest(clicked, (up) => attr(up, "aria-multiselectable") === "true") !== null));
  return { ok, shows: cut(parts[0] ?? "", 80) };
}

let drawing = false;

// A list draws at the next frame, which on a slow page comes after the next look. Moving on before that would skip options.
function pageDown(pane: Element): void {
  if (drawing) return;
  drawing = true;
  pane.scrollBy({ top: pane.clientHeight * 0.9, behavior: "instant" });
  const offScreen = setTimeout(() => (drawing = false), 1000);
  requestAnimationFrame(() => {
    clearTimeout(offScreen);
    drawing = false;
  });
}
