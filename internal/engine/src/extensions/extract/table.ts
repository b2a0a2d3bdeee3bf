// Tables and ARIA grids as a source of records.
import { attr, box, matches, parent, select, within } from "../../dom/dom.ts";
import { asksForMore, childrenOf, drawsNoWords, engine, isShown, type Row, rowIndex, type Source, textOf, type Values } from "./source.ts";
import { hasContent, withSlotted } from "../../snapshot/rows.ts";

export const tables = "table,[role=table],[role=grid],[role=treegrid]";
const rowSelector = "tr,[role=row]";
const cellSelector = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
// The most that HTML allows.
const maxSpan = 1000;

/** The table that a row belongs to. A grid may be built around several plain tables. */
export function tableOf(row: Element): Element | null {
  const nearest = within(parent(row), tables);
  const outer = nearest && !attr(nearest, "role")?.match(/grid|table/) ? within(parent(nearest), `${cellSelector},${tables}`) : null;
  return outer && matches(outer, "[role=grid],[role=treegrid],[role=table]") ? outer : nearest;
}

export function cellsOf(piece: Element): Element[] {
  return childrenOf(piece).flatMap((child) => (matches(child, cellSelector) ? [child] : matches(child, tables) ? [] : cellsOf(child)));
}

const span = (cell: Element, way: "col" | "row"): number => {
  const given = Number(attr(cell, `${way}span`) ?? attr(cell, `aria-${way}span`) ?? 1);
  return given === 0 && way === "row" ? Infinity : Math.min(Math.max(Math.trunc(given) || 1, 1), way === "col" ? maxSpan : Infinity);
};

/** Puts each cell in its columns. A spanned cell is in each that it covers. */
function layOut(rows: Row[]): (Element | undefined)[][] {
  let carried: { cell: Element; left: number }[] = [];
  let group: Element | null = null;
  return rows.map(({ pieces }) => {
    if (group !== (group = parent(pieces[0]!))) carried = [];
    const slots: (Element | undefined)[] = [];
    carried.forEach((carry, column) => carry.left-- > 0 && (slots[column] = carry.cell));
    let column = 0;
    for (const cell of pieces.flatMap(cellsOf)) {
      if (!isShown(cell) && getComputedStyle(cell).display === "none") continue;
      while (slots[column]) column++;
      const numbered = Number(attr(cell, "aria-colindex"));
      if (numbered >= 1 && numbered <= 16 * maxSpan) column = Math.trunc(numbered) - 1;
      const down = span(cell, "row");
      for (const end = column + span(cell, "col"); column < end; column++) {
        slots[column] = cell;
        if (down > 1) carried[column] = { cell, left: down - 1 };
      }
    }
    return slots;
  });
}

function isHeader({ pieces }: Row): boolean {
  if (matches(pieces[0]!, "thead > *")) return true;
  const cells = pieces.flatMap(cellsOf);
  const heads = (cell: Element): boolean => matches(cell, "[role=columnheader],th:not([scope^=row],[role=rowheader])");
  // The box that selects every row may stand in a plain cell.
  const isDeclared = cells.some((cell) => matches(cell, "[role=columnheader]"));
  return cells.some(heads) && cells.every((cell) => heads(cell) || !hasContent(cell) || (isDeclared && !cell.textContent.trim()));
}

function allRows(table: Element): Row[] {
  const rows: Row[] = [];
  const byIndex = new Map<number, Row>();
  const ghosts = [table, ...select(table, "[aria-hidden=true]:has(tr,[role=row])")].filter(engine.isGhost);
  for (const el of engine.selectDeep(withSlotted(table), rowSelector)) {
    const isOwn = tableOf(el) === table || within(parent(el), tables) === table;
    if (!isOwn || !isShown(el) || ghosts.some((ghost) => ghost.contains(el))) continue;
    // Rows that only keep room or measure columns.
    if (!hasContent(el) && (attr(el, "aria-hidden") === "true" || (!rowIndex(el) && (cellsOf(el).length < 2 || !box(el).height)))) continue;
    const index = rowIndex(el);
    const known = index ? byIndex.get(index) : undefined;
    const isApart = (piece: Element): boolean => parent(piece) === parent(el) || matches(piece, "thead > *") !== matches(el, "thead > *");
    if (known && !known.pieces.some(isApart)) known.pieces.push(el);
    else if (rows.push({ pieces: [el], index }) && index) byIndex.set(index, rows.at(-1)!);
  }
  // Some number their body from 1, beside a header that has the same number.
  return rows.every((row) => row.index) ? rows.toSorted((a, b) => a.index! - b.index!) : rows;
}

interface Sections {
  head: Row[];
  body: Row[];
  foot: Row[];
}

function sectionsOf(table: Element): Sections {
  const rows = allRows(table).flatMap(withoutHeaderPieces);
  const start = rows.findIndex((row) => !isHeader(row));
  const head = rows.slice(0, start < 0 ? undefined : start);
  // A row of one cell between the header and the records heads a group of them.
  while (head.length > 1 && !matches(head.at(-1)!.pieces[0]!, "thead > *") && head.at(-1)!.pieces.flatMap(cellsOf).length === 1) head.pop();
  const words = (row: Row): string[] => row.pieces.flatMap(cellsOf).map(textOf).filter(Boolean);
  // A repeated header may lack the controls of the first.
  const repeats = (again: string[], first: string[]): boolean =>
    again.length > first.length / 2 && again.every((word) => first.includes(word));
  const repeatsHead = (row: Row): boolean =>
    matches(row.pieces[0]!, "thead > *,:has(> th + th)") && head.some((first) => repeats(words(row), words(first)));
  const isFooter = (row: Row): boolean => matches(row.pieces[0]!, "tfoot > *");
  const rest = rows.slice(head.length).filter((row) => !repeatsHead(row));
  const loadsMore = ({ pieces }: Row): boolean =>
    asksForMore(pieces.map((piece) => piece.textContent).join("").trim()) && pieces.some((piece) => select(piece, "a,button,[role=button]").length);
  while (rest.length && loadsMore(rest.at(-1)!)) rest.pop();
  return { head, body: rest.filter((row) => !isFooter(row)), foot: rest.filter(isFooter) };
}

function withoutHeaderPieces(row: Row): Row[] {
  if (row.pieces.length < 2) return [row];
  const heads = row.pieces.filter((piece) => isHeader({ pieces: [piece] }));
  const others = row.pieces.filter((piece) => !heads.includes(piece) && cellsOf(piece).length);
  return [heads, others].filter((pieces) => pieces.length).map((pieces) => ({ pieces, index: row.index }));
}

/** A table whose header stays in place often has it in a second table, just before. */
function detachedHead(table: Element): Row[] {
  for (let around = parent(table), depth = 0; around && depth < 6; around = parent(around), depth++) {
    const near = select(around, "table").filter(isShown);
    if (near.length < 2) continue;
    const before = near[near.indexOf(table) - 1];
    const sections = before && !before.contains(table) ? sectionsOf(before) : undefined;
    return sections && !sections.body.length ? sections.head : [];
  }
  return [];
}

/** The box that selects every row heads a column of the interface, not of the data. */
const selectsAll = (cell: Element): boolean =>
  /^(true|false|mixed)$/.test(textOf(cell)) && select(cell, "input,[role=checkbox]").length > 0;

function headingOf(cells: Element[]): string | null {
  const lowest = cells.at(-1)!;
  if (!isShown(lowest) || !box(lowest).width || selectsAll(lowest)) return null;
  const skip = (el: Element): boolean => matches(el, "select,[role=menu]") || drawsNoWords(el);
  const words = cells.map((cell) => engine.clean(engine.renderedText(cell, { skip })));
  // A row of filters below the headings adds nothing.
  const heading = words.filter((word, i) => word && word !== words[i - 1]).join(" ");
  return heading || (attr(lowest, "aria-label") ?? attr(lowest, "abbr") ?? textOf(lowest));
}

export function tableSource(table: Element): Source {
  const headings: (string | null)[] = [];
  // An icon is data, such as a tick, only under a heading.
  const iconIn = (cell: Element, column: number): string =>
    (cell.childElementCount > 0 && (headings.length ? headings : source.headings!())[column] && engine.loneIcon(cell)) || "";
  const read = (rows: Row[]): Values[] =>
    layOut(rows).map((slots) => Array.from(slots, (cell, column) => cell && (isShown(cell) ? textOf(cell) || iconIn(cell, column) : "")));
  const body = (): Row[] => {
    const { body: rows, head } = sectionsOf(table);
    // One cell across an empty table says that it is empty.
    const lone = rows.length === 1 && head.length ? rows[0]!.pieces.flatMap(cellsOf) : [];
    return lone.length === 1 && span(lone[0]!, "col") > 1 ? [] : rows;
  };
  const source: Source = {
    rows: body,
    read,
    headings() {
      const own = sectionsOf(table).head;
      const head = layOut(own.length ? own : detachedHead(table));
      const width = Math.max(0, ...head.map((slots) => slots.length));
      // A title across the whole table names no column.
      const naming = head.filter((slots) => head.length === 1 || width === 1 || new Set(slots).size > 1);
      for (let column = 0; column < width; column++) {
        const cells = [...new Set(naming.flatMap((slots) => slots[column] ?? []))];
        if (cells.length && !headings[column]) headings[column] = headingOf(cells);
      }
      return Array.from(headings, (heading) => (heading === undefined ? "" : heading));
    },
    footer: () => read(sectionsOf(table).foot),
    declared: () => declaredRows(table),
  };
  return source;
}

/** aria-rowcount is meant to count headers and footers, and some pages leave those out. */
export function declaredRows(table: Element): number[] {
  const count = Number(attr(table, "aria-rowcount"));
  if (!count || count < 0) return count < 0 ? [-1] : [];
  const { head, foot } = sectionsOf(table);
  return [count - head.length - foot.length, count - head.length, count];
}

export function bodyRows(table: Element): Row[] {
  return sectionsOf(table).body;
}

export const hasHeader = (table: Element): boolean => sectionsOf(table).head.length > 0 || detachedHead(table).length > 0;
