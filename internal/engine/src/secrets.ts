// Which fields hold a secret. The words that suggest one come from the Go side.
import { attr, isEditable, matches, referenced, select, textContent } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { endPass } from "./memo.ts";

let suggestsSecret = /$^/;
const marked = new WeakSet<Element>();

export function setSecretPattern(source: string): void {
  suggestsSecret = new RegExp(source, "i");
}

/** Keeps the field secret for good: it was given a secret, or was a password field before "show password". */
export function markSecret(el: Element): void {
  marked.add(el);
}

export const isSecretName = (name: string): boolean => suggestsSecret.test(name.replace(/([a-z])([A-Z])/g, "$1 $2"));

export function isSecret(el: Element): boolean {
  if (marked.has(el)) return true;
  if (el instanceof HTMLInputElement) {
    if (el.type === "password") marked.add(el);
    if (/^(password|hidden|file)$/.test(el.type)) return true;
    if (/^(checkbox|radio|button|submit|reset|image)$/.test(el.type)) return false;
  } else if (!matches(el, "textarea, select, [role=textbox], [role=searchbox]") && !(isEditable(el) && attr(el, "contenteditable") !== null)) {
    return false;
  }
  if (/one-time-code|password|(^|\s)cc-/i.test(attr(el, "autocomplete") ?? "")) return true;
  const masking = getComputedStyle(el).getPropertyValue("-webkit-text-security");
  if (masking && masking !== "none") return true;
  const labels = [...labelsOf(el), ...referenced(el, "aria-labelledby")].map((label) => labelWords(label, el));
  return [...["id", "name", "aria-label", "placeholder"].map((name) => attr(el, name) ?? ""), ...labels].some(isSecretName);
}

/** Whether the element is a secret field whose value is its content. */
export const hasSecretContent = (el: Element): boolean => (el instanceof HTMLTextAreaElement || isEditable(el) || attr(el, "role") === "textbox") && isSecret(el);

/** Whether the element is an option whose being chosen is a secret. */
export function isSecretOption(el: Element): boolean {
  const list = el instanceof HTMLOptionElement ? el.closest("select") : null;
  return list !== null && isSecret(list);
}

/** Signals what a form is about to put into an address from its secret fields. */
export function tellSecretsSent(event: FormDataEvent): void {
  const form = event.target as HTMLFormElement;
  if (!event.isTrusted || (attr(form, "method")?.toLowerCase() === "post" && !select(form, "[formmethod]").length)) return;
  const fields = [...(Reflect.get(HTMLFormElement.prototype, "elements", form) as Iterable<HTMLInputElement>)];
  const sent = fields.filter((el) => el.name && el.value && isSecret(el)).map((el) => ({ name: el.name, value: el.value, hidden: el.type === "hidden" }));
  endPass();
  if (sent.length) globalThis.__droverSignal?.(JSON.stringify({ sent }));
}

// A label that wraps its field also holds the field's options or content, which say nothing of its purpose.
function labelWords(label: Element, field: Element): string {
  const words = textContent(label);
  return label.contains(field) ? words.replace(textContent(field), "") : words;
}
