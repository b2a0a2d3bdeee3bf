// Accessible names, after the W3C's accname 1.2.
import { attr, contains, eachChild, eachPart, hasAttributes, isElement, referenced, select, tag, textContent } from "../dom/dom.ts";
import { labelsOf } from "./labels.ts";
import { checkDepth } from "../problem.ts";
import { generatedText } from "../dom/pseudo.ts";
import { controlRoles, namedByContent, roleOf, wordSet } from "./roles.ts";
import { isSecret } from "../secrets/secrets.ts";
import { styleOf } from "../dom/style.ts";
import { chosenLabels, clean, ignoresChildren, isFolded, isInline, renderedText, transformed } from "../dom/text.ts";
import { isExposed, isRendered } from "../dom/visibility.ts";

interface Walk {
  root: Element;
  /** The elements being named right now, which ends cycles of labels. */
  open: Element[];
  inReference: boolean;
  /** Hidden content counts, because the walk began in a hidden element. */
  hidden: boolean;
  /** The labels and referenced elements that have given their words. None gives them twice. */
  used: Element[];
  /** Leaves out text-transform. */
  asWritten: boolean;
}

const startAt = (root: Element, hidden = false, asWritten = false): Walk => ({ root, open: [], inReference: false, hidden, used: [], asWritten });
const isBlank = (name: string): boolean => !name || (!/[!-~]/.test(name) && !clean(name));

// Roles whose content is a widget or a region of its own, and so no part of an ancestor's name.
const opaque = wordSet(
  "alert alertdialog application article banner complementary dialog document feed figure form grid group iframe img listbox log main " +
    "menu menubar navigation radiogroup search separator status table tablist tabpanel timer toolbar tree treegrid",
);

export function nameOf(el: Element, role: string = roleOf(el), hidden = false, asWritten = false): string {
  return clean(alternative(el, role, startAt(el, hidden, asWritten), namedByContent.has(role)));
}

/** Whether the name passes a test, in the case that it is drawn in or the one that it is written in. */
export function isNamed(el: Element, wanted: string, test: (name: string, wanted: string) => boolean, hidden = false): boolean {
  const role = roleOf(el);
  const drawn = nameOf(el, role, hidden);
  return test(drawn, wanted) || (test(drawn.toUpperCase(), wanted.toUpperCase()) && test(nameOf(el, role, hidden, true), wanted));
}

/** The name that an author gave on purpose, never the content. */
export function explicitName(el: Element, role: string): string {
  return clean(alternative(el, role, startAt(el), false));
}

/** The text of each thing that labels the element. */
export function labelTexts(el: Element, asWritten = false): string[] {
  const walk: Walk = { ...startAt(el, false, asWritten), open: [el], inReference: true };
  const labels = [...new Set([...referenced(el, "aria-labelledby"), ...labelsOf(el)])].map((label) => clean(fromReference(label, walk)));
  return [...labels, labels.length > 1 ? labels.join(" ") : "", clean(attr(el, "aria-label") ?? "")].filter(Boolean);
}

function fromReference(label: Element, walk: Walk): string {
  const name = alternative(label, roleOf(label), { ...walk, inReference: true, hidden: !isExposed(label) }, true);
  walk.used.push(label);
  return name;
}

function alternative(el: Element, role: string, walk: Walk, useContent: boolean, shows?: boolean): string {
  checkDepth(walk.open.length);
  const decorated = hasAttributes(el) && !(el instanceof HTMLSlotElement);
  walk.open.push(el);
  let name = el === walk.root ? "" : embeddedValue(el, role);
  if (decorated && !walk.inReference && isBlank(name) && attr(el, "aria-labelledby") !== null) {
    name = referenced(el, "aria-labelledby").map((label) => fromReference(label, walk)).join(" ");
  }
  if (decorated && isBlank(name)) name = attr(el, "aria-label") ?? "";
  if (isBlank(name)) name = nativeName(el, walk);
  if (useContent && isBlank(name)) name = contentName(el, walk, shows);
  if (decorated && isBlank(name) && (el === walk.root || role !== "" || (walk.open.length === 2 && walk.inReference))) {
    name = attr(el, "title") || attr(el, "placeholder") || attr(el, "aria-placeholder") || name;
  }
  walk.open.pop();
  return name;
}

// A field inside another element's label stands for its value.
function embeddedValue(el: Element, role: string): string {
  if (!/^(textbox|searchbox|combobox|listbox|slider|spinbutton|progressbar|meter)$/.test(role)) return "";
  if (isSecret(el)) return "";
  if (el instanceof HTMLSelectElement) return chosenLabels(el).join(" ");
  const given = attr(el, "aria-valuetext") ?? attr(el, "aria-valuenow");
  if (given !== null) return given;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  const chosen = [el, ...referenced(el, "aria-owns")].flatMap((list) => select(list, "[role=option][aria-selected=true]"));
  if (chosen.length || role === "listbox") return chosen.map((option) => renderedText(option, { limit: 200 })).join(" ");
  return renderedText(el, { limit: 200 });
}

function fromLabels(el: Element, walk: Walk): string {
  const labels = labelsOf(el).filter((label) => !walk.open.includes(label) && !walk.used.includes(label) && (walk.hidden || isRendered(label)));
  walk.used.push(...labels);
  return labels.map((label) => alternative(label, "", walk, true)).join(" ");
}

function fromCaption(el: Element, name: string, walk: Walk): string {
  let caption = "";
  eachChild(el, (child) => {
    if (!isElement(child) || tag(child) !== name) return false;
    caption = name === "title" ? textContent(child) : contentName(child, walk);
    return true;
  });
  return caption;
}

function inputName(el: HTMLInputElement): string {
  switch (el.type) {
    case "submit":
      return attr(el, "value") ?? "Submit";
    case "reset":
      return attr(el, "value") ?? "Reset";
    case "button":
      return el.value;
    case "image":
      return el.alt || el.value || el.title || "Submit";
    case "file":
      return el.title || (el.multiple ? "Choose Files" : "Choose File");
    default:
      return "";
  }
}

function nativeName(el: Element, walk: Walk): string {
  switch (tag(el)) {
    case "input":
      return fromLabels(el, walk).trim() || inputName(el as HTMLInputElement);
    case "button":
    case "select":
    case "textarea":
    case "meter":
    case "progress":
    case "output":
      return fromLabels(el, walk);
    case "img":
    case "area":
      return attr(el, "alt") ?? "";
    case "optgroup":
    case "option":
      return attr(el, "label") ?? "";
    case "fieldset":
      return fromCaption(el, "legend", walk);
    case "table":
      return fromCaption(el, "caption", walk) || (attr(el, "summary") ?? "");
    case "figure":
      return fromCaption(el, "figcaption", walk);
    default:
      if (el instanceof SVGElement) return fromCaption(el, "title", walk);
      // A custom element can be a form's field.
      return el === walk.root && tag(el).includes("-") ? fromLabels(el, walk) : "";
  }
}

/** `shows` is whether the element's own text is visible, if that is known. */
function contentName(el: Element, walk: Walk, shows?: boolean): string {
  if (ignoresChildren(tag(el))) return "";
  const [before, after] = [generatedText(el, "::before"), generatedText(el, "::after")];
  const style = styleOf(el);
  let name = before;
  const folds = !walk.hidden && tag(el) === "details";
  eachPart(el, (part) => {
    if (folds && isFolded(el, style, part)) return false;
    if (typeof part !== "string") name += childName(part, walk);
    else if (part && (walk.hidden || (shows ??= style.visibility === "visible"))) name += walk.asWritten ? part : transformed(part, style);
    return name.length > 2000;
  });
  const owned = hasAttributes(el) && attr(el, "aria-owns") ? referenced(el, "aria-owns") : [];
  return name + after + owned.map((child) => (contains(el, child) || walk.open.includes(child) ? "" : childName(child, walk))).join("");
}

function childName(el: Element, walk: Walk): string {
  const name = tag(el);
  if (name === "br") return " ";
  // A field is no part of its own label, but a button or link is.
  if (walk.open.includes(el) && (el === walk.root || controlRoles.has(roleOf(el)))) return " ";
  if (walk.used.includes(el)) return "";
  if (name === "label") walk.used.push(el);
  const style = styleOf(el);
  const display = style.display;
  if (!walk.hidden && (display === "none" || attr(el, "aria-hidden") === "true")) return "";
  const role = roleOf(el, name);
  if (role === "" && (name === "img" || name === "svg" && !textContent(el).trim())) return "";
  const shows = walk.hidden || style.visibility === "visible";
  const plain = isInline(display) && !controlRoles.has(role) && role !== "img";
  const byContent =
    walk.inReference || !opaque.has(role) || (attr(el, "role") === null && /^(table|details|fieldset|figure|output)$/.test(name));
  const text = shows ? alternative(el, role, walk, byContent, true) : contentName(el, walk, false);
  const ownName = name !== "slot" && hasAttributes(el) && attr(el, "aria-label") !== null;
  return (plain || (role === "link" && display === "inline")) && !ownName ? text : ` ${text} `;
}
