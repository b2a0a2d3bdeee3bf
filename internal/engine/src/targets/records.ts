// Tells a row that has changed from one that a list has given to another record.
// A record is known by its name: the first thing in its row that the rows beside it did not show.
import { box, closest, contains, focused, isConnected, isEditable, matches } from "../dom/dom.ts";
import { perPass } from "../dom/memo.ts";
import { type Field, isDeclaredRow, kinds, type Reading, readingOf, rowsAround, siblingsOf } from "./repeats.ts";

/** What a row showed when it was last seen to be the same, and what its neighbours did. */
export interface RowRecord {
  row: Element;
  fields: Reading;
  neighbours: Reading[];
  reused: boolean;
}

const records = new WeakMap<Element, RowRecord>();

const nearby = 3;
// How far a record is looked for, to see whether the list has shifted.
const farthest = 40;

const neighboursOf = (row: Element): Reading[] => siblingsOf(row, nearby).map(readingOf);
const shows = (reading: Reading, field: Field): boolean => reading.some((other) => other.text === field.text);
const isContent = (field: Field): boolean => field.kind === "text" || field.kind === "label" || field.kind === "quantity";
const withoutCounts = (text: string): string => text.replace(/(?<=^|[\s(])\d[\d.,]*(?=$|[\s)])/g, "#");
// The name of a file, a host or a mailbox means another one when any of it differs.
const isExact = (name: Field): boolean => /[^\s.]\.[a-z][a-z\d]{0,5}$/i.test(name.text);
const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/);

/** The fields that tell a row from others, the best name first. */
function tellingFields(fields: Reading, others: Reading[]): Reading {
  const unique = fields.filter((field) => !others.some((other) => shows(other, field)));
  return unique.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
}

// Among twins nothing is telling, but their text is still what they are.
const nameAmong = (fields: Reading, others: Reading[]): Field | undefined => {
  const [best] = tellingFields(fields, others);
  return best && best.kind !== "place" ? best : (fields.find((field) => field.kind === "text") ?? best);
};

/** Whether a name is still there, but for a count in it: "Inbox (3)" is, beside "Drafts (1)", and "Person 3" is not. */
function keepsName(name: Field, now: Reading, neighbours: Reading[]): boolean {
  const stem = withoutCounts(name.text);
  const hasStem = (reading: Reading): boolean => reading.some((field) => withoutCounts(field.text) === stem);
  return shows(now, name) || (name.kind !== "quantity" && !isExact(name) && neighbours.length > 0 && hasStem(now) && !neighbours.some(hasStem));
}

/** The names of a record's former neighbours. */
function namesBeside({ fields, neighbours }: RowRecord): Field[] {
  return neighbours.flatMap((own) => nameAmong(own, [fields, ...neighbours.filter((other) => other !== own)]) ?? []);
}

const takesTyping = (el: Element): boolean => isEditable(el) || matches(el, "textarea, input:not([type=checkbox], [type=radio])");

/** Whether one text is the other with words added. */
function isReworded(before: string, after: string): boolean {
  const [shorter, longer] = [wordsOf(before), wordsOf(after)].toSorted((a, b) => a.length - b.length) as [string[], string[]];
  return shorter.every((word) => longer.includes(word));
}

/** Whether a row has only closed, as a section of an accordion does: it shows nothing new, and still something that tells it. */
const hasFolded = ({ row, fields, neighbours }: RowRecord, now: Reading, telling: Reading): boolean =>
  now.every((field) => shows(fields, field) || field.kind === "place" || (!isContent(field) && neighbours.some((other) => shows(other, field)))) &&
  telling.some((field) => (field.kind === "text" || field.kind === "label") && shows(now, field)) &&
  matches(row, "[aria-expanded=false], :has([aria-expanded=false])");

function isOtherRecord(record: RowRecord, now: Reading, typedIn: Element | null): boolean {
  const { row, neighbours } = record;
  const drawn = record.fields.filter((field) => !field.column || now.some((other) => other.column === field.column));
  const name = nameAmong(drawn, neighbours);
  const telling = tellingFields(drawn, neighbours);
  const lost = telling.filter((field) => !shows(now, field));
  if (!name || (shows(now, name) && !lost.length)) return false;
  if (lost.some((field) => field.kind === "key") && now.some((field) => field.kind === "key")) return true;

  // The list has shifted if another row fits the record better, or this row has taken over from a neighbour.
  const others = siblingsOf(row, farthest).map(readingOf);
  const fit = (reading: Reading): number => [name, ...telling].filter((field) => field.kind !== "place" && shows(reading, field)).length;
  const isTwin = neighbours.some((other) => shows(other, name));
  if (!isTwin && others.some((other) => shows(other, name) && fit(other) > fit(now))) return true;
  const beside = namesBeside(record);
  const hasLeft = (other: Field): boolean => !others.some((reading) => keepsName(other, reading, [record.fields]));
  if (beside.some((other) => other.kind !== "place" && shows(now, other) && !shows(record.fields, other) && hasLeft(other))) return true;
  if (hasFolded(record, now, telling)) return false;

  // A row's number says nothing of what is in the row.
  const isNumbering = (field: Field): boolean => field.kind === "place" || (field === record.fields[0] && /^\d+\.?$/.test(field.text));
  const kept = telling.filter((field) => shows(now, field) && !isNumbering(field));
  const lostContent = lost.filter(isContent);
  if (keepsName(name, now, neighbours)) {
    const lostTexts = lostContent.filter((field) => field.kind === "text" && field !== name);
    return lostTexts.length > kept.length && lost.some((field) => field.kind === "address");
  }

  // The name has gone. That is an edit only if the list stands still, and something says so.
  if (2 * beside.filter(hasLeft).length > beside.length) return true;
  if (typedIn && takesTyping(typedIn) && contains(row, typedIn)) return false;
  if (lost.some((field) => field.kind === "place" && !field.text.startsWith("style="))) return true;
  if (isExact(name) && !kept.some((field) => field.kind === "key" || field.kind === "text")) return true;
  const isNewWording = (field: Field): boolean => field.kind === name.kind && !shows(record.fields, field) && isReworded(name.text, field.text);
  if ((neighbours.length > 0 || kept.some((field) => field.kind === "key")) && now.some(isNewWording)) return false;
  const isLabel = name.caption || name.kind === "quantity" || (!isDeclaredRow(row) && drawn.filter(isContent).length === 1);
  if (isLabel && lost.every((field) => isContent(field) && (field === name || field.kind !== "text"))) return false;
  return !neighbours.length || kept.length < Math.max(1, lostContent.filter((field) => field.kind === "text").length);
}

const isSame = (a: Reading, b: Reading): boolean => a === b || (a.length === b.length && a.every((field, i) => field.text === b[i]!.text));

function review(record: RowRecord, typedIn?: Element): void {
  if (record.reused || !isConnected(record.row)) return;
  const now = readingOf(record.row);
  record.reused = !isSame(record.fields, now) && isOtherRecord(record, now, typedIn ?? focused());
  if (!record.reused) [record.fields, record.neighbours] = [now, neighboursOf(record.row)];
}

/** Whether the record's row shows another by now. */
const isReused = perPass((record: RowRecord): boolean => {
  review(record);
  return record.reused;
});

function recordOf(row: Element): RowRecord {
  let record = records.get(row);
  if (!record || isReused(record)) {
    records.set(row, (record = { row, fields: readingOf(row), neighbours: neighboursOf(row), reused: false }));
  }
  return record;
}

const recordsOfRows = perPass((rows: Element[]): RowRecord[] => rows.map(recordOf));

/** The records that an element is part of now, the outermost first. */
export const recordsAround = (el: Element): RowRecord[] => recordsOfRows(rowsAround(el));

/** Whether a row is an entry of a list inside another row, such as a card in a lane, and not one of that row's cells or commands. */
function standsAlone(inner: RowRecord, outer: RowRecord): boolean {
  const [name] = tellingFields(inner.fields, [...inner.neighbours, ...outer.neighbours]);
  if (name?.kind !== "text") return false;
  const { top, bottom } = box(inner.row);
  return isDeclaredRow(inner.row) || !siblingsOf(inner.row, 1).some((other) => box(other).top < bottom - 1 && box(other).bottom > top + 1);
}

/** Of the records that an element was part of, the outermost that its list has replaced by another. */
export function replacedRecord(el: Element, known: RowRecord[]): RowRecord | undefined {
  return known.find((outer, level) => {
    if (!isReused(outer) || !contains(outer.row, el)) return false;
    return !known.slice(level + 1).some((inner) => !isReused(inner) && standsAlone(inner, outer));
  });
}

/** The one row among these that shows the record. It is null for a record that nothing tells from others. */
export function rowShowing(record: RowRecord, rows: Element[]): Element | undefined | null {
  const telling = tellingFields(record.fields, record.neighbours);
  const name = telling[0];
  if (!name || name.kind === "place") return null;
  const needed = telling.filter((field) => field === name || field.kind === "key" || (field.kind === "text" && !field.column));
  const fitting = rows.filter((row) => needed.every((field) => shows(readingOf(row), field)));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Takes what is typed into a row for an edit of its record, while it can still be told that it was typed. */
export function noteTyping(field: Element): void {
  if (!takesTyping(field)) return;
  closest(field, (up) => {
    const record = records.get(up);
    if (record) review(record, field);
    return false;
  });
}
