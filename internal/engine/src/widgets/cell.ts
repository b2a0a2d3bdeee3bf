// The cells of a grid, which draw an editor only while they are being edited.
import { attr, box, closest, contains, focused, isConnected, matches, select } from "../dom/dom.ts";
import { elementOf, idOf, recall } from "../targets/registry.ts";
import { isControl, roleOf } from "../aria/roles.ts";
import { isReadOnly } from "../aria/states.ts";
import { clean, renderedText } from "../dom/text.ts";
import { hasArea, isTransparent, overlap } from "../dom/visibility.ts";
import { isCell, isChooser, takesText } from "./control.ts";
import { outermost, showsItsText, wrappers } from "./face.ts";

/** Where a cell stood, to find the one that the grid draws in its place. */
interface Place {
  grid: Element | null;
  row: Element | null;
  rowIndex: string | null;
  /** The row's place among those that are drawn. */
  position: number;
  column: number;
}

const places = new WeakMap<Element, Place>();
// Keeps the cell that is being edited, also when the grid lets go of it.
let edited: Element | undefined;

const cellsOf = (row: Element | null): Element[] => (row ? outermost(row, isCell) : []);
const rowsOf = (grid: Element | null): Element[] => (grid ? select(grid, "tr, [role=row]") : []);
const columnOf = (cell: Element, row: Element | null): number => Number(attr(cell, "aria-colindex") ?? cellsOf(row).indexOf(cell));

function follow(id: number): Element | undefined {
  edited = recall(id) ?? elementOf(id);
  const place = places.get(edited);
  if (isConnected(edited)) {
    const row = closest(edited, (up) => roleOf(up) === "row");
    const grid = closest(row, (up) => roleOf(up).endsWith("grid"));
    if (!place) {
      const position = rowsOf(grid).indexOf(row!);
      places.set(edited, { grid, row, rowIndex: row && attr(row, "aria-rowindex"), position, column: columnOf(edited, row) });
    }
    return edited;
  }
  if (!place?.grid) return undefined;
  const isInPlace = (row: Element, i: number): boolean => (place.rowIndex ? attr(row, "aria-rowindex") === place.rowIndex : i === place.position);
  const rows = place.row && isConnected(place.row) ? [place.row] : rowsOf(place.grid).filter(isInPlace);
  return rows.flatMap((row) => cellsOf(row).filter((one) => columnOf(one, row) === place.column))[0];
}

/** The text around an element that turns into a field when it is clicked. It can take the focus, and shows a text cursor to say so. */
export function editedInPlace(el: Element): Element | undefined {
  const holder = [el, ...wrappers(el, 2)].find((up) => attr(up, "tabindex") === "0");
  return holder && !isControl(holder) && getComputedStyle(el).cursor === "text" && box(holder).height < 200 ? holder : undefined;
}

export interface Cell {
  /** The field or list that edits it now, or 0. */
  editor: number;
  /** The editor is a list. */
  chooses: boolean;
  text: string;
  readOnly: boolean;
  gone: boolean;
  /** It is a text that is edited in place, and no cell of a grid. */
  inPlace: boolean;
}

export function cell({ id }: { id: number }): Partial<Cell> {
  const el = follow(id);
  if (!el) return { gone: true };
  // A selected cell may show a button for its menu.
  const opensMenu = (one: Element): boolean => matches(one, "button[aria-haspopup=menu]");
  const edits = (one: Element): boolean => (takesText(one) || (isChooser(one) && !opensMenu(one))) && showsItsText(one) && !isTransparent(one);
  // An editor may be laid over the cell, and then it has the focus.
  const over = focused();
  const editor =
    outermost(el, edits)[0] ?? (over && !contains(over, el) && edits(over) && hasArea(overlap(box(over), box(el))) ? over : undefined);
  const chooses = editor !== undefined && isChooser(editor);
  return {
    editor: editor ? idOf(editor) : 0,
    chooses,
    text: clean(renderedText(el, { skip: opensMenu })),
    readOnly: isReadOnly(el),
    inPlace: !isCell(el),
  };
}
