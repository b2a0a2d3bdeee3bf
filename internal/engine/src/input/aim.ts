// Gets an element ready for the pointer: checks it, finds where to press, and arms the guard.
import { attr, box, closest, contains, elementAt, isConnected, isFrame, nextFrame, nextTask, parent, select, within } from "../dom/dom.ts";
import { swipeStart } from "./drag.ts";
import { accepted, arm, type Arming, pointerArrived, reportAfter } from "./guard.ts";
import { labelsOf } from "../aria/labels.ts";
import { endPass } from "../dom/memo.ts";
import { drawEarly, isAnimated, isMoving } from "../dom/motion.ts";
import type { Direction } from "./panes.ts";
import { rangeOfWords } from "./passage.ts";
import { areasOf, covered, findPoints, mapPart, nestedControl, notActionable, type Part, partAt, type Point } from "./points.ts";
import { Problem } from "../problem.ts";
import { only, type Target } from "../targets/query.ts";
import { idOf, recall } from "../targets/registry.ts";
import { rowsAround } from "../targets/repeats.ts";
import { revealAnchored } from "./reveal.ts";
import { isControl, roleOf } from "../aria/roles.ts";
import { countRows, isPartlyDrawn } from "../snapshot/rows.ts";
import { checkedState, controlFor, isCheckable, isDisabled, isInert, labelled } from "../aria/states.ts";
import { hasPointerCursor, outermost, surfaceOf } from "../widgets/face.ts";
import { hasArea, hasPlace, isRendered, isScrollingPane, isTransparent, isVisible, modal, overlap, viewport } from "../dom/visibility.ts";

export interface AimRequest extends Target, Arming {
  /** The pointer only has to get there, so a disabled element will do. */
  hover?: boolean;
  /** One press will be sent, and nothing after it. */
  single?: boolean;
  /** The state that a checkbox should end in. */
  check?: boolean;
  /** Where to press, from the element's top left corner. */
  position?: Point;
  /** The way that a finger will move from the point. */
  swipe?: Direction;
}

export interface Aim {
  id: number;
  points: Point[];
  /** The pointer must arrive and the element be tested again before the press is sent. */
  careful: boolean;
  /** The checkbox is as wanted already. */
  done?: boolean;
  /** The tab, option or radio button that a click should select. */
  selects?: number;
  /** It is a button in a dialog. */
  mayCloseDialog?: boolean;
}

const isStyledInput = (el: Element): boolean => el instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(el.type);

const picturesOf = (area: HTMLAreaElement): Element[] => select(document, "img[usemap]").filter((img) => areasOf(img).includes(area));

/** What is drawn for an input that is kept only for the keyboard: the small box that holds it and no other control. */
function boxAround(input: Element): Element | undefined {
  if (!isRendered(input) || (isVisible(input) && getComputedStyle(input).opacity !== "0")) return undefined;
  const holder = closest(parent(input), hasPlace);
  const isAlone = holder && !select(holder, controls).some((other) => other !== input && isControl(other));
  return isAlone && box(holder).height <= 64 && box(holder).width <= 128 ? holder : undefined;
}

/** A drawn switch may hold its caption too, and then shows by the cursor which part takes the click. */
function knobOf(el: Element): Element[] {
  const parts = isCheckable(el) && !hasPointerCursor(el) ? outermost(el, (part) => hasPointerCursor(part) && hasPlace(part)) : [];
  return parts.length === 1 && !isControl(parts[0]!) ? parts : [];
}

/** The element, what is drawn for a control that pages restyle, or the picture of a map's area: all that a press may go to. */
function surfaces(el: Element): Element[] {
  if (el instanceof HTMLAreaElement) return picturesOf(el);
  if (!isStyledInput(el) && !(el instanceof HTMLButtonElement && isCheckable(el))) return [...new Set([...knobOf(el), el, surfaceOf(el)])];
  const labels = labelsOf(el);
  const drawn = labels.some(hasPlace) ? undefined : boxAround(el);
  return drawn ? [el, drawn] : [el, ...labels];
}

const isOperable = (el: Element): boolean => surfaces(el).some(isVisible);

export function requireEnabled(el: Element): void {
  if (isDisabled(el)) throw notActionable(el, "disabled");
  if (isInert(el)) {
    const blocker = modal();
    throw blocker ? covered(el, blocker) : notActionable(el, "disabled", "it is inert");
  }
}

function toCheckable(found: Element, wanted: boolean): Element {
  const el = controlFor(found, isCheckable);
  if (!el) throw notActionable(found, "wrong-kind", "it is not a checkbox, radio button or switch");
  if (!wanted && checkedState(el) === "true" && roleOf(el).endsWith("radio")) {
    throw notActionable(el, "wrong-kind", "a radio button is cleared by checking another");
  }
  return el;
}

export function aim(request: AimRequest): Aim | Promise<Aim> {
  // Among iframes the pointer goes ahead, and that waits for the very drawing that this would use up.
  if (request.single && window === top && !window.length) drawEarly();
  return attempt(request, 2);
}

/** `looks` is how often it may wait for the page to redraw after a scroll, and look again. */
function attempt(request: AimRequest, looks: number): Aim | Promise<Aim> {
  const again = async (): Promise<Aim> => {
    await nextFrame().then(nextTask);
    endPass();
    return attempt(request, looks - 1);
  };
  let el = only(request, isOperable);
  if (request.check !== undefined) {
    el = toCheckable(el, request.check);
    if (checkedState(el) === String(request.check) && surfaces(el).some(hasPlace)) return { id: idOf(el), points: [], careful: false, done: true };
  }
  if (looks && isRendered(el) && revealAnchored(el)) return again();
  const placed = surfaces(el).filter(hasPlace);
  if (!placed.length) throw notActionable(el, "hidden", el instanceof HTMLOptionElement ? "use select on its list" : undefined);
  if (!request.hover) requireEnabled(el);
  const finish = (): Aim | Promise<Aim> => {
    const found = locate(el, placed, request);
    return looks && found.scrolled && mayBeRecycled(el) ? again() : armFor(el, found, request);
  };
  if (!isAnimated(placed[0]!)) return finish();
  const id = idOf(el);
  return isMoving(placed[0]!).then((moving) => {
    endPass();
    if (moving || !recall(id)) throw notActionable(el, "moving");
    return finish();
  });
}

/** Whether the element is in a list that may answer a scroll by giving its rows to other records. */
function mayBeRecycled(el: Element): boolean {
  const rows = rowsAround(el);
  if (!rows.length) return false;
  const inPane = closest(parent(el), (up) => up !== document.documentElement && isScrollingPane(up, getComputedStyle(up))) !== null;
  return inPane || rows.some((row) => getComputedStyle(row).position === "absolute" || isPartlyDrawn(countRows(parent(row)!)));
}

// The icon or caption of a button often lets presses through to the button.
function receiverOf(surface: Element): Element {
  if (isControl(surface) || getComputedStyle(surface).pointerEvents !== "none") return surface;
  return closest(parent(surface), (up) => isControl(up) || up instanceof HTMLLabelElement) ?? surface;
}

/** Whether el is the label of a drawing's shape, and lets presses through to it. */
function labelsShape(el: Element, hit: Element): boolean {
  if (!(el instanceof SVGElement && hit instanceof SVGGeometryElement) || el.ownerSVGElement !== hit.ownerSVGElement) return false;
  const isBelow = (el.compareDocumentPosition(hit) & Node.DOCUMENT_POSITION_PRECEDING) !== 0;
  const group = closest(el, (up) => up instanceof SVGGElement || up === el.ownerSVGElement)!;
  return isBelow && (contains(group, hit) || parent(group) === parent(hit)) && getComputedStyle(el).pointerEvents === "none";
}

/** The part of a surface that the request means, if not all of it. */
function partOf(el: Element, surface: Element, request: AimRequest): Part | undefined {
  if (request.position) return partAt(surface, request.position);
  if (request.swipe) return swipeStart(surface, request.swipe);
  if (el instanceof HTMLAreaElement) return mapPart(el, surface);
  const step = request.steps.findLast(({ kind }) => kind !== "nth");
  const words = step?.kind === "text*" && surface === el ? rangeOfWords(el, step.value) : undefined;
  return words && hasArea(words.getBoundingClientRect()) ? (): DOMRect[] => [...words.getClientRects()] : undefined;
}

/** Where to press, and what may receive the press. */
interface Located {
  surface: Element;
  points: Point[];
  accepts: (hit: Element) => boolean;
  scrolled?: boolean;
  /** The resting pointer may have opened it, and then it goes when the pointer moves there. */
  isUnderTooltip?: boolean;
}

function locate(el: Element, placed: Element[], request: AimRequest): Located {
  const most = window === top || request.position ? 1 : 9;
  const receivers = el instanceof HTMLAreaElement ? [el] : placed.map(receiverOf);
  // A caller who names a point means whatever the element has there.
  const takesAnyPart = request.hover || Boolean(request.position ?? request.swipe);
  const strictly = (hit: Element): boolean =>
    receivers.some((receiver) => contains(receiver, hit) && (takesAnyPart || !nestedControl(receiver, hit))) ||
    (labelled(hit) === el && el !== hit && !request.hover) ||
    labelsShape(el, hit);
  let cover: Element | undefined;
  let scrolled = false;
  for (const surface of placed) {
    let accepts = strictly;
    // Firefox's hit test gives the picture, where its events give the area.
    const fits = el instanceof HTMLAreaElement ? (hit: Element): boolean => hit === el || hit === surface : accepts;
    let found = findPoints(surface, fits, most, partOf(el, surface, request));
    scrolled ||= found.scrolled === true;
    // A wrapper that one control fills has no point of its own, and means that control.
    const isFilled = !found.points.length && found.cover && request.check === undefined && contains(surface, found.cover);
    const filler = isFilled ? soleControl(surface, found.cover!) : null;
    if (filler) {
      requireEnabled(filler);
      accepts = (hit): boolean => contains(filler, hit);
      found = findPoints(filler, accepts, most);
    }
    if (found.points.length) return { surface, points: found.points, accepts, scrolled };
    cover ??= found.cover;
  }
  const tooltip = cover && !request.hover ? within(cover, "[role=tooltip]") : null;
  const beneath = tooltip ? findPoints(placed[0]!, (hit) => contains(tooltip, hit), most).points : [];
  if (beneath.length) return { surface: placed[0]!, points: beneath, accepts: strictly, scrolled, isUnderTooltip: true };
  if (getComputedStyle(receivers[0]!).pointerEvents === "none" && !modal()) throw notActionable(el, "disabled", "it has pointer-events: none");
  if (cover && (!contains(cover, el) || isAboveContent(cover) || modal())) throw covered(el, cover);
  throw notActionable(el, "hidden", request.position ? "it has nothing at that position" : "no part of it can be scrolled into view");
}

function armFor(el: Element, { surface, points, accepts, isUnderTooltip }: Located, request: AimRequest): Aim {
  arm(el, "press", accepts, request);
  const id = idOf(el);
  if (request.single) reportAfter("click", () => ({ id, checked: checkedState(el) }));
  const choice = request.single && request.check === undefined ? choiceAt(el) : null;
  const selects = choice && !isChosen(choice) ? idOf(choice) : undefined;
  const mayCloseDialog = within(el, "button,[role=button]") !== null && within(el, "dialog,[role=dialog],[role=alertdialog]") !== null;
  return { id, points, careful: isUnderTooltip || isTransparent(surface) || showsFrame(), selects, mayCloseDialog };
}

/** The tab, option or radio button that a click on el is a click on, if it tells whether it is selected. */
function choiceAt(el: Element): Element | null {
  const control = labelled(el) ?? closest(el, isControl);
  const role = control ? roleOf(control) : "";
  return role.endsWith("radio") || (/^(tab|option)$/.test(role) && attr(control!, "aria-selected") !== null) ? control : null;
}

const isChosen = (el: Element): boolean => checkedState(el) === "true" || attr(el, "aria-selected") === "true";

/** The role of a choice that is still shown and still not selected, or "". */
export function unselected({ id }: { id: number }): string {
  const el = recall(id);
  return el && isConnected(el) && isOperable(el) && !isChosen(el) ? roleOf(el) : "";
}

// An ancestor is on top of its own content only through a pseudo-element, as with a "loading" veil.
const isAboveContent = (ancestor: Element): boolean =>
  ["::before", "::after"].some((which) => /absolute|fixed/.test(getComputedStyle(ancestor, which).position));

const controls = "a[href], button, input, select, textarea, [role]";

function soleControl(wrapper: Element, hit: Element): Element | null {
  const inner = nestedControl(wrapper, hit);
  const others = select(wrapper, controls).filter((other) => isControl(other) && !(inner && contains(inner, other)) && isVisible(other));
  return inner && !isFrame(inner) && !others.length ? inner : null;
}

// A press that strays into a frame is beyond this document's guard.
const showsFrame = (): boolean => window.length > 0 && select(document, "iframe, frame").some((frame) => hasArea(overlap(box(frame), viewport())));

/** Tests the target again, now that the pointer is on it and the page has reacted. */
export async function arrived({ id, point, hover, touch }: { id: number; point: Point; hover?: boolean; touch?: boolean }): Promise<void> {
  const el = recall(id);
  // What was hovered may be swapped for something else because of it.
  if (hover && pointerArrived() && !(el && isConnected(el))) return;
  if (!el || !isConnected(el)) throw new Problem({ kind: "stale", reason: "detached" });
  const hit = elementAt(...point);
  if (!touch && !pointerArrived()) throw notActionable(el, "moving", "the pointer did not reach it");
  if (hover) return;
  if (!accepted(hit)) throw hit ? covered(el, hit) : notActionable(el, "hidden");
  requireEnabled(el);
  if (surfaces(el).filter(hasPlace).every(isTransparent)) {
    await nextFrame();
    if (!isOperable(el)) throw notActionable(el, "hidden", "it is fully transparent");
  }
}
