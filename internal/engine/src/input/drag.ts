// The second half of a drag or a swipe: where to let go, and whether that did anything.
import { box, closest, contains, elementAt, isConnected, nextFrame } from "../dom/dom.ts";
import { covered, findPoints, notActionable, type Part, partAt, type Point } from "./points.ts";
import { elementOf, recall } from "../targets/registry.ts";
import { hasArea, hasPlace, isTransparentColor, overlap, paintedBox, viewport } from "../dom/visibility.ts";

export interface DragOutcome {
  /** The browser's own drag and drop began. */
  native: boolean;
  dropped: boolean;
  ended: boolean;
}

let outcome: DragOutcome = { native: false, dropped: false, ended: false };
let start: Event | undefined;

function note(event: Event): void {
  if (event.type === "dragstart") start = event;
  else if (event.type === "drop") outcome.dropped = true;
  else outcome.ended = true;
}

export function watchDrag(): void {
  outcome = { native: false, dropped: false, ended: false };
  start = undefined;
  for (const type of ["dragstart", "drop", "dragend"]) window.addEventListener(type, note, true);
}

export const dragOutcome = (): DragOutcome => ({ ...outcome, native: start !== undefined && !start.defaultPrevented });

let dragged: Element | undefined;
let stopWatching: (() => boolean) | undefined;

/** Whether the edits leave the page other than it was. A ghost that came and went, or a style that was put back, does not. */
function leaveTrace(edits: MutationRecord[]): boolean {
  const seen = new Map<Node, Set<string>>();
  const isFirst = (node: Node, what: string): boolean => {
    const known = seen.get(node) ?? new Set<string>();
    seen.set(node, known);
    return !known.has(what) && known.add(what).size > 0;
  };
  const added = new Set<Node>();
  return edits.some(({ type, target, attributeName, oldValue, addedNodes, removedNodes, previousSibling, nextSibling }) => {
    const isOld = isConnected(target) && !added.has(target);
    if (type === "characterData") return isOld && isFirst(target, "") && oldValue !== (target as Text).data;
    if (type === "attributes") {
      const now = (target as Element).getAttribute(attributeName!) ?? "";
      return isOld && isFirst(target, attributeName!) && (oldValue ?? "").trim() !== now.trim() && target !== document.body;
    }
    // One of its neighbours may have been the stand-in that kept its place.
    const isBack = (node: Node): boolean =>
      node.parentNode === target && (node.nextSibling === nextSibling || node.previousSibling === previousSibling);
    const left = [...removedNodes].some((node) => isFirst(node, "") && !isBack(node));
    const fresh = [...addedNodes].filter((node) => isFirst(node, ""));
    for (const node of fresh) added.add(node);
    return isOld && (left || fresh.some((node) => isConnected(node)));
  });
}

/** Notes from now on whether anything moves. What the press itself did, such as selecting, is over by then. */
export function watchMovement({ id }: { id: number }): void {
  stopWatching?.();
  const el = (dragged = recall(id));
  const place = (): string => (el && isConnected(el) ? JSON.stringify(box(el)) : "");
  const before = place();
  const edits: MutationRecord[] = [];
  const observer = new MutationObserver((more) => more.forEach((edit) => edits.push(edit)));
  const all = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
  for (const root of new Set([document, el?.getRootNode() ?? document])) observer.observe(root, all);
  let responded = el !== undefined && (el.localName === "canvas" || el.querySelector("canvas") !== null);
  const respond = (): boolean => (responded = true);
  for (const type of ["input", "scroll"]) window.addEventListener(type, respond, true);
  stopWatching = (): boolean => {
    const changed = responded || place() !== before || leaveTrace([...edits, ...observer.takeRecords()]);
    observer.disconnect();
    for (const type of ["input", "scroll"]) window.removeEventListener(type, respond, true);
    stopWatching = dragged = undefined;
    return changed;
  };
}

/** Whether the page is other than it was before the pointer moved. What a canvas draws cannot be seen, and counts as a change. */
export const endMovement = (): boolean => stopWatching?.() ?? true;

/** A point on the destination. While dragging, what hangs from the pointer at `from` is no cover. */
export function dropPoint({ id, from, position }: { id: number; from?: Point; position?: Point }): { points: Point[] } {
  const el = elementOf(id);
  if (!hasPlace(el)) throw notActionable(el, "hidden");
  const floats = (up: Element): boolean => /fixed|absolute/.test(getComputedStyle(up).position) && !contains(up, el);
  const carried = from ? closest(elementAt(...from), floats) : null;
  // In a drawing, what is drawn after a shape lies over it: a label, or the very wire that is being drawn.
  const drawing = el instanceof SVGElement && (from || getComputedStyle(el).pointerEvents === "none") ? el.ownerSVGElement : null;
  // While they drag, pages lay an unseen shield over what could take the pointer from them.
  const isShield = (hit: Element): boolean =>
    from !== undefined && floats(hit) && !hit.hasChildNodes() && isTransparentColor(getComputedStyle(hit).backgroundColor);
  const accepts = (hit: Element): boolean => [el, carried, drawing].some((outer) => outer !== null && contains(outer, hit)) || isShield(hit);
  const { points, cover } = findPoints(el, accepts, 1, position && partAt(el, position));
  const [point] = points;
  if (!point) throw cover ? covered(el, cover) : notActionable(el, "hidden");
  // A sortable list makes room only once the pointer has passed an item's middle.
  const past = point.map((at, axis) => at + (from && Math.abs(at - from[axis]!) > 8 ? 2 * Math.sign(at - from[axis]!) : 0)) as Point;
  const isSorted = !position && dragged?.localName === el.localName && dragged.classList[0] === el.classList[0];
  return { points: [isSorted && Math.min(box(el).width, box(el).height) > 8 && accepts(elementAt(...past) ?? document.documentElement) ? past : point] };
}

/**
 * Lets the page work off the tasks that the last moves set off, and those that they set off in turn. Input goes ahead of tasks,
 * so on a busy machine the release would find the page still at an earlier place.
 */
export async function catchUp(): Promise<void> {
  await nextFrame();
  // A message takes its turn among the page's own, where a timer would be put off.
  const { port1, port2 } = new MessageChannel();
  port1.start();
  for (let turns = 0; turns < 12; turns++) {
    port2.postMessage(null);
    await new Promise((resolve) => port1.addEventListener("message", resolve, { once: true }));
  }
  port1.close();
}

const ways: Record<string, Point> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** The third of what shows of an element from which a swipe has the rest before it. */
export const swipeStart = (el: Element, direction: string): Part => () => {
  const shown = overlap(paintedBox(el) ?? box(el), viewport());
  const { left, top, right, bottom } = hasArea(shown) ? shown : box(el);
  const [dx, dy] = [(ways[direction]![0] * (right - left) * 2) / 3, (ways[direction]![1] * (bottom - top) * 2) / 3];
  return [{ left: left - Math.min(dx, 0), right: right - Math.max(dx, 0), top: top - Math.min(dy, 0), bottom: bottom - Math.max(dy, 0) }];
};

// A shorter movement is a tap to many pages.
const shortestSwipe = 120;

/** How far a finger moves from a point: over two thirds of the element, and not off the screen. */
export function swipeWay({ id, point, direction }: { id: number; point: Point; direction: string }): Point {
  const { left, top, right, bottom } = overlap(box(elementOf(id)), viewport());
  const along = (axis: 0 | 1, size: number, screen: number): number => {
    const end = point[axis] + ways[direction]![axis] * Math.max(shortestSwipe, (size * 2) / 3);
    return Math.min(Math.max(end, 0), screen - 1) - point[axis];
  };
  return [along(0, right - left, innerWidth), along(1, bottom - top, innerHeight)];
}
