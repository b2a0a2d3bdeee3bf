// Which parts of a page a person can use right now, where its markup says otherwise or nothing.
import { box, closest, contains, elementAt, focused, matches, parent, select } from "./dom.ts";
import { perPass } from "./memo.ts";
import { hasArea, isExposed, isVisible, modal, overlap, viewport } from "./visibility.ts";
import { realControls } from "../aria/roles.ts";

export const liveRegions = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output";

const controlsIn = perPass((doc: Document): Element[] => select(doc, realControls));

/** Dialog libraries hide each child of the body by itself. */
const isAllHidden = perPass(
  (doc: Document): boolean => select(doc, `[aria-hidden=true] :is(${realControls})`).length > controlsIn(doc).length * 0.9,
);

/** What a press in the middle of the element would reach. */
function hitAt(el: Element): Element | null {
  const area = overlap(box(el), viewport());
  return hasArea(area) ? elementAt((area.left + area.right) / 2, (area.top + area.bottom) / 2) : null;
}

export const isOnTop = (el: Element): boolean => contains(el, hitAt(el));

function shareOfScreen(el: Element): number {
  const area = overlap(box(el), viewport());
  return hasArea(area) ? ((area.right - area.left) * (area.bottom - area.top)) / (innerWidth * innerHeight) : 0;
}

/** Whether an element with aria-hidden is plainly in use: it is most of the page or has the focus, and its controls take presses. */
export function isInUse(hidden: Element): boolean {
  const controls = select(hidden, realControls);
  if (!controls.length) return false;
  const isMost = controls.length * 2 > controlsIn(document).length || isAllHidden(document) || shareOfScreen(hidden) > 0.5;
  const matters = isMost || contains(hidden, focused());
  return matters && controls.some(isOnTop);
}

/** A layer over the whole screen that takes the presses at its edges. */
function backdrop(): Element | null {
  const [width, height] = [document.documentElement.clientWidth, innerHeight];
  const acrossAt = (y: number): Element | null => {
    const layer = elementAt(2, y);
    if (!layer || layer === document.body || !/^(fixed|absolute)$/.test(getComputedStyle(layer).position) || shareOfScreen(layer) < 0.9)
      return null;
    return elementAt(width - 2, y) === layer && elementAt(width / 2, 2) === layer ? layer : null;
  };
  // A dialog's wrapper may be as wide as the screen.
  return acrossAt(height / 2) ?? acrossAt(2);
}

/** A dialog without the role: what lies on a backdrop that covers most of the controls on screen. */
function onBackdrop(): Element[] {
  const layer = backdrop();
  if (!layer) return [];
  const hits = controlsIn(document)
    .map((el) => ({ el, hit: hitAt(el) }))
    .filter(({ hit }) => hit);
  const usable = hits.filter(({ el, hit }) => contains(el, hit)).map(({ el }) => el);
  const covered = hits.filter(({ el, hit }) => hit === layer && !contains(layer, el)).map(({ el }) => el);
  if (covered.length <= usable.filter((el) => !contains(layer, el)).length) return [];
  const blocked = new Set<Element>();
  for (const el of covered) closest(el, (up) => blocked.has(up) || !blocked.add(up));
  return [...new Set(usable.map((el) => closest(el, (up) => blocked.has(parent(up)!)) ?? el))];
}

/** The dialog that blocks the page, followed by what floats above it. It is empty when nothing blocks the page. */
export function modalParts(): Element[] {
  const dialog = modal();
  if (dialog && matches(dialog, ":modal")) return [dialog];
  const parts = dialog ? [dialog] : onBackdrop();
  if (!parts.length) return parts;
  // The menus and messages of a dialog that is modal by convention often live outside it.
  const isApart = (el: Element): boolean => !parts.some((part) => contains(part, el) || contains(el, part));
  for (const el of select(document, `${liveRegions},[role=listbox],[role=menu]`)) {
    if (isApart(el) && isExposed(el) && isVisible(el) && isOnTop(el)) parts.push(el);
  }
  return parts;
}
