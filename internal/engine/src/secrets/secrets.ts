// Which fields hold a secret. The words that suggest one come from the Go side.
import { attr, hostParent, isEditable, isElement, matches, referenced, select, textContent } from "../dom/dom.ts";
import { labelsOf } from "../aria/labels.ts";
import { fieldOfHiddenList } from "../aria/roles.ts";

const { name: namePattern, mention: mentionPattern, marked } = globalThis.__droverSecrets!;
const secretWords = new RegExp(namePattern);
const mentions = new RegExp(mentionPattern, "g");

/** Keeps the field secret for good: it was given a secret, or was a password field before "show password". */
export function markSecret(el: Element): void {
  marked.add(el);
}

/** Parts a name as the patterns expect it; the Go side's names.go does the same. */
const words = (name: string): string =>
  name
    .replace(/[a-z](?=[A-Z])|\D(?=\d)|\d(?=\D)/g, "$& ")
    .replace(/[(),:;!?]/g, " , ")
    .replace(/[^a-zA-Z\d,\u00c0-\u1fff\u3040-\uffff]+/g, " ")
    .trim()
    .toLowerCase();

const namesSecret = (text: string): boolean => secretWords.test(text) && secretWords.test(text.replace(mentions, " "));

export const isSecretName = (name: string): boolean => name !== "" && namesSecret(words(name));

/** For a placeholder or a caption, which may be a sentence about something else: it has to begin by naming a secret. */
function asksForSecret(text: string): boolean {
  const subject = words(text).replace(/^((please|enter|re|type|paste|insert|copy|confirm|repeat|your|the|an?|new|this|is|here) )+/, "");
  return isSecretName(text) && secretWords.test(subject.split(" ", 4).join(" "));
}

export const isKeyLike = (value: string): boolean => value.length >= 12 && /\d/.test(value) && !/[a-z] [a-z]|\w@\w+\./i.test(value);

export function isSecret(el: Element): boolean {
  if (marked.has(el)) return true;
  if (el instanceof HTMLInputElement) {
    if (el.type === "password") marked.add(el);
    if (/^(password|hidden|file)$/.test(el.type)) return true;
    if (/^(checkbox|radio|button|submit|reset|image|range|color)$/.test(el.type)) return false;
  } else if (!matches(el, "textarea, select, [role=textbox], [role=searchbox]") && !(isEditable(el) && attr(el, "contenteditable") !== null)) {
    return false;
  }
  const autocomplete = attr(el, "autocomplete")?.toLowerCase() ?? "";
  // A field with suggestions of its own claims to be a password only to keep the browser's away.
  if (/(^|\s)cc-/.test(autocomplete) || (/one-time-code|password/.test(autocomplete) && !suggests(el))) return true;
  const masking = getComputedStyle(el).getPropertyValue("-webkit-text-security");
  if (masking && masking !== "none") return true;
  return !/postal-code|address-|(given|family)-name|email/.test(autocomplete) && isCalledSecret(el);
}

const suggests = (el: Element): boolean =>
  matches(el, fieldOfHiddenList) ||
  matches(el, "[role=combobox], [role=combobox] *, [role=searchbox], [type=search], [list], [aria-autocomplete=list], [aria-autocomplete=both]");

function isCalledSecret(el: Element): boolean {
  const labels = [...labelsOf(el), ...referenced(el, "aria-labelledby")].map((label) => labelWords(label, el));
  const said = [...labels, attr(el, "aria-label") ?? ""];
  const names = [...said, attr(el, "id") ?? "", attr(el, "name") ?? ""].filter(isSecretName);
  const placeholder = attr(el, "placeholder") ?? "";
  if (asksForSecret(placeholder)) names.push(placeholder);
  // The words beside a field stand for a label that it lacks. A key is believed to be what they say, whatever its label.
  if (!names.length && (![...said, placeholder].some((text) => text.trim()) || isKeyLike((el as HTMLInputElement).value ?? ""))) {
    names.push(...captionsOf(el).filter(asksForSecret));
  }
  return names.length > 0 && !isPostalCode(el, names);
}

// A label that wraps its field also holds the field's options or content, which say nothing of its purpose.
function labelWords(label: Element, field: Element): string {
  const text = textContent(label);
  return label.contains(field) ? text.replace(textContent(field), "") : text;
}

/** In India a postal code is a PIN code. */
function isPostalCode(el: Element, names: string[]): boolean {
  if (!names.every((name) => /\bpin\b/.test(words(name)))) return false;
  const around = el.closest("form, fieldset, dialog") ?? document;
  const namesOf = (field: Element): string => [attr(field, "name"), attr(field, "id"), ...labelsOf(field).map(textContent)].join(" ");
  const isAddress = (field: Element): boolean => /\b(city|district|street|zip|postal|postcode)\b/.test(words(namesOf(field)));
  return isAddress(el) || (names.some((name) => /pin code/.test(words(name))) && select(around, "input, select").slice(0, 100).some(isAddress));
}

const fieldKinds = "input:not([type=hidden]), textarea, select, [contenteditable], [role=textbox]";
const maxCaption = 120;

/** The nearest words before a field, or else after it, with no other field in between; and the header of its column. */
function captionsOf(el: Element): string[] {
  const cell = el.closest("td");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  const beside = wordsBeside(el, "previousSibling") ?? wordsBeside(el, "nextSibling") ?? "";
  return [beside, header?.localName === "th" ? textContent(header) : ""].filter((text) => text.trim().length <= maxCaption);
}

function wordsBeside(el: Element, step: "previousSibling" | "nextSibling"): string | undefined {
  // What follows a field's own box is the caption of the next field.
  const levels = step === "previousSibling" ? 5 : 1;
  for (let at: Element | null = el, level = 0; at && level < levels && !matches(at, "body, form, tr"); at = hostParent(at), level++) {
    for (let node = at[step], passed = 0; node && passed < 8; node = node[step], passed++) {
      if (isElement(node) && (matches(node, fieldKinds) || select(node, fieldKinds).length)) return undefined;
      if (node.nodeType === Node.COMMENT_NODE || (isElement(node) && matches(node, "button, a, script, style, svg, label[for]"))) continue;
      if (!/[a-z\u00c0-\uffff]{2}/i.test(textContent(node))) continue;
      return step === "nextSibling" && select(hostParent(el) ?? el, fieldKinds).length > 1 ? undefined : textContent(node);
    }
  }
  return undefined;
}

/** Whether the element is a secret field whose value is its content. */
export const hasSecretContent = (el: Element): boolean =>
  (el instanceof HTMLTextAreaElement || isEditable(el) || attr(el, "role") === "textbox") && isSecret(el);

/** Whether the element is an option whose being chosen is a secret. */
export function isSecretOption(el: Element): boolean {
  const list = el instanceof HTMLOptionElement ? el.closest("select") : null;
  return list !== null && isSecret(list);
}

export const masked = "[secret]";
