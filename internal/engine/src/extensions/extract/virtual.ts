// Scrolls through a list that draws only the rows near the screen. Each step keeps the last row that was read
// in the document, so that no row is dropped or read twice whatever the list does with its elements.
import { matches } from "../../dom/dom.ts";
import { Columns, columnsOf, narrow } from "./columns.ts";
import { Pane, roomOf, turn } from "./room.ts";
import { engine, type Row, type Source, type Values } from "./source.ts";

interface Placed extends Row {
  top: number;
  bottom: number;
  /** What it shows, once that has been asked. */
  records?: Values[];
  text?: string;
}

/** What may be a row that is not finished, and may as well be the data. It is believed once it has stayed for a while. */
type Doubt = "recycled" | "changed" | "ticking" | "gap" | "end" | "columns" | `blank ${number}`;
/** "rows" is never believed: the rows that belong here are missing, or say that they are loading. */
type Wait = Doubt | "rows";

export interface Progress {
  records: Values[];
  done?: boolean;
  waiting?: "rows" | "doubt";
}

// How long one call goes on, and how long it waits for the page before the Go side is asked what to do.
const slice = 300;
// How long a list that corrects rows after drawing them is given for that.
const lateness = 120;

export const saysLoading = (value: string | null | undefined): boolean =>
  /^(loading|please wait)\b.{0,30}(\.\.\.|…)$|^(\.\.\.|…)$/i.test(value ?? "");
const heightOf = (row: Placed): number => row.bottom - row.top;
const adjoins = (row: Placed, before: Placed): boolean => row.top - before.bottom < Math.min(heightOf(row), heightOf(before)) * 0.9;
const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Adds the values of further columns to a record. */
function fillIn(record: Values, more: Values): void {
  more.forEach((value, i) => (record[i] ||= value ?? record[i] ?? value));
}

export class Walker {
  pane: Pane;
  readonly #source: Source;
  #columns: Columns | undefined;
  /** The last row that was read. */
  #anchor: Placed | undefined;
  /** What each element showed when it was read, and as which row. */
  readonly #shown = new WeakMap<Element, { text: string; place: number }>();
  readonly #filled = new Set<number>();
  readonly #believed = new Map<Doubt, number>();
  /** Set while it believes what it had been waiting on. */
  #trusted: Set<Doubt> | undefined;
  /** How far past the anchor it can scroll while that stays drawn. */
  #lead = 0;
  #leadIsFinal = false;
  #isLate: boolean | undefined;
  /** The last rows that were read, and where the pane then stood. */
  #recent: Placed[] = [];
  #readAt = 0;
  #isLost = false;
  /** The search for the anchor has come back to where that was read, without finding it. */
  #isBack = false;
  /** The columns that have been seen to change by themselves, and so cannot tell a row. */
  readonly #ticking = new Set<number>();
  /** A list whose rows differ in height measures them in the next frame, and misplaces the rest if it is scrolled before. */
  #needsFrames = false;
  /** The most that the pane has been long. It is -Infinity once the end has been visited again. */
  #longest = 0;

  constructor(source: Source, pane: Pane) {
    this.#source = source;
    this.pane = pane;
  }

  async start(): Promise<void> {
    this.#columns = Columns.of(this.#source.rows());
    await this.#columns?.survey(this.#source);
  }

  restore(): void {
    narrow();
    this.#columns?.pane.restore();
    this.pane.restore();
  }

  /** Takes the rows so far as read, in a list that has only now begun to drop some. */
  continueAfter(row: Element): void {
    const last = this.#look().find(({ pieces }) => pieces.some((piece) => piece.contains(row)));
    this.#readAt = this.pane.at;
    if (last) this.#anchor = this.#kept(last);
  }

  /** Whether the last row that was read is still in its place. */
  holdsAnchor(): boolean {
    const anchor = this.#anchor;
    return !!anchor && this.#look().some((row) => Math.abs(row.top - anchor.top) < 50 && this.#isSame(row, anchor));
  }

  /** Reads on. With `trust` it believes what it has been waiting on. */
  async read(limit: number, trust: boolean): Promise<Progress> {
    const records: Values[] = [];
    const began = performance.now();
    this.#trusted = trust ? new Set() : undefined;
    for (let attempt = 0, since = began; ; ) {
      const step = await this.#step(attempt);
      if (step === "done") return { records, done: true };
      if (typeof step !== "string") {
        records.push(...step);
        [attempt, since, this.#trusted] = [0, performance.now(), undefined];
        if (records.length >= limit || since - began > slice) return { records };
      } else if (performance.now() - since > slice) {
        return { records, waiting: step === "rows" ? "rows" : "doubt" };
      }
      await turn(typeof step === "string" ? ++attempt : Number(this.#needsFrames));
    }
  }

  #look(): Placed[] {
    const rows = this.#source.rows().map((row): Placed => {
      const [top, bottom] = this.pane.extent(row.pieces[0]!);
      return { ...row, top, bottom };
    });
    const drawn = rows.filter((row) => row.bottom > row.top);
    const indexed = drawn.every((row) => row.index);
    if (!indexed) for (const row of drawn) row.index = undefined;
    return drawn.toSorted((a, b) => (indexed ? a.index! - b.index! : Math.round(a.top - b.top)));
  }

  #recordsOf(row: Placed): Values[] {
    return (row.records ??= this.#source.read([row]));
  }

  #textOf(row: Placed): string {
    return (row.text ??= row.pieces.map((piece) => piece.textContent).join("") || JSON.stringify(this.#recordsOf(row)));
  }

  /** A row as it is now, for when its elements show another. */
  #kept(row: Placed): Placed {
    return { ...row, text: this.#textOf(row), records: this.#recordsOf(row) };
  }

  /** The columns in which two rows differ, but for those that tick. */
  #differences(row: Placed, other: Placed): number[] {
    const [own, others] = [this.#recordsOf(row).flat(), this.#recordsOf(other).flat()];
    return [...own.keys()].filter((i) => own[i] !== others[i] && !this.#ticking.has(i));
  }

  #isSame(row: Placed, other: Placed | undefined): boolean {
    return !!other && (this.#ticking.size ? !this.#differences(row, other).length : this.#textOf(row) === this.#textOf(other));
  }

  /** Whether to go on waiting. A doubt that has twice proved idle is not raised again. */
  #doubts(doubt: Doubt): boolean {
    const times = this.#believed.get(doubt) ?? 0;
    if (this.#trusted && !this.#trusted.has(doubt)) this.#believed.set(doubt, times + 1);
    this.#trusted?.add(doubt);
    return !this.#trusted && times < 2;
  }

  async #step(attempt: number): Promise<Values[] | Wait | "done"> {
    const rows = this.#look();
    if (!rows.length) return "rows";
    // A grid that was still empty had nothing to scroll.
    const pane = this.#anchor ? this.pane : new Pane(rows[0]!.pieces[0]!);
    if (pane.el !== this.pane.el) {
      this.pane = pane;
      return "rows";
    }
    if (this.#longest >= 0) this.#longest = Math.max(this.#longest, this.pane.length);
    const [top, bottom] = roomOf(rows, this.pane, true);
    const start = this.#anchor ? this.#afterAnchor(rows, attempt) : this.#atTop(rows, top);
    if (typeof start === "string") return start;
    const { run, wait } = this.#readyRun(rows.slice(start), attempt);
    if (wait) return wait;
    if (run.length) return this.#take(run, rows[0]!);
    const anchor = this.#anchor!;
    const isLast = start === rows.length;
    if (isLast && bottom - anchor.bottom < Math.min(heightOf(anchor) / 2, 8)) {
      return !anchor.index && this.#longest - this.pane.length > heightOf(anchor) / 2 ? this.#returnToEnd() : "done";
    }
    if (this.#scrollOn()) return "rows";
    return isLast && bottom <= this.pane.at + this.pane.size + 1 ? (this.#doubts("end") ? "end" : "done") : "rows";
  }

  #atTop(rows: Placed[], top: number): number | Wait {
    const first = rows[0]!;
    if (first.top - top < first.bottom - first.top) return 0;
    if (this.pane.scrollTo(top) || first.top > this.pane.at + this.pane.size) return "rows";
    return this.#doubts("gap") ? "gap" : 0;
  }

  /** The position, among the rows, of the one that follows the anchor. */
  #afterAnchor(rows: Placed[], attempt: number): number | Wait {
    const anchor = this.#anchor!;
    const distance = (row: Placed): number => Math.abs(row.top - anchor.top);
    const inPlace = (row: Placed): boolean =>
      anchor.index && row.index ? row.index === anchor.index : distance(row) < heightOf(anchor) / 2;
    const isNear = (row: Placed): boolean => inPlace(row) || distance(row) < this.pane.size || this.#isLost;
    const alike = rows.filter((row) => isNear(row) && this.#isSame(row, anchor));
    const followsSame = (row: Placed): boolean => row === rows[0] || this.#isSame(rows[rows.indexOf(row) - 1]!, this.#recent.at(-2));
    const likely = alike.length > 1 ? alike.filter(followsSame) : alike;
    const byText = likely.findLast(inPlace) ?? (likely.length === 1 ? likely[0] : alike.findLast(inPlace));
    if (!byText && !anchor.index) return this.#searchAnchor(rows, attempt);
    const found = byText ?? rows.findLast(inPlace);
    if (found) {
      this.#isLost = this.#isBack = false;
      if (!alike.includes(found) && this.#doubts("changed")) return "changed";
      Object.assign(anchor, { top: found.top, bottom: found.bottom, index: found.index });
      return rows.indexOf(found) + 1;
    }
    const next = rows.find((row) => row.top > anchor.top);
    if (next && anchor.index && next.index === anchor.index + 1) return rows.indexOf(next);
    if (next && attempt > 1) {
      this.#lead = Math.max(-this.pane.size / 2, this.#lead - (next.top - anchor.top));
      this.#leadIsFinal = true;
    }
    this.#scrollOn();
    return "rows";
  }

  /** Nothing numbers the rows, and the anchor is not among them. It is looked for, since the row in its place may be any other. */
  #searchAnchor(rows: Placed[], attempt: number): Wait {
    const { at, size } = this.pane;
    const last = rows.at(-1)!;
    if (last.bottom <= at || rows[0]!.top >= at + size) return "rows";
    // Between two moves the list gets time to draw. The reason stays the same meanwhile, since a call may end at any attempt.
    if (attempt % 3 < 2) return this.#isBack ? "ticking" : "rows";
    if (!this.#isLost) this.#lead = Math.max(-size / 2, this.#lead > 0 ? 0 : this.#lead - heightOf(last));
    this.#isLost = this.#needsFrames = this.#leadIsFinal = true;
    const isShortOfIt = rows.slice(-2).every((row) => this.#recent.some((read) => this.#isSame(row, read)));
    this.#isBack = !this.pane.scrollTo(isShortOfIt ? last.top : Math.max(this.#readAt, at - size / 2)) && !isShortOfIt;
    if (!this.#isBack) return "rows";
    if (this.#doubts("ticking")) return "ticking";
    // This is where it was read, so it is the row that differs least. -1 stands for a text that is in no column.
    const [least] = rows.map((row) => this.#differences(row, this.#anchor!)).toSorted((a, b) => a.length - b.length);
    for (const column of [-1, ...least!]) this.#ticking.add(column);
    return "ticking";
  }

  /** A list that guesses its length, and has taken back some of it, may have lost its last row with that. A jump makes it count again. */
  async #returnToEnd(): Promise<Wait> {
    this.#longest = -Infinity;
    for (const place of [this.pane.at - 3 * this.pane.size, Number.MAX_SAFE_INTEGER]) {
      this.pane.scrollTo(Math.min(place, this.pane.length));
      await turn(1);
    }
    return "rows";
  }

  #scrollOn(): boolean {
    const { top, bottom } = this.#anchor!;
    return this.pane.scrollTo(bottom - Math.min((bottom - top) / 2, 20) + this.#lead);
  }

  /** The rows from the first on that follow each other and are drawn whole, or what to wait for. */
  #readyRun(rows: Placed[], attempt: number): { run: Placed[]; wait?: Wait } {
    let before: Placed | undefined = this.#anchor;
    for (const [i, row] of rows.entries()) {
      const follows = !before || (row.index ? row.index === before.index! + 1 : adjoins(row, before));
      const inView = (follows ? row.top : before!.bottom) < this.pane.at + this.pane.size - 1 && row.bottom > this.pane.at;
      // Beyond a gap that goes off screen is a row that the list keeps for its own reasons, such as the focus.
      if (!follows && row.top > this.pane.at + this.pane.size) return { run: rows.slice(0, i) };
      const wait = !follows && this.#doubts("gap") ? "gap" : this.#unfinished(row);
      // Some lists fill a row only once it is in view.
      if (wait && !inView && attempt > 3) {
        if (!i) [this.#lead, this.#leadIsFinal] = [Math.min(this.#lead, 0), true];
        return { run: rows.slice(0, i) };
      }
      if (wait) return { run: [], wait };
      before = row;
    }
    return { run: rows };
  }

  #unfinished(row: Placed): Wait | undefined {
    const records = this.#recordsOf(row);
    const values = records.flat();
    const text = this.#textOf(row);
    if (matches(row.pieces[0]!, "[aria-busy=true]") || values.some(saysLoading) || saysLoading(text.trim())) return "rows";
    if (!text.trim() || /^\[[[\]",nul]*\]$/.test(text)) return "rows";
    const was = this.#shown.get(row.pieces[0]!);
    if (was && was.text === text && was.place !== (row.index ?? row.top) && this.#doubts("recycled")) return "recycled";
    const isBlank = (value: Values[number]): boolean =>
      typeof value === "string" ? /^(loading)?$/i.test(value) : value === null && !this.#columns;
    for (const record of records) {
      const blank = record.findIndex((value, i) => this.#filled.has(i) && isBlank(value));
      if (blank >= 0 && this.#doubts(`blank ${blank}`)) return `blank ${blank}`;
    }
    return undefined;
  }

  async #take(run: Placed[], firstDrawn: Placed): Promise<Values[] | Wait> {
    // The first rows that scrolling brings show whether this list corrects what it has drawn.
    if (this.#anchor && (this.#isLate ?? true)) {
      const words = (rows: Placed[]): string => rows.map((row) => this.#textOf(row)).join("\n");
      const before = words(run);
      await sleep(lateness);
      engine.endPass();
      const later = this.#again(run);
      const changed = words(later) !== before;
      this.#isLate ||= changed;
      if (later.length < run.length || (changed && this.#doubts("changed"))) return "changed";
      run = later;
    }
    const read = this.#columns ? await this.#readAcross(run, this.#columns) : { now: run, records: this.#source.read(run) };
    if (typeof read === "string") return read;
    const { now, records } = read;
    for (const record of records) record.forEach((value, i) => value && this.#filled.add(i));
    for (const row of now) this.#shown.set(row.pieces[0]!, { text: this.#textOf(row), place: row.index ?? row.top });
    if (this.#anchor && !this.#leadIsFinal) this.#lead = Math.max(0, Math.min(this.pane.at - firstDrawn.bottom, 3 * this.pane.size));
    this.#recent = [...this.#recent.slice(-100), ...now.map((row) => this.#kept(row))];
    // A page that has just been turned may draw its first rows before it scrolls to them.
    this.#readAt = Math.min(this.pane.at, now.at(-1)!.top);
    this.#needsFrames ||= now.some((row) => Math.abs(heightOf(row) - heightOf(now[0]!)) > 2);
    this.#anchor = this.#recent.at(-1);
    this.#scrollOn();
    return records;
  }

  /** The same rows as they are drawn now. */
  #again(run: Placed[]): Placed[] {
    const now = new Map(this.#look().map((row) => [row.index ?? Math.round(row.top), row]));
    return run.flatMap((row) => now.get(row.index ?? Math.round(row.top)) ?? []);
  }

  async #readAcross(run: Placed[], columns: Columns): Promise<{ now: Placed[]; records: Values[] } | Wait> {
    const merged: Values[][] = run.map(() => []);
    let missing = columns.all;
    let wanted: number | undefined;
    for (let attempt = 0, since = performance.now(), rows = run; ; rows = this.#again(run)) {
      if (rows.length < run.length) return "rows";
      const drawn = rows.map(columnsOf);
      const lacking = wanted !== undefined && drawn.some((some) => !some.has(wanted!));
      // A row of another kind, such as a group's title, may have no cell in a column. All rows do not.
      const wait = lacking && drawn.every((some) => !some.has(wanted!)) ? "rows" :
        lacking && this.#doubts("columns") ? "columns" : rows.map((row) => this.#unfinished(row)).find(Boolean);
      if (wait && performance.now() - since > slice) return wait;
      if (!wait) {
        rows.forEach((row, i) => this.#recordsOf(row).forEach((record, j) => fillIn((merged[i]![j] ??= []), record)));
        missing = missing.filter((column) => column !== wanted && !drawn.every((some) => some.has(column)));
        if (!missing.length) return { now: rows, records: merged.flat() };
        [wanted, attempt, since] = [columns.reveal(missing), -1, performance.now()];
      }
      await turn(++attempt);
    }
  }
}
