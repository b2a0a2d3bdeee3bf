// Questions about the elements that a target matches. None changes the page.
import { brief, briefs, maxName } from "../snapshot/describe.ts";
import { attr, box, contains, isFrame } from "../dom/dom.ts";
import { editorOf, inputOf } from "../input/editors.ts";
import { isSecretAttribute, markup } from "./html.ts";
import { notActionable, type Point } from "../input/points.ts";
import { type Brief, Problem } from "../problem.ts";
import { all, byText, first, leadsIntoFrames, only, type Target } from "../targets/query.ts";
import { idOf } from "../targets/registry.ts";
import { undrawnIn } from "../snapshot/rows.ts";
import { shadowRootsIn } from "../dom/shadows.ts";
import { revealWhole } from "../input/reveal.ts";
import { hasSecretContent, isSecret, masked } from "../secrets/secrets.ts";
import { checkedState, controlFor, isCheckable, isDisabled, isInert, isTextField } from "../aria/states.ts";
import { chosenLabels, clean, cut, renderedText } from "../dom/text.ts";
import { hasPlace, isRendered, isVisible, modal, paintedBox } from "../dom/visibility.ts";
import { controlsAt } from "../widgets/control.ts";
import { shownValue, valueHolder } from "../widgets/value.ts";
import { selectDeep } from "../targets/css.ts";
import { page } from "../dom/overflow.ts";

export interface Span {
  offset: number;
  /** 0 for no bound. */
  limit: number;
}

export interface Excerpt {
  text: string;
  /** The offset of what follows, or 0 at the end. */
  next: number;
  count: number;
}

export function excerpt(text: string, { offset, limit }: Span, count: number): Excerpt {
  if (/[\udc00-\udfff]/.test(text[offset] ?? "")) offset++;
  let end = limit ? offset + limit : text.length;
  if (/[\ud800-\udbff]/.test(text[end - 1] ?? "")) end += limit > 1 ? -1 : 1;
  return { text: text.slice(offset, end), next: end < text.length ? end : 0, count };
}

/** The element that a read of the whole page or of a target is about. A frame stands for its document. */
export function subject(target: Target, whole: Element): { el: Element; count: number } {
  if (!target.steps.length) return { el: whole, count: 1 };
  const found = first(target);
  if (isFrame(found.el)) throw leadsIntoFrames(target.steps.length, [found.el]);
  return found;
}

export function textOf(el: Element, limit: number, reveal = false): string {
  if (!isTextField(el)) return el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type) ? el.value : renderedText(el, { limit, reveal });
  return el.value && !reveal && isSecret(el) ? masked : el.value;
}

/** Says how much of the virtual lists in an element is missing from its text. */
export const undrawnRows = (el: Element): string => undrawnIn(el, shadowRootsIn(el === document.body ? document : el));

export function text(request: Target & Span): Excerpt & { hidden: boolean; undrawn: string } {
  const { el, count } = subject(request, document.body ?? document.documentElement);
  const hidden = !isRendered(el);
  return { ...excerpt(hidden ? "" : textOf(el, request.limit ? request.offset + request.limit : Infinity), request, count), hidden, undrawn: undrawnRows(el) };
}

export function html(request: Target): Excerpt {
  const { el, count } = subject(request, document.documentElement);
  return { text: markup(el, false), next: 0, count };
}

export function find(request: Target & Span): { count: number; matches: Brief[] } {
  const found = all(request);
  const listed = found.slice(request.offset, request.limit ? request.offset + request.limit : undefined);
  const described = listed.length > 1 ? briefs(listed) : listed.map(brief);
  const matches = listed.map((el, i) => ({ ...described[i]!, text: cut(clean(textOf(el, 2 * maxName)), maxName), hidden: !isVisible(el) }));
  return { count: found.length, matches };
}

export const count = (target: Target): number => all(target).length;

export const countUnblocked = (target: Target): number => all(target).filter((el) => !modal() || contains(modal()!, el)).length;

/** The number of the one element that the target means. */
export const pin = (target: Target): { id: number } => ({ id: idOf(only(target)) });

export interface Facts {
  count: number;
  /** How many of the matches are visible, counted up to two. */
  visible: number;
  enabled?: boolean;
  checked?: string;
  value?: string;
  /** What a native list shows, where that is no value of it. */
  label?: string;
  text?: string;
  secret?: boolean;
  /** The number of a code editor, whose value is not in the document. */
  editor?: number;
  element?: Brief;
}

function labelOnly(list: Element): string | undefined {
  if (!(list instanceof HTMLSelectElement)) return undefined;
  const label = chosenLabels(list).join(",");
  return [...list.options].some((option) => option.value === label) ? undefined : label;
}

/** What assertions and single-value reads ask about. `want` names the facts that cost something. */
export function facts(request: Target & { want?: "value" | "text" | "state"; preferVisible?: boolean }): Facts {
  const found = request.want === "value" ? controlsAt(request) : all(request);
  const shown: Element[] = [];
  for (const match of found) if (isVisible(match) && shown.push(match) === 2) break;
  const el = (request.preferVisible ? shown[0] : undefined) ?? found[0];
  const result: Facts = { count: found.length, visible: shown.length };
  if (!el || !request.want) return result;
  result.element = brief(el);
  if (request.want === "state") {
    const checkable = controlFor(el, isCheckable);
    const visible = shown[0] === el ? result.visible : 0;
    return { ...result, visible, enabled: !isDisabled(el) && !isInert(el), checked: checkable ? checkedState(checkable) : undefined };
  }
  const editor = request.want === "value" ? editorOf(el) : null;
  if (editor) return { ...result, editor: idOf(editor), secret: isSecret(inputOf(editor)) };
  const field = request.want === "value" ? valueHolder(el) : el;
  if (!field) throw notActionable(el, "wrong-kind", "it has no value; use text");
  result.secret = request.want === "value" || isTextField(el) ? isSecret(field) : hasSecretContent(el);
  if (request.want === "value") return { ...result, value: shownValue(field), label: result.secret ? undefined : labelOnly(field) };
  // The text of an element without a box of its own, such as an empty status line, can still be checked.
  return { ...result, text: shown[0] === el || (isRendered(el) && !clean(textOf(el, 1))) ? clean(textOf(el, Infinity, result.secret)) : undefined };
}

export function attribute(request: Target & { name: string; reveal?: boolean }): { value: string | null; count: number } {
  const { el, count: matched } = first(request);
  const value = attr(el, request.name);
  return { value: value && !request.reveal && isSecretAttribute(el, request.name.toLowerCase()) ? masked : value, count: matched };
}

/** The computed values of some properties, in their order. */
export function style(request: Target & { properties: string[] }): string[] {
  const unknown = request.properties.find((name) => !CSS.supports(name, "initial"));
  if (unknown !== undefined) throw new Problem({ kind: "no-property", note: unknown });
  const computed = getComputedStyle(first(request).el);
  return request.properties.map((name) => computed.getPropertyValue(name).trim());
}

/** The corners of an element in its viewport. With `reveal` it is scrolled into view first. */
export function corners(request: Target & { reveal?: boolean }): { id: number; points: Point[]; count: number } {
  const { el, count: matched } = request.reveal ? { el: only(request), count: 1 } : first(request);
  if (!(request.reveal ? hasPlace(el) : isRendered(el))) throw notActionable(el, "hidden");
  if (request.reveal) revealWhole(el);
  const { left, top, right, bottom } = paintedBox(el) ?? box(el);
  return { id: idOf(el), points: [[left, top], [right, top], [right, bottom], [left, bottom]], count: matched };
}

/** Whether the text is visible in the page, or in one of the target's matches. */
export function showsText(request: Target & { text: string }): { shows: boolean; count: number } {
  const scopes = request.steps.length ? all(request) : [document];
  const frame = request.steps.length ? (scopes as Element[]).find(isFrame) : undefined;
  if (frame) throw leadsIntoFrames(request.steps.length, [frame]);
  return { shows: scopes.some((scope) => byText(scope, clean(request.text), false).some(isVisible)), count: scopes.length };
}

export const frames = (): Brief[] => selectDeep(document, "iframe, frame").filter(isVisible).slice(0, 20).map(brief);

export function metrics(): { scrollX: number; scrollY: number; width: number; height: number; pageWidth: number; pageHeight: number } {
  const root = page();
  return { scrollX, scrollY, width: innerWidth, height: innerHeight, pageWidth: root.scrollWidth, pageHeight: root.scrollHeight };
}
