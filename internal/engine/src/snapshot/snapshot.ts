// Chooses what a snapshot shows of one document, within its budgets.
import { box, closest, hasMoreElementsThan, isElement, isFrame, matches, parent, rootOf, select, textBox } from "../dom/dom.ts";
import { perPass } from "../dom/memo.ts";
import { contextOf, ownText } from "./describe.ts";
import { grepFor } from "./grep.ts";
import type { Item } from "./items.ts";
import { type Line, lineOf } from "./lines.ts";
import { forgetLines, takeNews } from "./news.ts";
import { outline, type OutlineOptions } from "./outline.ts";
import { type Packed, packed } from "./pack.ts";
import { first, leadsIntoFrames, type Step } from "../targets/query.ts";
import { idOf } from "../targets/registry.ts";
import { partlyDrawnLists } from "./rows.ts";
import { isSecret } from "../secrets/secrets.ts";
import { shadowRootsIn } from "../dom/shadows.ts";
import { anyLength, clean, hasWords } from "../dom/text.ts";
import { takeTicking } from "./ticking.ts";
import { nameWires, tellApart } from "./twins.ts";
import { liveRegions, modalParts } from "../dom/usable.ts";
import { isLaidOut } from "../dom/visibility.ts";

export interface SnapshotRequest {
  steps?: Step[];
  /** 0 lifts every budget. */
  maxNodes: number;
  offset?: number;
  maxDepth?: number;
  grep?: string;
  all?: boolean;
  /** List prose too, for comparing with a later snapshot. */
  prose?: boolean;
  /** With prose: the revision that the lines will be compared with. With 0 they are only the start of a later delta, and none is shown. */
  since?: number;
}

export interface Snapshot {
  url: string;
  title: string;
  lines: Packed;
  /** There are more nodes than were listed. */
  more?: boolean;
  /** Text, or something deeper than maxDepth, was left out. */
  trimmed?: boolean;
  /** The lines also hold the prose that is not shown. */
  complete?: boolean;
  /** How many nodes are on screen, when the page is over its budget. */
  onScreen: number;
  /** The nodes after this many are only further cells of a chart. */
  enough?: number;
  /** Reading all of the page would hold it up for long. */
  huge?: boolean;
  /** A modal hides the rest of the page. */
  modal?: boolean;
  loading?: boolean;
  /** This is the blank document of a frame that loads once it is near the screen. */
  deferred?: boolean;
}

const shortText = 140;
const textBudget = 20;
const statusBudget = 10;
const fullScreen = 80;
const popupItems = 40;
const manyCells = 30;
const boardCells = 100;
const sampleCells = 3;
// Up to this many elements, reading the whole page costs a few milliseconds.
const largePage = 2500;
export const hugePage = 30000;

const touchesScreen = (area: DOMRect, width: number, height: number): boolean =>
  area.bottom > 0 && area.top < height && area.right > 0 && area.left < width;

/** What is on screen or may be status text, with its ancestors. Any element can be placed anywhere, so each is asked where it is. */
function alwaysRead(): Set<Element> {
  const kept = new Set<Element>();
  const keep = (el: Element): unknown => closest(el, (up) => kept.has(up) || !kept.add(up));
  const [width, height] = [innerWidth, innerHeight];
  for (const root of [document, ...shadowRootsIn(document)]) {
    for (const el of select(root, "*")) if (touchesScreen(box(el), width, height)) keep(el);
    for (const el of select(root, `${liveRegions},[role=log],[role=timer],[role=tooltip],[role=caption],caption,figcaption`))
      [el, ...select(el, "*")].forEach(keep);
  }
  return kept;
}

function rootsOf(request: SnapshotRequest): { roots: Element[]; blocked: boolean } {
  if (request.steps?.length) {
    const { el } = first({ steps: request.steps });
    if (isFrame(el)) throw leadsIntoFrames(request.steps.length, [el]);
    return { roots: isLaidOut(el) ? [el] : [], blocked: false };
  }
  const parts = document.documentElement ? modalParts() : [];
  return { roots: parts.length || !document.documentElement ? parts : [document.documentElement], blocked: parts.length > 0 };
}

function isOnScreen(item: Item): boolean {
  const place = item.place ?? item.el;
  const area = isElement(place) ? box(place) : textBox(place);
  if (!touchesScreen(area, innerWidth, innerHeight)) return false;
  let pane = item.parent;
  while (pane && pane.role !== "scrollable") pane = pane.parent;
  return !pane || (area.bottom > box(pane.el).top && area.top < box(pane.el).bottom);
}

export function* expanded(items: Item[]): Generator<Item> {
  for (const item of items) {
    if (item.read) yield* expanded((item.content ??= item.read()));
    else yield item;
  }
}

/** The cells of a chart or a board, when they are many and have no words. They would crowd out the controls. */
function cellsAmong(items: Item[]): Set<Item> {
  const clickables = items.filter((item) => item.role === "clickable" && !item.row && !item.hasText);
  const cells = clickables.length > manyCells ? clickables.filter((item) => !hasWords(ownText(item.el))) : [];
  return new Set(cells.length > manyCells ? cells : []);
}

/** The menu or other layer that an element is drawn in, above the page. */
const popupAround: (el: Element) => Element | null = perPass((el: Element): Element | null => {
  const { position, zIndex } = getComputedStyle(el);
  const up = parent(el);
  return /absolute|fixed/.test(position) && (Number(zIndex) >= 10 || matches(el, ":popover-open")) ? el : up && popupAround(up);
});

/** A menu that has been opened often stands last in the page, where a full screen would crowd it out. */
function popupsFirst(onScreen: Item[]): Item[] {
  const groups = [...Map.groupBy(onScreen, (item) => popupAround(item.el))];
  const inPopups = new Set(groups.flatMap(([popup, held]) => (popup && held.length <= popupItems ? held : [])));
  return [...inPopups, ...onScreen.filter((item) => !inPopups.has(item))];
}

/** What is on screen, then what follows it, then the top of the page, and last the cells. */
function* byImportance(items: Item[], onScreen: Item[], cells: Set<Item>): Generator<Item> {
  const controls = onScreen.filter((item) => !cells.has(item));
  yield* controls.length > fullScreen ? popupsFirst(controls) : controls;
  const taken = new Set(onScreen);
  const isScrolled = scrollY > 0 || onScreen.some((item) => item.role === "scrollable");
  // The middle one, because bars that are fixed to the screen come first or last in the page.
  const pivot = isScrolled ? Math.max(0, items.indexOf(onScreen[onScreen.length >> 1]!)) : 0;
  // A board that fits the budget is what the page is about.
  if (cells.size <= boardCells) yield* cells;
  for (const item of expanded([...items.slice(pivot), ...items.slice(0, pivot)])) if (!taken.has(item)) yield item;
  if (cells.size > boardCells) yield* cells;
}

function depthOf(item: Item): number {
  let depth = 0;
  for (let up = item.parent; up; up = up.parent) if (!up.dropped) depth++;
  return depth;
}

const isRemark = (item: Item): boolean => item.run!.length <= shortText && hasWords(item.text!);

interface Selection {
  more: boolean;
  trimmed: boolean;
}

function show(item: Item, rank: number): void {
  item.rank = rank;
  for (let up: Item | null = item; up && !up.shown; up = up.parent) up.shown = true;
}

/** It notes in the selection that something was left out. */
function isTooDeep(item: Item, { maxDepth }: SnapshotRequest, chosen: Selection): boolean {
  const tooDeep = maxDepth !== undefined && depthOf(item) >= maxDepth;
  chosen.trimmed ||= tooDeep;
  return tooDeep;
}

/** A container whose content lies past the depth stands for that content, and so counts as a node. */
const isDeepest = (item: Item, { maxDepth }: SnapshotRequest): boolean =>
  maxDepth !== undefined && item.kind === "container" && depthOf(item) === maxDepth - 1;

function withinBudget(items: Item[], ordered: Iterable<Item>, request: SnapshotRequest): Selection {
  const chosen: Selection = { more: false, trimmed: false };
  const from = request.offset ?? 0;
  const to = request.maxNodes ? from + request.maxNodes : anyLength;
  const everyLineCounts = request.all || request.grep;
  let [nodes, texts] = [0, 0];
  for (const item of ordered) {
    const isNode = item.kind === "node" || isDeepest(item, request);
    if (
      (item.kind === "container" && !isNode) ||
      item.dropped ||
      (item.kind === "status" && !everyLineCounts) ||
      isTooDeep(item, request, chosen)
    )
      continue;
    if (isNode || everyLineCounts) {
      if (nodes >= to) return Object.assign(addStatus(chosen, items, request), { more: true });
      if (nodes++ >= from) show(item, nodes - from);
    } else if (nodes >= from && (request.prose || isRemark(item))) {
      if (request.maxNodes && ++texts > textBudget) chosen.trimmed = true;
      else show(item, nodes - from);
    }
  }
  return addStatus(chosen, items, request);
}

function addStatus(chosen: Selection, items: Item[], request: SnapshotRequest): Selection {
  if (request.all || request.grep || request.offset) return chosen;
  const all = items.filter((item) => item.kind === "status" && !isTooDeep(item, request, chosen));
  // The newest messages come last.
  const kept = request.maxNodes ? all.slice(-statusBudget) : all;
  for (const item of kept) show(item, 0);
  chosen.trimmed ||= kept.length < all.length;
  return chosen;
}

/** The items that mention the text, and the controls in the same row. */
function matching(items: Item[], text: string): Item[] {
  const mentions = grepFor(text);
  const hits = new Set<Item>();
  const rows = new Set<Element | null>();
  const holders = new Set<Item | null>();
  for (const item of items) {
    const line = lineOf(item);
    const caption = !line.n && matches(item.el, "input,select,textarea") ? contextOf(item.el, "") : undefined;
    if (![line.n?.replaceAll(" | ", " "), line.n, caption, line.v, line.h, line.t, line.u, `${line.r} "${line.n}"`].some(mentions)) continue;
    hits.add(item);
    if (item.kind === "container" && items.filter((held) => held.parent === item).length <= 15) holders.add(item);
    if (item.row && item.row.textContent.length < 400) rows.add(item.row);
  }
  return items.filter(
    (item) => hits.has(item) || item.role === "iframe" || holders.has(item.parent) || (item.kind === "node" && rows.has(item.row)),
  );
}

function* readSoFar(items: Item[]): Generator<Item> {
  for (const item of items) {
    if (item.content) yield* readSoFar(item.content);
    else yield item;
  }
}

function isDeferred(): boolean {
  const owner = location.href === "about:blank" ? (frameElement as HTMLIFrameElement | null) : null;
  return owner?.loading === "lazy" && owner.src.startsWith("http");
}

export function snapshot(request: SnapshotRequest): Snapshot {
  const { roots, blocked } = rootsOf(request);
  const lazy = request.maxNodes > 0 && !request.grep && hasMoreElementsThan(largePage);
  const wantsProse = request.all || request.grep || request.prose || (request.maxNodes > 0 && !lazy);
  const options: OutlineOptions = {
    all: request.all ?? false,
    longestRun: wantsProse ? anyLength : shortText,
    lazyExcept: lazy ? alwaysRead() : undefined,
    partlyDrawn: partlyDrawnLists(roots),
  };
  const items = roots.flatMap((root) => outline(root, options));
  const found = request.grep ? matching(items, request.grep) : items;
  // What is looked for may be behind a modal, whose own controls are then the next step.
  const candidates = blocked && !found.some((item) => item.kind === "node") ? items : found;
  const fits = !request.maxNodes || request.grep;
  const onScreen = fits
    ? []
    : items.filter((item) => item.kind !== "unread" && item.kind !== "container" && !item.dropped && isOnScreen(item));
  const cells = cellsAmong(onScreen);
  const { more, trimmed } = withinBudget(items, fits ? candidates : byImportance(items, onScreen, cells), request);

  // A page that fits also gives its prose, so that a later delta can start from this snapshot.
  const complete = !more && !trimmed && !lazy && request.maxNodes > 0 && !request.all && !request.grep && !request.offset;
  const listed = (lazy ? [...readSoFar(items)] : items).filter(
    (item) => !item.dropped && (item.shown || (complete && item.kind === "text")),
  );
  const lines = listed.map((item) => place(lineOf(item, options.partlyDrawn.get(item.el)), item, request));
  nameWires(listed, lines);
  const isTicking = takeTicking(request.since);
  if (request.prose) {
    const news = takeNews(listed, lines, request.since || undefined);
    tellApart(listed, lines, news);
    listed.forEach((item, index) => rankForDelta(lines[index]!, item, news, isTicking));
  } else {
    forgetLines();
    tellApart(listed, lines);
  }
  const page = {
    url: location.href,
    title: document.title,
    modal: blocked,
    loading: document.readyState === "loading",
    deferred: isDeferred(),
  };
  const huge = more && hasMoreElementsThan(hugePage);
  const chart = cells.size > boardCells ? [...cells] : [];
  const counts = { onScreen: onScreen.filter((item) => item.kind === "node").length - chart.length, enough: chart[sampleCells - 1]?.rank };
  return { ...page, ...counts, lines: packed(withValidation(listed, lines)), more, trimmed, complete, huge };
}

const deltaRank = { onScreen: 0, offScreen: 1, unchanged: 2 };

/** A delta puts first what is on screen, and last what changes by itself. */
function rankForDelta(line: Line, item: Item, news: Set<Line>, isTicking?: (el: Element) => boolean): void {
  line.o = !news.has(line) ? deltaRank.unchanged : isOnScreen(item) ? deltaRank.onScreen : deltaRank.offScreen;
  if (news.has(line) && isTicking?.(item.el)) line.z = true;
}

function place(line: Line, item: Item, request: SnapshotRequest): Line {
  line.d = depthOf(item);
  line.o = request.maxNodes ? item.rank : 0;
  if (isDeepest(item, request)) line.k = undefined;
  if (!item.shown) line.x = true;
  if (!line.k && rootOf(item.el) !== document) line.w = true;
  return line;
}

/** Adds the browser's own message under each field that it has refused. */
function withValidation(items: Item[], lines: Line[]): Line[] {
  if (!lines.some((line) => line.s?.includes("invalid"))) return lines;
  return lines.flatMap((line, index) => {
    const el = items[index]!.el as HTMLInputElement;
    // The message may quote the value.
    const message = line.s?.includes("invalid") && !(isSecret(el) && el.value) ? el.validationMessage : "";
    return message ? [line, { k: "s", i: idOf(el), d: (line.d ?? 0) + 1, o: line.o, n: clean(message) }] : line;
  });
}
