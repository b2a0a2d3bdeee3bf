// The layer that a control opens over the page: a list, a calendar.
import { attr, box, closest, contains, elementAt, focused, matches, parent, referenced, select, textContent } from "../dom/dom.ts";
import { isDisabled } from "../aria/states.ts";
import { clean } from "../dom/text.ts";
import { elementOf, idOf, recall } from "../targets/registry.ts";
import { hasArea, isVisible } from "../dom/visibility.ts";
import { faceOf, hasPointerCursor, outermost, surfaceOf } from "./face.ts";

const floats = (el: Element): boolean => /absolute|fixed/.test(getComputedStyle(el).position);

/** The positioned element that something is drawn in, apart from a control. */
export function layerOf(el: Element | null, control: Element): Element | null {
  const isLayer = (up: Element): boolean => floats(up) && box(up).height > 24 && box(up).width > 24;
  let layer: Element | null = null;
  // The rows of a virtual list are positioned too, so it is the outermost that counts, short of one that covers the page.
  for (let up = el; up && !contains(up, control); up = parent(up)) {
    if (isLayer(up) && !(layer && box(up).width >= innerWidth - 20 && box(up).height >= innerHeight - 20)) layer = up;
  }
  return layer;
}

function layersBeside(control: Element): Element[] {
  const { left, right, top, bottom } = box(faceOf(control));
  const points = [bottom + 24, bottom + 12, top - 24, (top + bottom) / 2].flatMap((y) =>
    [left + 16, (left + right) / 2, right - 16].map((x) => [x, y] as const),
  );
  const hits = [...points.map(([x, y]) => elementAt(x, y)), focused()];
  return [...new Set(hits.flatMap((hit) => layerOf(hit, control) ?? []))].filter(
    // One that fades in is transparent in its first frame.
    (layer) => (isVisible(layer) || layer.getAnimations().length > 0) && !matches(layer, "[role=alert], [role=tooltip], label"),
  );
}

const earlier = new WeakMap<Element, Element[]>();

/** Remembers the layers that are beside a control before it is used, which are not its own. */
export function noteLayers(control: Element): void {
  earlier.set(control, attr(control, "aria-expanded") === "true" ? [] : layersBeside(control));
}

/** The elements that a control, or a part of it, points at. */
export function controlledBy(control: Element): Element[] {
  const owners = [control, ...select(control, "[aria-controls], [aria-owns]"), faceOf(control)];
  return [...new Set(owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")]))];
}

const hasContent = (layer: Element): boolean => layer.childElementCount > 0 || layer.shadowRoot !== null;

/** The layer that a control has open. */
export function popupOf(control: Element): Element | undefined {
  // What it points at may be a copy for screen readers, inside the layer.
  const declared = controlledBy(control)
    .flatMap((list) => (hasArea(box(list)) && floats(list) ? list : (layerOf(list, control) ?? [])))
    .find(isVisible);
  const before = earlier.get(control);
  return declared ?? (before && layersBeside(control).find((layer) => !before.includes(layer) && hasContent(layer)));
}

export const isButton = (el: Element): boolean =>
  (matches(el, "button, a, [role=button]") || (hasPointerCursor(el) && box(el).width < 80)) && isVisible(el) && !isDisabled(el);

/** The number of the button with which a popup takes a choice, or 0. An option of such a name is none. */
export function confirmIn(layer: Element, options: Element[] = []): number {
  const confirms = (el: Element): boolean => /^(ok|apply|done|confirm|select)$/i.test(clean(textContent(el)));
  const button = outermost(layer, (el) => options.includes(el) || isButton(el)).find((el) => !options.includes(el) && confirms(el));
  return button ? idOf(button) : 0;
}

export interface Popup {
  /** Something of it still shows. */
  shows: boolean;
  /** The control says that it is open, or says nothing. What shows otherwise is fading. */
  open: boolean;
  /** Escape would go to the popup and not to a dialog around the control. */
  escapes: boolean;
  /** What to click to open or close it. */
  opener: number;
}

export function describePopup(control: Element, shows: boolean): Popup {
  const face = faceOf(control);
  const hitIn = (el: Element): Element | null => elementAt((box(el).left + box(el).right) / 2, (box(el).top + box(el).bottom) / 2);
  const hit = hitIn(face);
  const isBehindBackdrop = hit !== null && !contains(face, hit) && (hit === document.documentElement || layerOf(hit, control) !== null);
  const inDialog = closest(
    control,
    (up) =>
      matches(up, "dialog, [role=dialog], [role=alertdialog], [role=gridcell], [popover]") || getComputedStyle(up).position === "fixed",
  );
  const isUnderFace = hitIn(control) !== null && !contains(control, hitIn(control)) && contains(face, hitIn(control));
  const opener =
    surfaceOf(control) !== control
      ? surfaceOf(control)
      : isUnderFace || box(control).width < 3 || getComputedStyle(control).opacity === "0"
        ? face
        : control;
  return { shows, open: shows && attr(control, "aria-expanded") !== "false", escapes: !inDialog || isBehindBackdrop, opener: idOf(opener) };
}

/** The state of the calendar or other large layer that a field has opened. */
export function popup({ id }: { id: number }): Popup {
  const control = recall(id);
  if (!control?.isConnected) return { shows: false, open: false, escapes: false, opener: 0 };
  const layer = popupOf(elementOf(id));
  return describePopup(control, layer !== undefined && box(layer).height > 60);
}
