// Finds the points at which an element is on top, scrolling it into view if need be.
import { brief } from "../snapshot/describe.ts";
import { attr, box, boxes, closest, contains, elementAt, isFrame, matches, parent, rootOf, select, shadowRoot } from "../dom/dom.ts";
import { Problem } from "../problem.ts";
import { reveal } from "./reveal.ts";
import { isControl } from "../aria/roles.ts";
import { labelled } from "../aria/states.ts";
import { type Area, escapes, hasArea, modal, overlap, paintedBox, viewport } from "../dom/visibility.ts";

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
  // A component that has the role itself may draw its whole body as a label.
  const isBody = inner instanceof HTMLLabelElement && isControl(el) && rootOf(inner) === shadowRoot(el);
  return inner === el || isBody || (inner && labelled(el) === inner) ? null : inner;
}

// Where to try, as shares of a box: its middle first, then outwards.
const spots: Point[] = [
  [0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.04, 0.5], [0.96, 0.5],
  [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.01, 0.02], [0.99, 0.98],
];

// The part of the viewport that the element's scrolling panes leave to it.
function exposedArea(el: Element): Area {
  let area = viewport();
  let { position } = getComputedStyle(el);
  for (let up = parent(el); up && up !== document.body; up = parent(up)) {
    const style = getComputedStyle(up);
    if (escapes(position, style)) continue;
    position = style.position;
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

/** The areas to aim at, where that is not the whole element. They are asked for again after each scroll. */
export type Part = () => Area[];

const dotAt = (x: number, y: number): Area => ({ left: x, top: y, right: x + 0.02, bottom: y + 0.02 });

/** The part of a picture that a link of its map takes up, and then all of it. */
export const mapPart = (area: HTMLAreaElement, picture: Element): Part => () => {
  const coords = area.coords.split(/[\s,]+/).map(Number).slice(0, area.shape.startsWith("circ") ? 2 : undefined);
  const mean = (axis: number): number => coords.filter((_, i) => i % 2 === axis).reduce((a, b) => a + b, 0) / Math.max(1, coords.length >> 1);
  return [dotAt(box(picture).left + mean(0), box(picture).top + mean(1)), box(picture)];
};

/** One point of an element, counted from its top left corner. */
export function partAt(el: Element, [x, y]: Point): Part {
  const outline = (): DOMRect => paintedBox(el) ?? box(el);
  const { width, height } = outline();
  if (x >= width || y >= height) {
    throw new Problem({ kind: "outside", element: brief(el), note: `${x},${y}`, options: [`${Math.round(width)}x${Math.round(height)}`] });
  }
  return () => [dotAt(outline().left + x, outline().top + y)];
}

/** Points along a drawn line, whose box is mostly empty. */
function* pointsAlong(el: Element): Generator<Point> {
  const shape = el instanceof SVGGElement ? el.querySelector("path, line, polyline") : el;
  const toScreen = shape instanceof SVGGeometryElement ? shape.getScreenCTM() : null;
  if (!toScreen || !(shape instanceof SVGGeometryElement) || !hasLength(shape)) return;
  for (const share of [0.5, 0.3, 0.7, 0.15, 0.85]) {
    const { x, y } = shape.getPointAtLength(share * shape.getTotalLength()).matrixTransform(toScreen);
    yield [x, y];
  }
}

const hasLength = (shape: SVGGeometryElement): boolean => box(shape).width + box(shape).height > 0;

// Less of an element than this is nothing that a person could press.
const thinnest = 3;

function* candidates(el: Element, part?: Part): Generator<Point> {
  const own = (part?.() ?? boxes(el)).filter(hasArea);
  const frame = exposedArea(el);
  const shown = (own.length ? own : [paintedBox(el) ?? box(el)]).flatMap((area) => {
    const kept = overlap(area, frame);
    const isWide = kept.right - kept.left >= Math.min(thinnest, (area.right - area.left) / 2);
    return hasArea(kept) && isWide && kept.bottom - kept.top >= Math.min(thinnest, (area.bottom - area.top) / 2) ? kept : [];
  });
  for (const [fx, fy] of spots) {
    for (const a of shown.slice(0, 8)) {
      const point: Point = [a.left + (a.right - a.left) * fx, a.top + (a.bottom - a.top) * fy];
      // Whole pixels, since that is what some back ends make of a point.
      yield a.right - a.left > 3 && a.bottom - a.top > 3 ? [Math.floor(point[0]), Math.floor(point[1])] : point;
    }
  }
  if (!part) yield* pointsAlong(el);
}

/** Whether a cover leaves only a thin strip of the element at this point. */
function isSliver(el: Element, [x, y]: Point, accepts: (hit: Element) => boolean): boolean {
  const probe = (px: number, py: number): "free" | "covered" | "outside" => {
    const hit = elementAt(px, py);
    if (hit && (contains(el, hit) || accepts(hit))) return "free";
    return hit && rootOf(el).elementsFromPoint(px, py).some((under) => contains(el, under)) ? "covered" : "outside";
  };
  const across = [[probe(x - thinnest, y), probe(x + thinnest, y)], [probe(x, y - thinnest), probe(x, y + thinnest)]];
  return across.some((sides) => !sides.includes("free") && sides.includes("covered"));
}

export interface Search {
  points: Point[];
  /** What was on top at the first point that failed. */
  cover?: Element;
  scrolled?: boolean;
}

function search(el: Element, accepts: (hit: Element) => boolean, most: number, part?: Part): Search {
  const found: Search = { points: [] };
  for (const point of candidates(el, part)) {
    const hit = elementAt(...point);
    if (!hit || !accepts(hit)) found.cover ??= hit ?? undefined;
    else if (!found.cover || !isSliver(el, point, accepts)) found.points.push(point);
    if (found.points.length >= most) break;
  }
  return found;
}

/** Tries the element where it is, then at several heights, since bars stick to the top and bottom. */
export function findPoints(el: Element, accepts: (hit: Element) => boolean, most: number, part?: Part): Search {
  let found = search(el, accepts, most, part);
  if (found.points.length) return found;
  let cover: Element | undefined;
  for (const align of ["center", "end", "start"] as const) {
    reveal(el, align, align === "center" ? "center" : "nearest", () => part?.()[0]);
    found = search(el, accepts, most, part);
    cover ??= found.cover;
    if (found.points.length) break;
  }
  return { points: found.points, cover, scrolled: true };
}
