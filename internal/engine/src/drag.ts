// The second half of a drag: where to let go, and whether the drop was taken.
import { closest, contains, elementAt } from "./dom.ts";
import { covered, findPoints, notActionable, type Point } from "./points.ts";
import { elementOf } from "./registry.ts";
import { hasPlace } from "./visibility.ts";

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

/** A point on the destination. While `dragging`, what hangs from the pointer at `from` is no cover. */
export function dropPoint({ id, from }: { id: number; from?: Point }): { points: Point[] } {
  const el = elementOf(id);
  if (!hasPlace(el)) throw notActionable(el, "hidden");
  const carried = from ? closest(elementAt(...from), (up) => /fixed|absolute/.test(getComputedStyle(up).position) && !contains(up, el)) : null;
  const { points, cover } = findPoints(el, (hit) => contains(el, hit) || (carried !== null && contains(carried, hit)), 1);
  if (!points.length) throw cover ? covered(el, cover) : notActionable(el, "hidden");
  return { points };
}
