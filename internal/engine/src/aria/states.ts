// The states and the value of a control.
import { attr, closest, hasAttr, isEditable, matches, parent, shadowRoot, tag } from "../dom/dom.ts";
import { checkableRoles, roleOf } from "./roles.ts";
import { renderedText } from "../dom/text.ts";

/** The control that a label, or anything inside one, stands for. */
export function labelled(el: Element): Element | null {
  const label = closest(el, (up) => matches(up, "label, a[href], button, input, select, textarea"));
  return label instanceof HTMLLabelElement ? label.control : null;
}

export function isDisabled(el: Element): boolean {
  const control = closest(el, (up) => matches(up, "button, input, select, textarea, option")) ?? labelled(el) ?? el;
  if (matches(control, ":disabled")) return true;
  const marked = closest(el, (up) => /^(true|false)$/.test(attr(up, "aria-disabled") ?? ""));
  return marked !== null && attr(marked, "aria-disabled") === "true";
}

/** A modal dialog escapes the inertness of what is around it. */
export function isInert(el: Element): boolean {
  const decider = closest(el, (up) => hasAttr(up, "inert") || (tag(up) === "dialog" && matches(up, ":modal")));
  return decider !== null && hasAttr(decider, "inert");
}

export function isReadOnly(el: Element): boolean {
  return attr(el, "aria-readonly") === "true" || (isTextField(el) && el.readOnly);
}

const firstSaid = new WeakMap<Element, string | true>();

/** Whether a page has been seen to change an input's aria-checked. One that cancels clicks may keep only that up to date. */
function keepsAriaState(el: Element): boolean {
  const said = attr(el, "aria-checked") ?? "";
  if (!/^(true|false)$/.test(said)) return false;
  if (firstSaid.get(el) !== said) firstSaid.set(el, firstSaid.has(el) || said);
  return firstSaid.get(el) === true;
}

/** "true", "false" or "mixed"; undefined for what cannot be checked. */
export function checkedState(el: Element, role: string = roleOf(el)): string | undefined {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (keepsAriaState(el)) return attr(el, "aria-checked")!;
    return el.indeterminate && el.type === "checkbox" ? "mixed" : String(el.checked);
  }
  const state = attr(el, "aria-checked");
  if (state === null && !checkableRoles.has(role)) return undefined;
  return state === "true" || state === "mixed" ? state : "false";
}

export function isTextField(el: Element): el is HTMLInputElement | HTMLTextAreaElement {
  if (el instanceof HTMLInputElement) return !/^(button|submit|reset|image|file|checkbox|radio|hidden)$/.test(el.type);
  return el instanceof HTMLTextAreaElement;
}

/** "true" or "false", or null for what cannot be expanded. */
export function expandedState(el: Element): string | null {
  const details = tag(el) === "summary" ? el.parentElement : null;
  return details instanceof HTMLDetailsElement ? String(details.open) : attr(el, "aria-expanded");
}

/** What the control holds, or undefined when it holds nothing. */
export function valueOf(el: Element): string | undefined {
  if (el instanceof HTMLSelectElement) return selectedValues(el).join(",");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLOutputElement) return el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  if (isEditable(el)) return editableText(el);
  const given = attr(el, "aria-valuetext") ?? attr(el, "aria-valuenow");
  if (given !== null) return given;
  return /^(textbox|searchbox|combobox)$/.test(roleOf(el)) ? renderedText(el, { reveal: true, skip: (inner) => roleOf(inner) === "listbox" }) : undefined;
}

// Editors put their placeholder inside the region, as content that cannot be edited.
function editableText(el: Element): string {
  const skip = (inner: Element): boolean =>
    attr(inner, "contenteditable") === "false" && /placeholder/i.test([...inner.attributes].map((a) => a.name + a.value).join());
  return renderedText(el, { reveal: true, skip }).replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");
}

/** The control meant by el: itself, what its label labels, or the one control that it wraps. */
export function controlFor(el: Element, fits: (el: Element) => boolean): Element | null {
  if (fits(el)) return el;
  const viaLabel = labelled(el);
  if (viaLabel && fits(viaLabel)) return viaLabel;
  // A custom element is its inner control. Any other wrapper is not: that would be a guess.
  const inner = tag(el).includes("-") ? [...(shadowRoot(el)?.querySelectorAll("*") ?? [])].filter(fits) : [];
  if (inner.length === 1) return inner[0]!;
  const outer = closest(parent(el), (up) => hasAttr(up, "role") || isEditable(up));
  return outer && !matches(el, "a, button, input, select, textarea") && fits(outer) ? outer : null;
}

export const levelOf = (el: Element): number => Number(attr(el, "aria-level") ?? /^h(\d)$/.exec(el.localName)?.[1] ?? 2);

export const selectedValues = (el: HTMLSelectElement): string[] => [...el.selectedOptions].map((option) => option.value);

export const isCheckable = (el: Element): boolean => checkedState(el) !== undefined;
