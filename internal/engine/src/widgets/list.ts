// What a custom list offers and holds while drover chooses in it. The steps are taken in Go, in internal/widget.
import { attr, box, closest, contains, focused, isConnected, matches, scrollTo, tag } from "../dom/dom.ts";
import { notActionable } from "../input/points.ts";
import { elementOf, idOf, recall } from "../targets/registry.ts";
import { roleOf } from "../aria/roles.ts";
import { isReadOnly, isTextField } from "../aria/states.ts";
import { cut } from "../dom/text.ts";
import { hasPlace } from "../dom/visibility.ts";
import { isChosenIn, namesOf, type Option, othersIn, type Other, type Showing, showing, showsSeveral } from "./chosen.ts";
import { faceOf, removerIn, wrappers } from "./face.ts";
import {
  childrenOf, expanderOf, firstLine, isInline, isOff, isOneOfSeveral, labelOf, markBy, markOf, nativeOf, noOption, optionsOf, optionValue, pick,
  recordOf, strangersTo,
} from "./options.ts";
import { confirmIn, describePopup, layerOf, noteLayers, type Popup, popupOf } from "./popup.ts";
import { paneOf, Scan } from "./scan.ts";

/** What has been seen of a list since the command began. Its options come and go. */
export interface Visit {
  list: Element;
  strangers: WeakSet<Element>;
  before: Showing;
  /** Each label, with whether its option last said that it is chosen. */
  marks: Map<string, boolean | undefined>;
  multiple: boolean;
  native?: HTMLSelectElement;
  scan?: Scan;
}

let current: Visit | undefined;

export function beginVisit(list: Element): void {
  noteLayers(list);
  const multiple =
    closest(list, (up) => attr(up, "aria-multiselectable") === "true" || (tag(up).includes("-") && attr(up, "multiple") !== null)) !== null;
  current = { list, strangers: strangersTo(list), before: showing(list), marks: new Map(), multiple, native: nativeOf(list) };
}

function visitOf(id: number): Visit {
  if (!current || current.list !== recall(id)) beginVisit(elementOf(id));
  return current!;
}

function look(visit: Visit): Element[] {
  const options = optionsOf(visit.list, visit.strangers);
  for (const option of options) visit.marks.set(labelOf(option), markBy(visit.native, option));
  // The ticks of a plain menu are settings of their own, which a choice leaves alone.
  const isTicked = (option: Element): boolean => roleOf(option) === "menuitemcheckbox" && roleOf(visit.list) === "combobox";
  visit.multiple ||= options.length > 0 && (isOneOfSeveral(options[0]!) || isTicked(options[0]!));
  return options;
}

interface Wanted {
  id: number;
  value: string;
  /** Stands for the value, where it is not negative. */
  index: number;
  /** The branch of a cascade that was chosen before. */
  under?: number;
  /** Look beyond the options that are drawn. */
  scroll?: boolean;
  /** drover has typed in the list's field. */
  typed?: boolean;
}

// A call that scrolls returns after this long, so that the command's timeout is kept.
const scanTime = 300;

export async function listOption(wanted: Wanted): Promise<Option & { chosen: boolean }> {
  const visit = visitOf(wanted.id);
  const branch = wanted.under ? recall(wanted.under) : undefined;
  const optionsNow = (): Element[] => (branch && isConnected(branch) ? childrenOf(branch, look(visit)) : look(visit));
  for (const start = performance.now(); ;) {
    const options = optionsNow();
    const labels = options.map(labelOf);
    const pane = options.length && !isInlineGroup(visit.list) ? paneOf(options[0]!) : null;
    if (pane && !visit.scan?.scrolls(pane)) visit.scan = new Scan(pane, wanted.index < 0);
    const scan = pane ? visit.scan : undefined;
    const fromTop = scan?.note(options, labels) ?? true;
    const el = wanted.index < 0 ? pick(options, wanted.value) : fromTop ? nth(options, wanted.index, scan) : undefined;
    if (el) return found(visit, el, labels, wanted.typed ?? false);
    if (!scan || !wanted.scroll || performance.now() - start > scanTime || !(await scan.advance(optionsNow, labels, wanted.value))) {
      const known = scan && scan.read.size > labels.length ? [...scan.read.values()] : labels;
      throw noOption(visit.list, wanted.index < 0 ? wanted.value : `number ${wanted.index}`, known);
    }
  }
}

const isInlineGroup = (list: Element): boolean => isInline(list) && roleOf(list) !== "listbox";

function nth(options: Element[], index: number, scan?: Scan): Element | undefined {
  const offset = scan && [...scan.read.keys()][index];
  const el = scan ? options.find((option) => offset !== undefined && Math.abs(scan.offsetOf(option) - offset) <= 4) : options[index];
  if (el && isOff(el)) throw notActionable(el, "disabled");
  return el;
}

function found(visit: Visit, el: Element, labels: string[], typed: boolean): Option & { chosen: boolean } {
  visit.scan = undefined;
  if (!hasPlace(el) && !isInline(visit.list)) scrollTo(el, "nearest");
  const label = labelOf(el);
  const expander = visit.multiple ? undefined : expanderOf(el);
  const branch = { expander: expander && idOf(expander), expanded: attr(el, "aria-expanded") === "true" };
  const option = { id: idOf(el), ...branch, label, line: firstLine(el), value: optionValue(el) ?? label, marked: markBy(visit.native, el) === true };
  const record = recordOf(visit.list);
  // A second click would undo the choice in some lists. A field's text may only have been typed, and a menu's entry is a command.
  const now = { ...showing(visit.list), ...(typed ? { typed: "" } : {}) };
  if (record || isInline(visit.list) || (visit.multiple && markOf(el) !== undefined))
    return { ...option, chosen: isChosenIn(visit, option, el, now) };
  const shown = now.pieces.some(({ text }) => text === label) || (now.typed === label && option.marked);
  return { ...option, chosen: shown && !roleOf(el).startsWith("menuitem") && labels.filter((other) => other === label).length === 1 };
}

export interface Survey extends Popup {
  inline: boolean;
  multiple: boolean;
  /** It keeps its choice in a hidden field, and may act on it only when it is closed by a click. */
  recorded: boolean;
  /** It says that it is closed. */
  collapsed: boolean;
  gone: boolean;
  /** For each of the options that were asked about, whether the list holds it. */
  holds: boolean[];
  /** The last of them has opened a further level. */
  branched: boolean;
  /** What it holds besides those. */
  others: Other[];
  /** How many values it says that it holds, where it does not name them all. */
  count: number;
  /** The words of each chip, which stands for a value whose option may no longer be listed. */
  chips: string[];
  /** The cross that empties it. */
  clearer: number;
  /** The button with which it takes what has been marked. */
  confirm: number;
  text: string;
  filter: { id: number; text: string };
}

export function listSurvey({ id, options: asked, typed }: { id: number; options: Option[]; typed: boolean }): Survey {
  const visit = visitOf(id);
  const { list } = visit;
  const options = isConnected(list) ? look(visit) : [];
  const now = showing(list);
  visit.multiple ||= showsSeveral(now);
  const elementFor = (option: Option): Element | undefined =>
    options.find((el) => labelOf(el) === option.label && (optionValue(el) ?? option.label) === option.value);
  const last = asked.length ? elementFor(asked.at(-1)!) : undefined;
  const inline = isInline(list);
  const shows =
    !inline && isConnected(list) && (options.length > 0 || (attr(list, "aria-expanded") === "true" && popupOf(list) !== undefined));
  const popup = describePopup(list, shows);
  // Text that drover typed to filter the list is no sign of a choice until the list has closed.
  const shown = typed && popup.open ? { ...now, typed: "" } : now;
  const layer = popup.open && options.length ? layerOf(options[0]!, list) : null;
  const clearer = isConnected(list) && !asked.length ? clearerOf(list) : undefined;
  return {
    ...popup,
    ...othersIn(visit, asked, shown, options),
    inline,
    multiple: visit.multiple,
    recorded: recordOf(list) !== undefined,
    collapsed: attr(list, "aria-expanded") === "false",
    gone: !isConnected(list),
    holds: asked.map((option) => isChosenIn(visit, option, elementFor(option), shown, popup.open)),
    branched: last !== undefined && childrenOf(last, options).length > 0,
    chips: now.pieces.flatMap(({ text, chip }) => (chip ? text : [])),
    clearer: clearer ? idOf(clearer) : 0,
    confirm: layer ? confirmIn(layer, options) : 0,
    text: cut(inline ? options.filter(markOf).map(labelOf).join(", ") : namesOf(now).join(", "), 80),
    filter: filterOf(list, options),
  };
}

/** The cross that empties a list. Beside a field with an edge of its own, it lies over that from outside. */
function clearerOf(list: Element): Element | undefined {
  const face = faceOf(list);
  return removerIn(wrappers(face, 2).findLast((up) => box(up).height <= box(face).height + 2) ?? face, /clear|remove|close|times|reset/i);
}

/** The field that filters the options, if it has the focus. */
function filterOf(list: Element, options: Element[]): Survey["filter"] {
  const el = focused();
  if (!el || !isTextField(el) || isReadOnly(el) || attr(el, "inputmode") === "none" || box(el).height === 0) return { id: 0, text: "" };
  const holdsOptions = (up: Element): boolean =>
    !contains(up, list) && (up === popupOf(list) || options.some((option) => contains(up, option)));
  const belongs =
    contains(faceOf(list), el) ||
    closest(el, holdsOptions) !== null ||
    (matches(el, "[role=combobox]") && attr(list, "aria-expanded") === "true");
  return belongs ? { id: idOf(el), text: el.value } : { id: 0, text: "" };
}
