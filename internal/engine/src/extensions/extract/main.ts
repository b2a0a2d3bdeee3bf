// Reads the records of a table, a grid or a list. Package extract turns the pages, and decides when to wait.
import { attr, box, isConnected, isFrame, matches, scrollTo, within } from "../../dom/dom.ts";
import type { Extension } from "../../kit.ts";
import type { Step, Target } from "../../targets/query.ts";
import { Columns } from "./columns.ts";
import { type Candidate, candidatesIn, menus, selectorFor } from "./detect.ts";
import { type Field, fieldSource } from "./fields.ts";
import { type Inferred, inferFields } from "./infer.ts";
import { isVirtual, Pane, turn } from "./room.ts";
import { asksForPassword, isLoading, isOff, laterPagesInWords, pagerOf, tableBeside, totalInWords } from "./signs.ts";
import { engine, isShown, type Row, type Source, type Values } from "./source.ts";
import { bodyRows, tableSource } from "./table.ts";
import { type Progress, saysLoading, Walker } from "./virtual.ts";

interface Plan {
  /** The table, or the items of a list. */
  target: string;
  fields?: Inferred[];
  /** For a table: its rows, and whether its cells are numbered. */
  rows?: string;
  numbered?: boolean;
  count: number;
  /** Set when the target is a frame, in which to look next. */
  frame?: boolean;
}

function planFor({ el, items, item, count }: Candidate, inFull: boolean): Plan {
  if (items) return inFull ? { target: selectorFor(items, item), fields: inferFields(items), count } : { target: selectorFor([el]), count };
  const [target, row] = [selectorFor([el]), bodyRows(el)[0]?.pieces[0]];
  const inBody = matches(el, "table") ? "> tbody > tr:has(> td)" : "table:not([aria-hidden=true]) > tbody > tr:has(> td)";
  const rows = `${target} ${row && matches(row, "tr") ? inBody : "[role=row]:not(:has([role=columnheader]))"}`;
  return { target, count, rows, numbered: !!row && matches(row, ":has([aria-colindex])") };
}

const areaOf = (el: Element): number => box(el).height * box(el).width;

/** Chooses what to read, and lists what else there is. */
function extractPlan(request: Target): Plan & { others: Plan[]; inFrame: boolean } {
  const matched = request.steps.length ? engine.all(request).filter(isShown) : [];
  const holdsRecords = (el: Element): boolean => isFrame(el) || matches(el, "table,ul,ol,[role=grid],[role=table],[role=list]");
  const isItems = matched.length > 1 && !matched.some(holdsRecords);
  const inFrame = window !== top;
  if (isItems) return { target: "", fields: inferFields(matched), count: matched.length, others: [], inFrame };
  const whole = document.body ?? document.documentElement;
  const root = matched.length && !isFrame(matched[0]!) ? engine.only(request) : engine.subject(request, whole).el;
  const [best, ...rest] = candidatesIn(root, root !== whole);
  const frame = engine.selectDeep(root, "iframe,frame").filter(isShown).toSorted((a, b) => areaOf(b) - areaOf(a))[0];
  if (frame && !request.steps.length && (best?.score ?? 0) < 30) {
    return { target: selectorFor([frame]), frame: true, count: 0, others: [], inFrame };
  }
  // A page that has nothing but its menus may still be about to draw its list.
  if (!best || (root === whole && best.items && within(best.el, menus))) throw new engine.Problem({ kind: "no-match" });
  const isApart = (other: Candidate): boolean =>
    other.score > best.score / (other.items ? 30 : 1000) && !best.el.contains(other.el) && !other.el.contains(best.el);
  return { ...planFor(best, true), others: rest.filter(isApart).slice(0, 5).map((other) => planFor(other, false)), inFrame };
}

/** Where an earlier page or batch ended, so that one which only adds to it is read from there. */
interface Mark {
  count: number;
  first: string;
  last: string;
}

interface Request extends Target {
  /** What to read in the document that the steps lead to, if that is not their own matches. */
  target: Step[];
  /** Without any it is a table. */
  fields: Field[];
  after: Mark | null;
  /** Set when the list was only scrolled since then. */
  feed: boolean;
  limit: number;
}

interface Batch extends Progress {
  headings?: (string | null)[];
  loading?: boolean;
}

/** The list that is being read. */
interface Reading {
  source: Source;
  /** The records that have been read and not yet handed over. */
  rest: Values[];
  walker?: Walker;
  /** Its last row. */
  last?: WeakRef<Element>;
}

let reading: Reading | undefined;
/** The walker of the last page that was read to its end, and what to scroll back. */
let finished: Pick<Reading, "walker" | "last"> = {};
let scrolled: { restore(): void }[] = [];

const batchSize = 1000;
const keyOf = (source: Source, row: Row | undefined): string => JSON.stringify(row ? source.read([row]) : null);

const isStandIn = (record: Values): boolean => record.some(saysLoading) && record.every((value) => !value || saysLoading(value));
const stepsOf = ({ steps, target }: Request): Step[] => (target.length ? target : steps);

function sourceOf(request: Request): Source {
  // The steps are taken for their way into a frame.
  const frame = request.steps.length && request.target.length ? engine.all(request)[0] : undefined;
  if (frame && isFrame(frame)) engine.subject(request, frame);
  return request.fields.length ? fieldSource(stepsOf(request), request.fields) : tableSource(engine.only({ steps: stepsOf(request) }));
}

/** How many of the rows were there before. */
function alreadyRead(source: Source, rows: Row[], after: Mark | null): number {
  if (!after) return 0;
  const last = finished.last?.deref();
  const kept = last ? rows.findIndex((row) => row.pieces[0] === last) : -1;
  const startsAlike = keyOf(source, rows[0]) === after.first;
  if (kept >= 0 && keyOf(source, rows[kept]) === after.last && (kept < rows.length - 1 || startsAlike)) return kept + 1;
  return rows.length > after.count && startsAlike && keyOf(source, rows[after.count - 1]) === after.last ? after.count : 0;
}

/** Starts on the list as it is now. It can be called again, for as long as the page is changing. */
async function extractBegin(request: Request): Promise<Batch & { continued: boolean; mark?: Mark; virtual?: boolean }> {
  const source = sourceOf(request);
  const rows = source.rows();
  if (!rows.length && request.fields.length) throw new engine.Problem({ kind: "no-match" });
  const inList = rows[0]?.pieces[0] ?? engine.only({ steps: stepsOf(request) });
  const lines = rows.length && inList !== document.documentElement ? (source.byLine?.() ?? source) : undefined;
  const drawn = lines?.rows() ?? [];
  const pane = drawn.length ? new Pane(drawn[0]!.pieces[0]!) : undefined;
  const declared = source.declared()[0] ?? 0;
  if (finished.walker && (request.feed || finished.walker.holdsAnchor())) {
    // What an earlier look has read must be kept, since the walker has moved on.
    const rest = reading?.walker === finished.walker ? reading.rest : [];
    const progress = await finished.walker.read(request.limit, false);
    reading = { source, rest: [...rest, ...progress.records], walker: finished.walker };
    const loading = !!progress.waiting || isLoading(inList);
    return { records: reading.rest, continued: true, virtual: true, headings: source.headings?.(), loading };
  }
  if (pane && (isVirtual(drawn, pane, declared < 0 || declared > rows.length) || Columns.of(drawn))) {
    const walker = new Walker(lines!, pane);
    const last = finished.last?.deref();
    const continued = !!last && isConnected(last) && alreadyRead(source, rows, request.after) > 0;
    scrolled.push(walker);
    await walker.start();
    if (continued) walker.continueAfter(last);
    const first = await walker.read(1, false);
    // The next call would begin anew, so a doubt that has stood this long is settled here.
    const { records, waiting } = first.waiting === "doubt" ? await walker.read(1, true) : first;
    reading = { source, rest: records, walker };
    return { records, continued, virtual: true, headings: source.headings?.(), loading: waiting === "rows" };
  }
  const skipped = alreadyRead(source, rows, request.after);
  const rest = source.read(rows.slice(skipped, skipped + request.limit));
  const mark = { count: rows.length, first: keyOf(source, rows[0]), last: keyOf(source, rows.at(-1)) };
  reading = { source, rest, last: rows.length ? new WeakRef(rows.at(-1)!.pieces[0]!) : undefined };
  const isPage = !lines && rows.length > 0;
  const loading = isPage ? rest.flat().some(saysLoading) : isLoading(inList) || rest.slice(-50).some(isStandIn);
  return { records: rest.slice(0, batchSize), continued: skipped > 0, mark, headings: source.headings?.(), loading };
}

/** The next records of the list that was begun, the first ones included. */
async function extractMore({ limit, trust }: { limit: number; trust: boolean }): Promise<Progress> {
  const { rest, walker } = reading!;
  const progress =
    walker && !rest.length ? await walker.read(limit, trust) : { records: rest.splice(0, batchSize), done: !rest.length && !walker };
  if (progress.done) finished = { walker, last: reading!.last };
  return progress;
}

interface Signs {
  declared: number[];
  pager?: string;
  /** The pager shows the number of a later page. */
  numbered?: boolean;
  /** The words that count further pages. */
  laterPages?: string;
  footer?: Values[];
  /** A table that holds further columns. */
  beside?: string;
  columns: number;
  feed: boolean;
}

/** What the page says of the list that has been read. */
function extractEnd({ count }: { count: number }): Signs {
  const { source } = reading!;
  const rows = source.rows().map((row) => row.pieces[0]!);
  const isList = rows.length > 0 && rows[0] !== document.documentElement;
  const total = isList && !source.declared().length ? totalInWords(rows[0]!, count) : undefined;
  const grid = isList && source.headings ? rows[0]!.closest("[aria-colcount]") : null;
  return {
    declared: total === undefined ? source.declared() : [total],
    ...(isList ? pagerOf(rows[0]!, rows.at(-1)!) : {}),
    laterPages: isList ? laterPagesInWords(rows[0]!) : undefined,
    footer: source.footer?.(),
    beside: isList && source.headings ? tableBeside(rows[0]!, source.headings(), rows.length) : undefined,
    columns: Number(grid && attr(grid, "aria-colcount")),
    feed: isList && !!rows[0]!.closest("[role=feed]"),
  };
}

/** Scrolls to the end of the list, where a feed loads more. It reports whether anything moved. */
async function extractReachEnd(): Promise<boolean> {
  const last = reading!.source.rows().at(-1)?.pieces[0];
  if (!last || last === document.documentElement) return false;
  const panes = [new Pane(last), new Pane(document.body)];
  scrolled.push(...panes);
  const before = panes.map((pane) => pane.at);
  const pane = panes[0]!;
  // A feed that watches its end needs to see that come into view, also when it is there already.
  if (!finished.walker && pane.at + pane.size >= pane.length - 1 && pane.scrollTo(pane.at - pane.size)) await turn(1);
  scrollTo(pane.el === panes[1]!.el ? last : pane.el, "end", "nearest");
  await turn(1);
  pane.scrollTo(pane.length);
  await turn(1);
  return panes.some((one, i) => one.at !== before[i]);
}

function extractRestore(): void {
  for (const moved of scrolled.toReversed()) moved.restore();
  [reading, finished, scrolled] = [undefined, {}, []];
}

/** The state of the control that turns the page. Of two that do the same, at the top and the foot, the first will do. */
function extractNext(request: Target & { wasLink: boolean }): { state: "gone" | "off" | "on"; nth?: number; isLink?: boolean } {
  const found = engine.all(request);
  const shown = found.filter(engine.isVisible);
  const control = (el: Element): Element => el.closest("a,button,[role=button]") ?? el;
  const isLink = shown.some((el) => el.closest("a[href]") && /^(pointer|auto)$/.test(getComputedStyle(el).cursor));
  // On its last page, many a pager leaves the link's words as plain text, or makes them look so.
  const isPlain = (el: Element): boolean =>
    request.wasLink && !isLink && engine.roleOf(el) !== "button" && /^(auto|default|text|not-allowed)$/.test(getComputedStyle(el).cursor);
  if (!shown.length || shown.map(control).every((el) => isOff(el) || isPlain(el))) return { state: found.length ? "off" : "gone" };
  const isTwin = shown.length > 1 && new Set(shown.map((el) => `${attr(control(el), "href")} ${engine.nameOf(control(el))}`)).size === 1;
  return { state: "on", isLink, nth: isTwin ? found.indexOf(shown[0]!) : undefined };
}

export const extension: Extension = (kit) => {
  Object.assign(engine, kit);
  return {
    extractPlan, extractBegin, extractMore, extractEnd, extractReachEnd, extractRestore, extractNext,
    extractAsksForPassword: asksForPassword,
  };
};
