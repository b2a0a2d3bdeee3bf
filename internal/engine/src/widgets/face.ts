// A control as a person sees it: the box drawn around it, and the words that it shows there.
import {
  attr, attributes, box, childCount, closest, contains, eachChild, isElement, matches, nodeType, noText, parent, referenced, select, textContent,
} from "../dom/dom.ts";
import { generatedText } from "../dom/pseudo.ts";
import { roleOf } from "../aria/roles.ts";
import { clean, hasIconFont, hasWords, ignoresChildren, isInline } from "../dom/text.ts";
import { hasArea, hasPlace, isRendered, isTransparentColor, isVisible } from "../dom/visibility.ts";

/** The elements in a scope, as rendered, that pass a test. It does not look inside those that do. */
export function outermost(scope: Element, test: (el: Element) => boolean): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!isElement(node)) return;
    if (test(node)) found.push(node);
    else eachChild(node, visit, noText);
  };
  eachChild(scope, visit, noText);
  return found;
}

/** An element's nearest ancestors, short of those that hold a whole form. */
export function wrappers(el: Element, most: number): Element[] {
  const found: Element[] = [];
  for (let up = parent(el); up && found.length < most && !matches(up, "body, form, dialog, [role=dialog], tr, [role=row]"); up = parent(up))
    found.push(up);
  return found;
}

export const fieldsIn = (el: Element): Element[] => select(el, "input:not([type=hidden]), select, textarea");

const hasEdge = (style: CSSStyleDeclaration): boolean =>
  style.boxShadow !== "none" || (parseFloat(style.borderBottomWidth) > 0 && !isTransparentColor(style.borderBottomColor));
const paints = (style: CSSStyleDeclaration): boolean => hasEdge(style) || !isTransparentColor(style.backgroundColor);

// An outline with a notch for a floating label is a child laid over the box, and an underline is a pseudo-element.
function drawsBox(el: Element, control: Element): boolean {
  if (paints(getComputedStyle(el)) || hasEdge(getComputedStyle(el, "::before"))) return true;
  let outlined = false;
  eachChild(el, (child) => {
    if (!isElement(child) || contains(child, control) || getComputedStyle(child).position !== "absolute") return false;
    return (outlined =
      Math.abs(box(child).width - box(el).width) < 4 && Math.abs(box(child).height - box(el).height) < 10 && !hasWords(ownWords(child)));
  });
  return outlined;
}

const ownWords = (el: Element): string => (matches(el, "fieldset, :has(label)") ? "" : textContent(el));
const fieldCSS =
  "input:not([type=hidden], [type=checkbox], [aria-hidden=true], [tabindex='-1']), select:not([aria-hidden=true]), textarea, [role=combobox]";

/** The button at the end of a list's box, which may be what says that it opens. */
const isArrow = (el: Element): boolean =>
  roleOf(el) === "button" && /^(listbox|tree)$/.test(attr(el, "aria-haspopup") ?? "") && !hasWords(textContent(el)) && box(el).width < 60;

/** The box that is drawn for a control. A field that only filters a list is a small part of one, which also shows what is chosen. */
export function faceOf(control: Element): Element {
  const isField = matches(control, "input, textarea");
  if (isField ? hasEdge(getComputedStyle(control)) && box(control).width > 8 && box(parent(control)!).width > 8 : hasPlace(control) && !isArrow(control))
    return control;
  const isOther = (el: Element): boolean =>
    el !== control && !contains(el, control) && matches(el, `${fieldCSS}, h1, h2, h3, nav`) && hasPlace(el);
  // A list without an edge still shows by its cursor where it can be opened.
  const isUnseen = box(control).width <= 2 || !hasPlace(control);
  let pointed = control;
  for (const up of wrappers(control, 9)) {
    if (box(up).height > 300 || outermost(up, isOther).length) break;
    if (box(up).height > 8 && (roleOf(up) === "combobox" || drawsBox(up, control))) return up;
    if (isUnseen && box(up).height < 64 && getComputedStyle(up).cursor === "pointer") pointed = up;
  }
  return pointed;
}

/**
 * What a person sees of a control. Sliders, lists and dates often keep the element that has the role and takes the keys
 * out of sight, inside what they draw. A plain field may be transparent under its label, but one that has no place is hidden.
 */
export function surfaceOf(el: Element): Element {
  const role = roleOf(el);
  const opens = role === "combobox" || /^(listbox|tree|dialog)$/.test(attr(el, "aria-haspopup") ?? "");
  if (!(opens || /^(slider|spinbutton|textbox)$/.test(role)) || !isRendered(el)) return el;
  if (isVisible(el) && !(opens && getComputedStyle(el).pointerEvents === "none")) return el;
  if (role === "slider") return thumbOf(el);
  // The boxes of a code may all be drawn for one field.
  if (attr(el, "autocomplete") === "one-time-code" && box(el).width <= 2) return wrappers(el, 2).find(isVisible) ?? el;
  if (!opens && !hasPlace(el)) return el;
  const group = role === "spinbutton" ? wrappers(el, 4).find((up) => roleOf(up) === "group") : undefined;
  const face = group ?? faceOf(el);
  return isVisible(face) && (opens || box(face).height < box(el).height + 60) ? face : el;
}

function thumbOf(slider: Element): Element {
  const [up, above] = wrappers(slider, 2);
  const onlyHides = up !== undefined && childCount(up) === 1 && box(up).width <= 2 && box(up).height <= 2;
  const thumb = onlyHides ? above : up;
  return thumb && isVisible(thumb) && box(thumb).height < 100 ? thumb : slider;
}

/** Whether a list is no popup, but how a control shows what is chosen: all of its entries are. */
export function isDisplayOf(list: Element, control: Element): boolean {
  if (list === control || roleOf(list) !== "listbox") return false;
  const entries = select(list, "[role=option]");
  // Tags may stand before the field, in its box.
  if (list.nextElementSibling === control && attr(control, "role") === "combobox") {
    return !/absolute|fixed/.test(getComputedStyle(list).position) && !entries.some((entry) => attr(entry, "aria-selected") === "false");
  }
  if (!contains(control, list)) return false;
  const floats = closest(list, (up) => up === control || /absolute|fixed/.test(getComputedStyle(up).position)) !== control;
  return entries.length > 0 && !floats && entries.every((entry) => attr(entry, "aria-selected") === "true");
}

/** Some words that a control shows. */
export interface Piece {
  text: string;
  /** The small box of their own in which a list of several values draws each. */
  chip: Element | null;
}

function isPlaceholder(el: Element, control: Element): boolean {
  const all = [...attributes(el)];
  if (all.some(({ name, value }) => /^data-.*placeholder/.test(name) && /^(true)?$/.test(value))) return true;
  if (!all.some(({ name, value }) => /^(class|id|part)$/.test(name) && /placeholder/i.test(value))) return false;
  // Some draw the placeholder and the value in one element, the value in the colour of typed text.
  const isNamedSo = /placeholder/i.test(attr(el, "id") ?? "");
  return isNamedSo || !matches(control, "input") || getComputedStyle(el).color !== getComputedStyle(control).color;
}

export const showsItsText = (field: Element): boolean => hasPlace(field) && getComputedStyle(field).opacity !== "0";

/** The text in a list's field. One that is out of sight may keep an old value while the list shows its placeholder. */
export function textInField(field: HTMLInputElement | HTMLTextAreaElement): string {
  if (!field.value || showsItsText(field)) return field.value;
  const isShown = (el: Element): boolean => isPlaceholder(el, field) && hasWords(textContent(el)) && isVisible(el);
  return outermost(faceOf(field), isShown).length ? "" : field.value;
}

/** Whether a field for a number has its two buttons for up and down beside it. */
export function hasSteppers(field: Element): boolean {
  const holder = wrappers(field, 4).findLast((up) => select(up, "input:not([type=hidden])").length === 1 && box(up).height < 100);
  return holder !== undefined && select(holder, "button, [role=button]").filter((button) => !hasWords(textContent(button))).length >= 2;
}

const besideTheValue =
  "label:not(:has([part~=label])), legend, label [part~=label], kbd, i[aria-hidden=true], input, select, textarea, " +
  "[aria-live], [role=listbox], [role=menu], [role=tree], [role=status]";

const isRemover = (el: Element): boolean => matches(el, "button, i") && /remove|clear/i.test(cluesOf(el));

/** The words in a control's box, without its label, its placeholder, its icons and its list. */
export function piecesOf(control: Element, face: Element = faceOf(control)): Piece[] {
  const lists = [...referenced(control, "aria-controls"), ...referenced(control, "aria-owns")];
  const pieces: Piece[] = [];
  let joins = false;
  const write = (text: string, chip: Element | null): void => {
    const last = pieces.at(-1);
    if (last && last.chip === chip && (joins || chip)) last.text += joins ? text : ` ${text}`;
    else pieces.push({ text, chip });
    joins = true;
  };
  const isAside = (el: Element, style: CSSStyleDeclaration): boolean =>
    (matches(el, besideTheValue) && !isDisplayOf(el, control)) ||
    (matches(el, "[role=option]") && !isDisplayOf(parent(el)!, control)) ||
    (el !== control && isRemover(el)) ||
    (style.position === "absolute" && clean(textContent(el)) === attr(control, "aria-label")) ||
    lists.includes(el) ||
    style.opacity === "0" ||
    hasIconFont(style) ||
    (style.position !== "static" && style.position !== "relative" && (!hasPlace(el) || box(el).top >= box(face).bottom - 2));
  const visit = (el: Element, outer: Element | null): void => {
    const style = getComputedStyle(el);
    if (style.display === "none" || ignoresChildren(el.localName) || isPlaceholder(el, control) || (el !== face && isAside(el, style)))
      return;
    const isChip =
      el !== face && !contains(el, control) && paints(style) && hasArea(box(el)) && hasWords(textContent(el) || slottedText(el));
    const chip = isChip ? el : outer;
    if (!isInline(style.display)) joins = false;
    if (style.visibility === "visible" && hasWords(generatedText(el, "::before"))) write(generatedText(el, "::before"), chip);
    eachChild(el, (child) => {
      if (isElement(child)) visit(child, chip);
      else if (nodeType(child) === 3 && style.visibility === "visible") write(textContent(child), chip);
    });
    if (!isInline(style.display)) joins = false;
  };
  visit(face, null);
  return pieces
    .map(({ text, chip }) => ({ text: clean(text).replace(/^[×✕✖▼▾,]\s*|\s*[×✕✖▼▾,]$/g, ""), chip }))
    .filter(({ text }) => hasWords(text));
}

// What a component shows through a slot is not its own text.
const slottedText = (el: Element): string =>
  outermost(el, (inner) => inner instanceof HTMLSlotElement)
    .flatMap((slot) => (slot as HTMLSlotElement).assignedNodes().map(textContent))
    .join("");

export const hasPointerCursor = (el: Element): boolean => getComputedStyle(el).cursor === "pointer";

/** The words by which a page tells what a control without text is for. */
export function cluesOf(el: Element): string {
  const own = (one: Element): string =>
    ["aria-label", "title", "class", "name", "part", "data-testid", "data-icon"].map((name) => attr(one, name) ?? "").join(" ");
  return [el, ...outermost(el, (inner) => matches(inner, "svg, i, [role=img]"))].map(own).join(" ");
}

/** The cross in a chip or in a control's box that takes the value away. */
export function removerIn(scope: Element, clue: RegExp): Element | undefined {
  const isIcon = (el: Element): boolean =>
    isRendered(el) && hasArea(box(el)) && box(el).width < 48 && !matches(el, "input") && !hasWords(drawnWords(el));
  const icons = outermost(scope, isIcon);
  const within = (icon: Element): Element[] => [icon, ...outermost(icon, (inner) => clue.test(cluesOf(inner)))];
  return icons.findLast((icon) => /[×✕✖]/.test(textContent(icon)) || within(icon).some((el) => clue.test(cluesOf(el))));
}

const drawnWords = (el: Element): string =>
  closest(el, (up) => matches(up, "button, svg, i")) && box(el).width < 32 ? "" : textContent(el) || slottedText(el);
