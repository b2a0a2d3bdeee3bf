// Values that are entered in parts: a date in segments, a code in one box for each character.
import { attr, box, closest, contains, eachChild, isEditable, isElement, matches, nodeType, parent, select, textContent } from "../dom/dom.ts";
import { nameOf } from "../aria/names.ts";
import { elementOf, idOf, recall } from "../targets/registry.ts";
import { isControl, roleOf } from "../aria/roles.ts";
import { isTextField } from "../aria/states.ts";
import { clean } from "../dom/text.ts";
import { hasPlace } from "../dom/visibility.ts";
import { outermost, wrappers } from "./face.ts";

/** A part of a date or a time that is no text field, and takes digits as keys. */
export const isSegment = (el: Element): boolean => roleOf(el) === "spinbutton" && !isTextField(el);

const isPart = (el: Element): boolean =>
  (isSegment(el) || (isTextField(el) && attr(el, "aria-hidden") !== "true")) && hasPlace(el) && box(el).width > 2;

/** The small fields that stand in one line in a group, or none if the element is no such group. */
export function partsOf(group: Element): Element[] {
  if (
    isControl(group) ||
    (isEditable(group) && !group.querySelector("[role=spinbutton]")) ||
    matches(group, "body, form, tr, [role=row]") ||
    box(group).height > 200
  )
    return [];
  const parts = outermost(group, isPart);
  const areas = parts.map(box);
  const isBeside = (a: DOMRect, b: DOMRect): boolean =>
    Math.abs(a.bottom - b.bottom) < 12 && Math.max(a.left, b.left) - Math.min(a.right, b.right) < 80;
  return parts.length > 1 && areas.every((area, i) => area.width < 120 && (i === 0 || isBeside(area, areas[i - 1]!))) ? parts : [];
}

const takesOne = (el: Element): boolean => el instanceof HTMLInputElement && el.maxLength === 1;

// Boxes that spread a pasted code set no length. Their names tell them from a row of small numbers.
const isCodeBox = (el: Element): boolean =>
  takesOne(el) ||
  (el instanceof HTMLInputElement && box(el).width < 1.5 * box(el).height && /digit|char|pin|code|otp/i.test(namesAround(el)));

const namesAround = (el: Element): string =>
  [
    nameOf(el),
    ...["autocomplete", "class", "name", "id"].map((name) => attr(el, name)),
    ...wrappers(el, 4).map((up) => /\botp\b/i.exec(attr(up, "class") ?? "")),
  ].join(" ");

/** The group of a code's boxes, if the field is the first of them. */
export function codeGroupOf(field: Element): Element | undefined {
  if (!isCodeBox(field)) return undefined;
  const groups = wrappers(field, 4).map((group) => ({ group, parts: partsOf(group) }));
  const whole = groups
    .filter(({ parts }) => parts.length > 2 && parts.every(isCodeBox))
    .toSorted((a, b) => b.parts.length - a.parts.length)[0];
  return whole?.parts[0] === field ? whole.group : undefined;
}

/** The group of a date or a time in small fields, if the field is the first of them. Their label often names only that. */
export function wholeOf(field: Element): Element | undefined {
  const isSmall = (el: Element): boolean =>
    el instanceof HTMLInputElement && (attr(el, "role") === "spinbutton" || (el.maxLength > 1 && el.maxLength < 5));
  return isSmall(field) ? wrappers(field, 2).find((group) => partsOf(group)[0] === field && partsOf(group).every(isSmall)) : undefined;
}

/** The group of which these are all the parts. */
export const groupOf = (all: Element[]): Element | undefined =>
  wrappers(all[0]!, 4).find((group) => partsOf(group).length === all.length && partsOf(group).every((part, i) => part === all[i]));

const partText = (part: Element): string => (isTextField(part) ? part.value : clean(textContent(part)));
const isBlank = (part: Element): boolean =>
  isTextField(part) ? !part.value : attr(part, "aria-valuenow") === null && !/\d/.test(partText(part));

export const segmentValue = (segment: Element): string => (isBlank(segment) ? "" : partText(segment));

/** What the parts show together, with the marks that are drawn between them. */
export function joined(group: Element, parts: Element[]): string {
  // AM or PM may stand there before a time is given.
  if (parts.every((part) => isBlank(part) || unitOf(part) === "period")) return "";
  if (parts.every(isCodeBox)) return parts.map(partText).join("");
  let [text, between] = ["", ""];
  const visit = (node: Node): void => {
    if (isElement(node) && parts.includes(node)) {
      text += (text ? between.replace(/\s+/g, " ") || " " : "") + partText(node);
      between = "";
    } else if (isElement(node) && !matches(node, "label, legend") && (hasPlace(node) || parts.some((part) => contains(node, part))))
      eachChild(node, visit);
    else if (nodeType(node) === 3) between += textContent(node);
  };
  eachChild(group, visit);
  return clean(text);
}

function unitOf(part: Element): string {
  const words =
    `${attr(part, "aria-label") ?? nameOf(part)}`.split(",")[0] +
    ` ${["data-type", "data-segment", "name", "placeholder"].map((name) => attr(part, name) ?? "").join(" ")}`;
  if (/period|meridiem|am\W?pm/i.test(words) || /^([ap]\.? ?m\.?|aa)$/i.test(partText(part))) return "period";
  const named = /year|month|day|hour|minute|second/i.exec(words)?.[0].toLowerCase();
  if (named) return named;
  const most = Number(attr(part, "aria-valuemax") ?? attr(part, "max"));
  return most === 23 ? "hour" : most > 999 ? "year" : most >= 28 && most <= 31 ? "day" : most === 12 ? "month" : "";
}

export interface Part {
  id: number;
  /** year, month, day, hour, minute, second, period, or "" when that is not known. */
  unit: string;
  text: string;
  /** The number that it stands for, where it shows a name. */
  number: string;
  blank: boolean;
}

/** The parts of a group, or a segment by itself. */
export function parts({ id }: { id: number }): { parts: Part[]; value: string; code: boolean; gone?: boolean } {
  if (!recall(id)?.isConnected) return { parts: [], value: "", code: false, gone: true };
  const group = elementOf(id);
  const all = isSegment(group) ? [group] : partsOf(group);
  const described = all.map((part) => ({
    id: idOf(part),
    unit: unitOf(part),
    text: partText(part),
    number: attr(part, "aria-valuenow") ?? "",
    blank: isBlank(part),
  }));
  const value = isSegment(group) ? segmentValue(group) : joined(group, all);
  return { parts: described, value, code: all.length > 2 && all.every(isCodeBox) };
}

/** The values of the other thumbs on a slider's track. */
function otherThumbs(thumb: Element): number[] {
  const track = closest(parent(thumb), (up) => Math.max(box(up).width, box(up).height) > 60);
  const others = track && Math.min(box(track).width, box(track).height) < 60 ? select(track, "[role=slider][aria-valuenow]") : [];
  return others.filter((other) => other !== thumb).map((other) => Number(attr(other, "aria-valuenow")));
}

/** Where a slider stands. */
export function slider({ id }: { id: number }): { now: number; min: number; max: number; vertical: boolean; others: number[] } {
  const el = elementOf(id);
  const own: Record<string, string> = el instanceof HTMLInputElement ? { now: el.value, min: el.min, max: el.max } : {};
  const number = (name: string, otherwise: number): number => Number(own[name] || (attr(el, `aria-value${name}`) ?? otherwise));
  const vertical = attr(el, "aria-orientation") === "vertical";
  return { now: number("now", 0), min: number("min", 0), max: number("max", 100), vertical, others: otherThumbs(el) };
}
