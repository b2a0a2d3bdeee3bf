// What a person could see by scrolling.
import { attr, box, childCount, closest, eachChild, hasAttr, isElement, matches, parent, select, shadowRoot, tag, textBox } from "./dom.ts";
import { perPass } from "./memo.ts";
import { hasNoShadowRoots } from "./shadows.ts";

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const viewport = (): Area => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
export const hasArea = (a: Area): boolean => a.right > a.left && a.bottom > a.top;

export function overlap(a: Area, b: Area): Area {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether the browser lays the element out. One without a box of its own counts when its parent does. */
export function isLaidOut(el: Element): boolean {
  if (Element.prototype.checkVisibility.call(el)) return true;
  const up = parent(el);
  const boxless = getComputedStyle(el).display === "contents" || tag(el) === "option" || tag(el) === "optgroup";
  return boxless && up !== null && !hasAttr(el, "hidden") && isLaidOut(up);
}

export const isRendered = (el: Element): boolean => isLaidOut(el) && getComputedStyle(el).visibility === "visible";

/** Whether assistive technology would be told of the element. */
export function isExposed(el: Element): boolean {
  return isRendered(el) && !closest(el, (up) => attr(up, "aria-hidden") === "true");
}

/** The box that stands for the element: its own, or that of the first content that shows. */
export function paintedBox(el: Element): DOMRect | null {
  const own = box(el);
  if (hasArea(own)) return own;
  const style = getComputedStyle(el);
  if (style.display === "none" || (style.overflow !== "visible" && style.display !== "contents")) return null;
  let found: DOMRect | null = null;
  eachChild(el, (child) => {
    const inner = isElement(child) ? (isRendered(child) ? paintedBox(child) : null) : textBox(child);
    if (inner && hasArea(inner)) found = inner;
    return found !== null;
  });
  return found;
}

const scrolls = (overflow: string): boolean => overflow === "auto" || overflow === "scroll";

export function isScrollingPane(el: Element, style: CSSStyleDeclaration): boolean {
  return (
    (scrolls(style.overflowY) && el.scrollHeight > el.clientHeight + 1) ||
    (scrolls(style.overflowX) && el.scrollWidth > el.clientWidth + 1)
  );
}

export function holdsFixed(style: CSSStyleDeclaration): boolean {
  return style.transform !== "none" || style.filter !== "none" || style.perspective !== "none" || /paint|layout|strict|content/.test(style.contain);
}

/** Whether a box with this position is out of the reach of an ancestor's overflow. */
export const escapes = (position: string, ancestor: CSSStyleDeclaration): boolean =>
  (position === "fixed" || (position === "absolute" && ancestor.position === "static")) && !holdsFixed(ancestor);

/** Whether the element's own clip leaves nothing: the ways in which text is kept for screen readers only. */
function clipsAll(style: CSSStyleDeclaration): boolean {
  if (/^inset\((50|100)%\)$|^circle\(0(px|%)/.test(style.clipPath)) return true;
  const edges = style.position === "absolute" || style.position === "fixed" ? style.clip.match(/-?[\d.]+/g)?.map(Number) : undefined;
  return edges?.length === 4 && (edges[2]! <= edges[0]! || edges[1]! <= edges[3]!);
}

/** Whether some of the area, which belongs to el, survives every clip and can be scrolled to. */
export function isReachable(el: Element, start: Area): boolean {
  let area: Area = { left: start.left, top: start.top, right: start.right, bottom: start.bottom };
  let position = "static";
  for (let up: Element | null = el; up; up = parent(up)) {
    const style = getComputedStyle(up);
    if (clipsAll(style)) return false;
    if (escapes(position, style)) continue;
    position = style.position;
    if (style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display) && up !== document.body && up !== document.documentElement) {
      const pane = box(up);
      const kept = overlap(area, pane);
      // What a scrolling pane holds can be brought to wherever the pane is.
      if (scrolls(style.overflowX)) [kept.left, kept.right] = [pane.left, pane.right];
      else if (style.overflowX === "visible") [kept.left, kept.right] = [area.left, area.right];
      if (scrolls(style.overflowY)) [kept.top, kept.bottom] = [pane.top, pane.bottom];
      else if (style.overflowY === "visible") [kept.top, kept.bottom] = [area.top, area.bottom];
      if (!hasArea(kept) || (pane.width <= 1 && pane.height <= 1)) return false;
      area = kept;
    }
    if (position !== "static" && matches(up, ":modal, :popover-open")) break;
  }
  if (position === "fixed") return hasArea(overlap(area, viewport()));
  if (document.body && isScrollingPane(document.body, getComputedStyle(document.body))) return true;
  const leftToRight = getComputedStyle(document.body ?? document.documentElement).direction === "ltr";
  return area.bottom + scrollY > 0 && (leftToRight ? area.right + scrollX > 0 : area.left + scrollX < innerWidth);
}

/** Whether the element takes up room that can be scrolled to. It may still be transparent. */
export function hasPlace(el: Element): boolean {
  if (!isRendered(el)) return false;
  const area = paintedBox(el);
  return area !== null && isReachable(el, area);
}

/** A transparent form control is how pages style one, so only its ancestors count. */
export function isTransparent(el: Element): boolean {
  const from = matches(el, "input, select") ? parent(el) : el;
  return closest(from, (up) => getComputedStyle(up).opacity === "0") !== null;
}

export const isVisible = (el: Element): boolean => hasPlace(el) && !isTransparent(el);

const openModal = perPass((doc: Document): Element | null => {
  const shown = [...select(doc, "dialog:modal"), ...select(doc, "[aria-modal=true]")]
    .filter((el) => childCount(el) + el.childNodes.length > 0 && isVisible(el) && isExposed(el));
  if (!shown.length && hasNoShadowRoots()) return null;
  const centre = doc.elementFromPoint(innerWidth / 2, innerHeight / 2);
  // A modal inside a shadow root is found by its backdrop, which covers the viewport.
  const inShadow = centre && closest(shadowRoot(centre)?.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? null, (el) => matches(el, "dialog:modal"));
  const onTop = shown.findLast((el) => matches(el, ":modal") && (el === centre || el.contains(centre)));
  return inShadow ?? onTop ?? shown.findLast((el) => matches(el, ":modal")) ?? shown.findLast((el) => blocksPage(el)) ?? null;
});

// aria-modal is only a claim, and consent bars make it while the page stays in use.
// It counts when something fixed lies over the corners of the page as well.
function blocksPage(dialog: Element): boolean {
  const points = [[2, innerHeight / 2], [innerWidth - 20, innerHeight / 2], [innerWidth / 2, 2]] as const;
  return points.every(([x, y]) => {
    const hit = document.elementFromPoint(x, y);
    return hit === document.documentElement ? pageIsShut(dialog) : closest(hit, (up) => up === dialog || getComputedStyle(up).position === "fixed") !== null;
  });
}

function pageIsShut(dialog: Element): boolean {
  return getComputedStyle(document.body).pointerEvents === "none" || select(document, "body > [inert]").some((el) => !el.contains(dialog));
}

/** The modal dialog that blocks the rest of the page, if there is one. */
export const modal = (): Element | null => openModal(document);

/** A copy that a page keeps to measure by, which neither an eye nor a screen reader meets. */
export const isGhost = (el: Element): boolean => attr(el, "aria-hidden") === "true" && getComputedStyle(el).opacity === "0";

export const isTransparentColor = (color: string): boolean => /^rgba\(.*, 0\)$|^transparent$|\/ 0\)$/.test(color);
