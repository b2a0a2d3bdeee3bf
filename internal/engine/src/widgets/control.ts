// Finds the control that a target means. The target may be its label, its box, its host element or its hidden input.
import { attr, box, childCount, closest, contains, matches, eachChild, isElement, nodeType, parent, rootOf, textContent, within } from "../dom/dom.ts";
import { labelsOf } from "../aria/labels.ts";
import { labelTexts } from "../aria/names.ts";
import { all, allEndingIn, only, type Target, withoutMarks } from "../targets/query.ts";
import { fieldOfHiddenList, isControl, isEditingHost, roleOf } from "../aria/roles.ts";
import { controlFor, isCheckable, isTextField } from "../aria/states.ts";
import { clean } from "../dom/text.ts";
import { hasPlace, isVisible } from "../dom/visibility.ts";
import { faceOf, fieldsIn, outermost, hasPointerCursor, surfaceOf, wrappers } from "./face.ts";
import { groupOf, isSegment, partsOf } from "./parts.ts";

type Test = (el: Element) => boolean;

export const isRadio = (el: Element): el is HTMLInputElement => el instanceof HTMLInputElement && el.type === "radio";
export const takesText = (el: Element): boolean => isTextField(el) || isEditingHost(el);

/** Whether the element says that it offers a choice. */
export const isChooser = (el: Element): boolean =>
  (/^(combobox|listbox|radiogroup)$/.test(roleOf(el)) && !(el instanceof HTMLInputElement && el.list)) ||
  isRadio(el) ||
  /^(listbox|menu|tree|true)$/.test(attr(el, "aria-haspopup") ?? "") ||
  matches(el, fieldOfHiddenList) ||
  matches(el, "fieldset:has(input[type=radio]), input[aria-autocomplete=list], [role=group]:has(> [aria-pressed], > [role=radio])");

/** Whether the element looks as if it opened a list, though it has no role for that. */
export function mayOpenList(el: Element): boolean {
  if (matches(el, "[aria-expanded][aria-controls], [aria-haspopup], button:has(~ input[type=hidden]):has(~ ul > li)")) return true;
  if (el instanceof HTMLInputElement) return el.type === "text" && (el.readOnly || el.autocomplete === "off");
  return !isControl(el) && hasPointerCursor(el) && matches(el, "[tabindex], :has([tabindex], input)");
}

/** Whether fill can set the element. */
export const isFillable = (el: Element): boolean =>
  (takesText(el) && attr(el, "aria-hidden") !== "true") ||
  roleOf(el) === "slider" ||
  isSegment(el) ||
  (isGroup(el) && partsOf(el).length > 0);

const isGroup = (el: Element): boolean => matches(el, "fieldset, [role=group]");
const shows = (el: Element): boolean =>
  isVisible(surfaceOf(el)) || (isCheckable(el) && [el, ...labelsOf(el)].some(hasPlace));

/** A field that only carries a widget's value to its form. */
export const isCarrier = (el: Element): boolean =>
  (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) &&
  /^(hidden|text|textarea)$/.test(el.type) &&
  (roleOf(el) !== "combobox" || el.type === "textarea") &&
  (el.type === "hidden" || attr(el, "aria-hidden") === "true" || (el.tabIndex < 0 && !hasPlace(el)));

function soleIn(wrapper: Element, fits: Test): Element | null {
  const found = outermost(wrapper, (el) => fits(el) && !isCarrier(el) && shows(el));
  const openers = found.length > 1 ? found.filter((el) => roleOf(el) !== "listbox") : found;
  // A list's field and the button beside it are one control.
  const fields = openers.length > 1 ? openers.filter((el) => roleOf(el) !== "button") : openers;
  return fields.length === 1 ? fields[0]! : null;
}

/** The control that a wrapper is the box or the host of. One that holds much else is not: that would be a guess. */
function wrappedBy(wrapper: Element, fits: Test): Element | null {
  const inner = soleIn(wrapper, fits);
  if (inner) return isChooser(inner) || box(wrapper).height <= Math.max(box(faceOf(inner)).height, 40) + 80 ? inner : null;
  return fits === isFillable && partsOf(wrapper).length ? wrapper : null;
}

// A label that is tied to nothing stands before its control, by itself or in a wrapper of its own.
const following = (label: Element): Element | null =>
  label.nextElementSibling ?? (childCount(parent(label)!) === 1 ? parent(label)!.nextElementSibling : null);

/** What a label names, where that is no form control of HTML. */
function namedBy(label: HTMLLabelElement): Element | null {
  return label.control ?? (label.htmlFor ? rootOf(label).getElementById(label.htmlFor) : null) ?? following(label);
}

/** The control of a kind that an element stands for. */
export function controlOf(found: Element, fits: Test): Element | null {
  if (isCarrier(found)) {
    const [up] = wrappers(found, 1);
    const drawn = up && (fits(up) ? up : wrappedBy(up, fits));
    // A plain field beside a hidden one is another field.
    if (drawn && (!isTextField(drawn) || isChooser(drawn))) return drawn;
  }
  const direct = controlFor(found, fits);
  if (direct) return isCarrier(direct) && direct !== found ? controlOf(direct, fits) : direct;
  const label = within(found, "label");
  const named = label instanceof HTMLLabelElement ? namedBy(label) : null;
  if (named && named !== found && !within(named, "label")) return controlOf(named, fits);
  if (isControl(found) && roleOf(found) !== "combobox")
    return comboboxOf(found) !== found && fits(comboboxOf(found)) ? comboboxOf(found) : null;
  const inner = wrappedBy(found, fits);
  if (inner) return inner;
  for (const up of wrappers(found, 4)) {
    const beside = fits(up) ? up : box(up).height < 300 ? soleIn(up, fits) : null;
    if (beside) return contains(faceOf(beside), found) || contains(surfaceOf(beside), found) ? beside : null;
  }
  return null;
}

/** In the older pattern of ARIA, the element around a list's field or button is the combobox, and says whether it is open. */
export function comboboxOf(list: Element): Element {
  const isPart = (isTextField(list) || roleOf(list) === "button") && attr(list, "aria-expanded") === null;
  const opens = (up: Element): boolean => roleOf(up) === "combobox" || matches(up, "[aria-haspopup=listbox][aria-expanded]");
  return (isPart ? wrappers(list, 3).find(opens) : undefined) ?? list;
}

/** Whether an element with no role for that holds the radio buttons of one name, and no other field. */
export function isRadioSet(el: Element): boolean {
  const fields = isControl(el) ? [] : fieldsIn(el);
  return fields.length > 1 && fields.every((field) => isRadio(field) && field.name !== "" && field.name === attr(fields[0]!, "name"));
}

export const isAnyControl = (el: Element): boolean => isFillable(el) || isChooser(el) || isCheckable(el);

/** A label's words, without those that are there for screen readers only. */
function seenWords(label: Element): string {
  let words = "";
  eachChild(label, (child) => {
    if (nodeType(child) === 3) words += textContent(child);
    else if (isElement(child) && (box(child).width > 2 || getComputedStyle(child).display === "contents")) words += seenWords(child);
  });
  return words;
}

/** What plain words are the caption of: they begin a small block, and all of its fields follow them in one piece. */
function headedBy(words: Element): Element[] {
  const isLone = childCount(parent(words)!) === 1;
  const [caption, next] = [isLone ? parent(words)! : words, following(words)];
  const isPlain = !within(words, "a, button, h1, h2, h3, th, td, li, [role=columnheader], [role=gridcell], [role=option]");
  if (!isPlain || !next || caption.previousElementSibling?.textContent.trim()) return [];
  const body = [next, next.nextElementSibling].find((el) => el && (isAnyControl(el) || fieldsIn(el).length));
  const fields = body ? fieldsIn(parent(caption)!) : [];
  return body && fields.every((field) => contains(body, field) && (isRadio(field) || !labelTexts(field).length)) ? [body] : [];
}

/** The labelled things that are no form controls of HTML or ARIA, such as a group of segments or a button that opens a list. */
function byCaption(target: Target): Element[] {
  const step = target.steps.at(-1);
  if (step?.kind !== "label" && step?.kind !== "field") return [];
  const named =
    step.kind === "field" ? allEndingIn(target, { ...step, kind: "label" }).filter((el) => mayOpenList(el) || controlOf(el, isAnyControl)) : [];
  const says = (label: Element): boolean =>
    textContent(label).includes(step.value.split(" ")[0]!) && withoutMarks(clean(seenWords(label))) === clean(step.value);
  const labels = named.length ? [] : allEndingIn(target, { kind: "css", value: "label, legend" }).filter((label) => says(label) && hasPlace(label));
  const captioned = labels.flatMap((label) => (label instanceof HTMLLabelElement ? namedBy(label) : parent(label)) ?? []);
  if (step.kind === "field" && !named.length && !labels.length) {
    const isCaption = (el: Element): boolean => withoutMarks(clean(textContent(el))) === clean(step.value);
    captioned.push(...allEndingIn(target, { ...step, kind: "text*" }).filter(isCaption).flatMap(headedBy));
  }
  return [
    ...named,
    ...captioned.filter((el) => isRadioSet(el) || (controlOf(el, isAnyControl) ?? controlOf(el, isFillable) ?? controlOf(el, mayOpenList))),
  ];
}

/** The matches of a target, with one for each control: a list has the label of the field that opens it, and so may a wrapper. */
export function controlsAt(target: Target): Element[] {
  const found = all(target);
  if (found.length < 2) return found.length ? found : byCaption(target);
  const { kind } = target.steps.at(-1)!;
  if (found.length > 12 || !/^(label|field|role)$/.test(kind)) return found;
  const group = kind !== "role" && found.every((el) => isSegment(el) || isTextField(el)) ? groupOf(found) : undefined;
  if (group) return [group];
  const isPartOf = (el: Element, other: Element): boolean =>
    (roleOf(el) === "listbox" && roleOf(other) !== "listbox" && isChooser(other) && shows(other)) ||
    (roleOf(el) === "button" && isTextField(other) && wrappers(other, 3).some((up) => contains(up, el))) ||
    (contains(el, other) &&
      (isChooser(other) || (isControl(other) && !isSegment(other))) &&
      (!isControl(el) || roleOf(el) === "combobox")) ||
    (roleOf(other) === "slider" &&
      isTextField(el) &&
      el.value === attr(other, "aria-valuenow") &&
      wrappers(el, 3).some((up) => contains(up, other))) ||
    (isSegment(el) && isGroup(other) && contains(other, el)) ||
    (isCarrier(el) && !isCarrier(other));
  return found.filter((el) => !found.some((other) => other !== el && isPartOf(el, other)));
}

/** The one element that an action on a control means. */
export const onlyControl = (target: Target): Element => only(target, shows, controlsAt);

/** The cell of a grid that an element is in, unless it holds a control of its own. */
export function cellOf(el: Element): Element | null {
  const cell = closest(el, (up) => isControl(up) || isCell(up));
  return cell && isCell(cell) ? cell : null;
}

/** A grid may be built around a plain table, whose cells then only take the focus. */
export const isCell = (el: Element): boolean => roleOf(el) === "gridcell" || (matches(el, "td[tabindex]") && !isControl(el));
