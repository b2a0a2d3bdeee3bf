// Finds the points at which an element is on top, scrolling it into view if need be.
import { brief } from "./describe.ts";
import { attr, box, boxes, closest, contains, elementAt, isFrame, matches, parent, rootOf, scrollTo, select } from "./dom.ts";
import { Problem } from "./problem.ts";
import { isControl } from "./roles.ts";
import { labelled } from "./states.ts";
import { type Area, hasArea, modal, overlap, paintedBox, viewport } from "./visibility.ts";

export type Point = [x: number, y: number];

export function notActionable(el: Element, reason: string, note?: string): Problem {
  return new Problem({ kind: "not-actionable", reason, note, element: brief(el) });
}

/** Names the cover as a person would: the dialog or control, not the span inside it. */
export function covered(el: Element, hit: Element): Problem {
  const outside = (test: (up: Element) => boolean): Element | null => closest(hit, (up) => test(up) && !contains(up, el));
  const blocker = modal();
  const cover =
    (blocker && !contains(blocker, el) ? blocker : null) ??
    outside((up) => matches(up, "dialog, [role=dialog], [role=alertdialog]")) ??
    outside(isControl) ??
    outside((up) => /fixed|sticky/.test(getComputedStyle(up).position)) ??
    hit;
  return new Problem({ kind: "not-actionable", reason: "covered", element: brief(el), others: [brief(cover)] });
}

/** The control inside el that a press on hit would go to instead of el. */
export function nestedControl(el: Element, hit: Element): Element | null {
  const inner = closest(hit, (up) => up === el || isFrame(up) || isControl(up) || (up instanceof HTMLLabelElement && up.control !== null));
  return inner === el || (inner && labelled(el) === inner) ? null : inner;
}

const spots: Point[] = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.04, 0.5], [0.96, 0.5], [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.01, 0.02], [0.99, 0.98]];

// The part of the viewport that the element's scrolling panes leave to it.
function exposedArea(el: Element): Area {
  let area = viewport();
  for (let up = parent(el); up && up !== document.body; up = parent(up)) {
    const style = getComputedStyle(up);
    const kept = style.overflow === "visible" || style.display === "inline" ? area : overlap(area, box(up));
    if (hasArea(overlap(kept, box(el)))) area = kept;
  }
  return area;
}

/** The links of a picture's image map. */
export function areasOf(img: Element): HTMLAreaElement[] {
  const name = attr(img, "usemap")?.slice(1);
  return name ? (select(rootOf(img), `map[name="${CSS.escape(name)}"] area[href]`) as HTMLAreaElement[]) : [];
}

function centreOf(area: HTMLAreaElement, picture: DOMRect): Point {
  const coords = area.coords.split(/[\s,]+/).map(Number).slice(0, area.shape.startsWith("circ") ? 2 : undefined);
  const mean = (axis: number): number => coords.filter((_, i) => i % 2 === axis).reduce((a, b) => a + b, 0) / Math.max(1, coords.length >> 1);
  return [picture.left + mean(0), picture.top + mean(1)];
}

function* candidates(el: Element, part?: HTMLAreaElement): Generator<Point> {
  if (part) yield centreOf(part, box(el));
  const own = boxes(el).filter(hasArea);
  const frame = exposedArea(el);
  const shown = (own.length ? own : [paintedBox(el) ?? box(el)]).map((area) => overlap(area, frame)).filter(hasArea).slice(0, 8);
  for (const [fx, fy] of spots) {
    for (const a of shown) {
      const point: Point = [a.left + (a.right - a.left) * fx, a.top + (a.bottom - a.top) * fy];
      // Whole pixels, since that is what some back ends make of a point.
      yield a.right - a.left > 3 && a.bottom - a.top > 3 ? [Math.floor(point[0]), Math.floor(point[1])] : point;
    }
  }
}

export interface Search {
  points: Point[];
  /** What was on top at the first point that failed. */
  cover?: Element;
}

function search(el: Element, accepts: (hit: Element) => boolean, most: number, part?: HTMLAreaElement): Search {
  const found: Search = { points: [] };
  for (const point of candidates(el, part)) {
    const hit = elementAt(...point);
    if (hit && accepts(hit)) found.points.push(point);
    else found.cover ??= hit ?? undefined;
    if (found.points.length >= most) break;
  }
  return found;
}

/** Tries the element where it is, then at several heights, since bars stick to the top and bottom. */
export function findPoints(el: Element, accepts: (hit: Element) => boolean, most: number, part?: HTMLAreaElement): Search {
  let found = search(el, accepts, most, part);
  let cover = found.cover;
  for (const block of ["center", "end", "start"] as const) {
    if (found.points.length) break;
    scrollTo(el, block, block === "center" ? "center" : "nearest");
    found = search(el, accepts, most, part);
    if (block === "center") cover = found.cover;
  }
  return { points: found.points, cover: cover ?? found.cover };
}
