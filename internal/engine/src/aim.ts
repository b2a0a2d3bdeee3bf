// Gets an element ready for the pointer: checks it, finds where to press, and arms the guard.
import { box, closest, contains, elementAt, isConnected, isFrame, nextFrame, parent, select } from "./dom.ts";
import { accepted, arm, type Arming, pointerArrived, reportAfter } from "./guard.ts";
import { labelsOf } from "./labels.ts";
import { drawEarly, isAnimated, isMoving } from "./motion.ts";
import { areasOf, covered, findPoints, nestedControl, notActionable, type Point } from "./points.ts";
import { Problem } from "./problem.ts";
import { only, type Target } from "./query.ts";
import { idOf, recall } from "./registry.ts";
import { isControl, roleOf } from "./roles.ts";
import { checkedState, controlFor, isDisabled, isInert, labelled } from "./states.ts";
import { hasArea, hasPlace, isTransparent, isVisible, modal, overlap, viewport } from "./visibility.ts";

export interface AimRequest extends Target, Arming {
  /** The pointer only has to get there, so a disabled element will do. */
  hover?: boolean;
  /** One press will be sent, and nothing after it. */
  single?: boolean;
  /** The state that a checkbox should end in. */
  check?: boolean;
}

export interface Aim {
  id: number;
  points: Point[];
  /** The pointer must arrive and the element be tested again before the press is sent. */
  careful: boolean;
  /** The checkbox is as wanted already. */
  done?: boolean;
}

const isStyledInput = (el: Element): boolean => el instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(el.type);

const picturesOf = (area: HTMLAreaElement): Element[] => select(document, "img[usemap]").filter((img) => areasOf(img).includes(area));

/** The element, the labels of an input that pages restyle, or the picture of a map's area: all that a press may go to. */
const surfaces = (el: Element): Element[] => (isStyledInput(el) ? [el, ...labelsOf(el)] : el instanceof HTMLAreaElement ? picturesOf(el) : [el]);
const isOperable = (el: Element): boolean => surfaces(el).some(isVisible);

export function requireEnabled(el: Element): void {
  if (isDisabled(el)) throw notActionable(el, "disabled");
  if (isInert(el)) {
    const blocker = modal();
    throw blocker ? covered(el, blocker) : notActionable(el, "disabled", "it is inert");
  }
}

function toCheckable(found: Element, wanted: boolean): Element {
  const el = controlFor(found, (candidate) => checkedState(candidate) !== undefined);
  if (!el) throw notActionable(found, "wrong-kind", "it is not a checkbox, radio button or switch");
  if (!wanted && checkedState(el) === "true" && roleOf(el).endsWith("radio")) {
    throw notActionable(el, "wrong-kind", "a radio button is cleared by checking another");
  }
  return el;
}

export function aim(request: AimRequest): Aim | Promise<Aim> {
  // Among iframes the pointer goes ahead, and that waits for the very drawing that this would use up.
  if (request.single && window === top && !window.length) drawEarly();
  let el = only(request, isOperable);
  if (request.check !== undefined) {
    el = toCheckable(el, request.check);
    if (checkedState(el) === String(request.check) && surfaces(el).some(hasPlace)) return { id: idOf(el), points: [], careful: false, done: true };
  }
  const placed = surfaces(el).filter(hasPlace);
  if (!placed.length) throw notActionable(el, "hidden", el instanceof HTMLOptionElement ? "use select on its list" : undefined);
  if (!request.hover) requireEnabled(el);
  if (!isAnimated(placed[0]!)) return locate(el, placed, request);
  return isMoving(placed[0]!).then((moving) => {
    if (moving) throw notActionable(el, "moving");
    return locate(el, placed, request);
  });
}

// The icon or caption of a button often lets presses through to the button.
function receiverOf(surface: Element): Element {
  if (isControl(surface) || getComputedStyle(surface).pointerEvents !== "none") return surface;
  return closest(parent(surface), (up) => isControl(up) || up instanceof HTMLLabelElement) ?? surface;
}

function locate(el: Element, placed: Element[], request: AimRequest): Aim {
  const most = window === top ? 1 : 9;
  const receivers = el instanceof HTMLAreaElement ? [el] : placed.map(receiverOf);
  const strictly = (hit: Element): boolean =>
    receivers.some((receiver) => contains(receiver, hit) && (request.hover || !nestedControl(receiver, hit))) || (labelled(hit) === el && el !== hit && !request.hover);
  let cover: Element | undefined;
  for (const surface of placed) {
    let accepts = strictly;
    // Firefox's hit test gives the picture, where its events give the area.
    let found = el instanceof HTMLAreaElement ? findPoints(surface, (hit) => hit === el || hit === surface, most, el) : findPoints(surface, accepts, most);
    // A wrapper that one control fills has no point of its own, and means that control.
    const filler = !found.points.length && found.cover && request.check === undefined && contains(surface, found.cover) ? soleControl(surface, found.cover) : null;
    if (filler) {
      requireEnabled(filler);
      accepts = (hit): boolean => contains(filler, hit);
      found = findPoints(filler, accepts, most);
    }
    if (found.points.length) {
      arm(el, "press", accepts, request);
      if (request.single) reportAfter("click", () => ({ id: idOf(el), checked: checkedState(el) }));
      return { id: idOf(el), points: found.points, careful: isTransparent(surface) || showsFrame() };
    }
    cover ??= found.cover;
  }
  if (getComputedStyle(receivers[0]!).pointerEvents === "none" && !modal()) throw notActionable(el, "disabled", "it has pointer-events: none");
  if (cover && (!contains(cover, el) || isAboveContent(cover) || modal())) throw covered(el, cover);
  throw notActionable(el, "hidden", "no part of it can be scrolled into view");
}

// An ancestor is on top of its own content only through a pseudo-element, as with a "loading" veil.
const isAboveContent = (ancestor: Element): boolean => ["::before", "::after"].some((which) => /absolute|fixed/.test(getComputedStyle(ancestor, which).position));

function soleControl(wrapper: Element, hit: Element): Element | null {
  const inner = nestedControl(wrapper, hit);
  const others = select(wrapper, "a[href], button, input, select, textarea, [role]").filter((other) => isControl(other) && !(inner && contains(inner, other)) && isVisible(other));
  return inner && !isFrame(inner) && !others.length ? inner : null;
}

// A press that strays into a frame is beyond this document's guard.
const showsFrame = (): boolean => window.length > 0 && select(document, "iframe, frame").some((frame) => hasArea(overlap(box(frame), viewport())));

/** Tests the target again, now that the pointer is on it and the page has reacted. */
export async function arrived({ id, point, hover }: { id: number; point: Point; hover?: boolean }): Promise<void> {
  const el = recall(id);
  // What was hovered may be swapped for something else because of it.
  if (hover && pointerArrived() && !(el && isConnected(el))) return;
  if (!el || !isConnected(el)) throw new Problem({ kind: "stale", reason: "detached" });
  const hit = elementAt(...point);
  if (!pointerArrived()) throw notActionable(el, "moving", "the pointer did not reach it");
  if (hover) return;
  if (!accepted(hit)) throw hit ? covered(el, hit) : notActionable(el, "hidden");
  requireEnabled(el);
  if (surfaces(el).filter(hasPlace).every(isTransparent)) {
    await nextFrame();
    if (!isOperable(el)) throw notActionable(el, "hidden", "it is fully transparent");
  }
}
