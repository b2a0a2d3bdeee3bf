// The first step of select. It sets a native list itself, and says of any other what kind it is.
import { attr, matches, select } from "../dom/dom.ts";
import { requireReachable } from "../input/fields.ts";
import { announce, type Arming } from "../input/guard.ts";
import { labelsOf } from "../aria/labels.ts";
import { notActionable } from "../input/points.ts";
import type { Target } from "../targets/query.ts";
import { idOf } from "../targets/registry.ts";
import { isControl, roleOf } from "../aria/roles.ts";
import { isSecret } from "../secrets/secrets.ts";
import { isDisabled, selectedValues } from "../aria/states.ts";
import { chosenLabels, clean, renderedText } from "../dom/text.ts";
import { hasPlace } from "../dom/visibility.ts";
import { cellOf, comboboxOf, controlOf, isChooser, isRadioSet, mayOpenList, onlyControl } from "./control.ts";
import { wrappers } from "./face.ts";
import { beginVisit } from "./list.ts";
import { isInline, labelOf, noOption, pick } from "./options.ts";
import { dispatchChange } from "../dom/events.ts";

export interface Choice {
  id: number;
  /** native: the work is done. list: its options must be clicked. cell: its editor must be opened first. */
  kind: "native" | "list" | "cell";
  /** The values that a native list now has selected. */
  values?: string[];
  /** The widget that is drawn in place of a hidden native list, and the labels that it should show. */
  standIn?: { id: number; labels: string[] };
  secret?: boolean;
}

interface Request extends Target, Arming {
  values: string[];
  indexes: number[];
}

/** The widget that a script has drawn beside or around a native list that it hides. */
function standInFor(native: HTMLSelectElement): Element | undefined {
  const shown = chosenLabels(native);
  const isOwnField = (input: Element): boolean => attr(input, "name") === null && labelsOf(input).length === 0;
  const looksLikeIt = (el: Element): boolean =>
    (controlOf(el, isChooser) !== null && !matches(el, "select, :has(select)")) ||
    matches(el, ":has([aria-expanded][aria-controls])") ||
    (!isControl(el) &&
      (select(el, "input[type=text], input:not([type])").some(isOwnField) || (mayOpenList(el) && shown.includes(clean(renderedText(el))))));
  const around = wrappers(native, 2).find((up) => roleOf(up) === "combobox" && hasPlace(up));
  const beside = [native.nextElementSibling, native.previousElementSibling].filter((el) => el !== null);
  return around ?? beside.find((el) => !matches(el, "label") && hasPlace(el) && looksLikeIt(el));
}

function custom(found: Element): Choice {
  const list = comboboxOf(found);
  if (isDisabled(list)) throw notActionable(list, "disabled");
  if (!isInline(list) && attr(list, "aria-expanded") !== "true") requireReachable(list);
  beginVisit(list);
  return { id: idOf(list), kind: "list", secret: isSecret(list) };
}

export function choose(request: Request): Choice {
  const found = onlyControl(request);
  const list = controlOf(found, isChooser) ?? (isRadioSet(found) ? found : cellOf(found) ? null : controlOf(found, mayOpenList));
  if (!list && cellOf(found)) return { id: idOf(cellOf(found)!), kind: "cell" };
  const ifOpener = roleOf(found) === "button" ? "; if it opens one, click it and select in that" : "";
  if (!list) throw notActionable(found, "wrong-kind", `it is not a select, combobox, listbox or radio group${ifOpener}`);
  if (!(list instanceof HTMLSelectElement)) return custom(list);
  const standIn = hasPlace(list) && !matches(list, "[aria-hidden=true], [hidden]") ? undefined : standInFor(list);
  requireReachable(standIn ?? list);
  if (isDisabled(list)) throw notActionable(list, "disabled");
  if (request.values.length + request.indexes.length > 1 && !list.multiple)
    throw notActionable(list, "wrong-kind", "it takes one value only");
  const drawn = standIn && (controlOf(standIn, isChooser) ?? controlOf(standIn, mayOpenList));
  const options = [...list.options].filter((option) => getComputedStyle(option).display !== "none" || option.selected);
  // A widget that loads its options as one types leaves only the chosen ones in the native list.
  if (drawn && drawn !== list && request.values.some((value) => !pick(options, value))) return custom(drawn);
  const picked = wantedOf(list, options, request);
  const choice: Choice = { id: idOf(list), kind: "native", secret: isSecret(list) };
  if (drawn && drawn !== list)
    choice.standIn = { id: idOf(drawn), labels: picked.filter((option) => attr(option, "value") !== "").map(labelOf) };
  else list.focus({ preventScroll: true });
  const differs = [...list.options].some((option) => option.selected !== picked.includes(option));
  for (const option of differs ? list.options : []) option.selected = picked.includes(option);
  choice.values = selectedValues(list);
  if (differs) {
    announce(request);
    dispatchChange(list);
  }
  return choice;
}

function wantedOf(list: HTMLSelectElement, options: HTMLOptionElement[], { values, indexes }: Request): Element[] {
  const missing = (wanted: string): never => {
    throw noOption(list, wanted, options.map(labelOf));
  };
  if (!values.length && !indexes.length && !list.multiple) {
    const blank = [...list.options].find((option) => option.value === "");
    if (!blank) throw notActionable(list, "wrong-kind", "it always holds one option, and has no empty one");
    return [blank];
  }
  const numbered = indexes.map((index) => options[index] ?? missing(`number ${index}`));
  const disabled = numbered.find(isDisabled);
  if (disabled) throw notActionable(disabled, "disabled");
  return [...numbered, ...values.map((value) => pick(options, value) ?? missing(value))];
}
