// Outlines with a label.
import { box, contains, elementAt, matches, parent } from "../dom.ts";
import { type Area, hasArea, hasPlace, overlap, paintedBox, viewport } from "../visibility.ts";
import { make } from "./layer.ts";

export interface Mark {
  id: number;
  label: string;
}

/** A styled label stands in for its hidden input. */
const standIn = (el: Element): Element => (hasPlace(el) ? el : ((el as HTMLInputElement).labels?.[0] ?? el));

/** The part of an element that the panes around it let through, or null. */
function shownArea(of: Element): Area | null {
  const el = standIn(of);
  let area: Area | null = paintedBox(el);
  let position = "static";
  for (let up: Element | null = el; area && up && up !== document.body && up !== document.documentElement; up = parent(up)) {
    const style = getComputedStyle(up);
    if (position === "absolute" && style.position === "static") continue;
    position = style.position;
    if (up !== el && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display)) area = overlap(area, box(up));
    if (position === "fixed") break;
  }
  return area && hasArea(area) ? area : null;
}

export function isOutOfView(el: Element): boolean {
  const area = shownArea(el);
  return area !== null && !hasArea(overlap(area, viewport()));
}

/** Whether a picture would show the element. What is off screen cannot be tested for a cover. */
export function isInPicture(of: Element, beyondViewport: boolean): boolean {
  const area = shownArea(of);
  if (!area) return false;
  const seen = overlap(area, viewport());
  if (!hasArea(seen)) return beyondViewport;
  const el = standIn(of);
  if (getComputedStyle(el).pointerEvents === "none") return true;
  return [[0.5, 0.5], [0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9]].some(([x, y]) => {
    const hit = elementAt(seen.left + x! * (seen.right - seen.left), seen.top + y! * (seen.bottom - seen.top));
    return contains(el, hit) || (hit !== null && matches(el, "input") && contains(parent(el)!, hit));
  });
}

const rect = (left: number, top: number, width: number, height: number): Area => ({ left, top, right: left + width, bottom: top + height });
const placed = (a: Area): string => `position:absolute;box-sizing:border-box;left:${a.left}px;top:${a.top}px;width:${a.right - a.left}px;height:${a.bottom - a.top}px;`;

/** Finds a corner of the outline for its label: within bounds, and if it can be, free of other labels. */
function labelArea(around: Area, width: number, height: number, bounds: Area, taken: Area[]): Area {
  const { left, top, right, bottom } = around;
  const inside = rect(right - width, top, width, height);
  const outside = [rect(left, top - height, width, height), rect(right - width, top - height, width, height), rect(left - width, top, width, height), rect(left, bottom, width, height)];
  // A field's name is often just above it, and the far end of a wide control is often empty.
  const corners = (right - left > 160 ? [inside, ...outside] : [...outside, inside]).filter(
    (a) => a.left >= bounds.left && a.top >= bounds.top && a.right <= bounds.right && a.bottom <= bounds.bottom,
  );
  const near = taken.slice(-60);
  return corners.find((a) => !near.some((other) => hasArea(overlap(a, other)))) ?? corners[0] ?? rect(Math.max(0, left), Math.max(0, top), width, height);
}

export interface Outline {
  el: Element;
  /** An outline without one follows the pointer. */
  label: string;
}

/** Returns a function that draws outlines on a surface, and leaves it alone while nothing has moved. */
export function painter(surface: HTMLElement, small: boolean): (outlines: Outline[]) => void {
  const sheet = surface.appendChild(make("div", ""));
  const [line, height, letter, padding] = small ? [1, 13, 7, 4] : [3, 22, 9, 14];
  let drawn = "";
  return (outlines) => {
    const origin = surface.getBoundingClientRect();
    const bounds = rect(0, 0, origin.width, origin.height);
    const parts: [css: string, text: string][] = [];
    const labels: [css: string, text: string][] = [];
    const taken: Area[] = [];
    for (const { el, label } of outlines) {
      const area = shownArea(el);
      if (!area) continue;
      const around = rect(area.left - origin.left - line, area.top - origin.top - line, area.right - area.left + 2 * line, area.bottom - area.top + 2 * line);
      if (!hasArea(overlap(around, bounds))) continue;
      const look = label ? `border:${line}px solid #e11d48;box-shadow:0 0 0 1px #fff9` : "border:2px solid #2563eb;background:#2563eb1f";
      parts.push([`${placed(around)}border-radius:3px;${look}`, ""]);
      if (!label) continue;
      taken.push(labelArea(around, label.length * letter + padding, height, bounds, taken));
      labels.push([`${placed(taken.at(-1)!)}border-radius:3px;background:#e11d48;color:#fff;text-align:center;font:700 ${small ? 11 : 14}px/${height}px ui-monospace,monospace`, label]);
    }
    const all = [...parts, ...labels];
    if (drawn !== (drawn = all.join())) sheet.replaceChildren(...all.map(([css, text]) => make("div", css, text)));
  };
}
