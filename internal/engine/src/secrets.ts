// Which fields hold a secret. The words that suggest one come from the Go side.
import { attr, isEditable, matches, referenced, textContent } from "./dom.ts";
import { labelsOf } from "./labels.ts";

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

// A label that wraps its field also holds the field's options or content, which say nothing of its purpose.
function labelWords(label: Element, field: Element): string {
  const words = textContent(label);
  return label.contains(field) ? words.replace(textContent(field), "") : words;
}
