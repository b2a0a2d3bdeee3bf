// What a control holds, as a person reads it.
import { attr, contains, matches, referenced, shadowRoot, textContent, within } from "../dom/dom.ts";
import { labelTexts } from "../aria/names.ts";
import { isControl, roleOf } from "../aria/roles.ts";
import { checkedState, controlFor, isTextField, valueOf } from "../aria/states.ts";
import { clean, renderedText } from "../dom/text.ts";
import { cellOf, comboboxOf, controlOf, isCarrier, isCell, isChooser, isFillable, isRadio, isRadioSet, mayOpenList } from "./control.ts";
import { outermost, piecesOf, showsItsText, textInField } from "./face.ts";
import { isInline, labelOf, markOf, recordedLabels, recordOf } from "./options.ts";
import { isSegment, joined, partsOf, segmentValue, wholeOf } from "./parts.ts";

/** A checkbox or a switch that has no value but its state. The browser calls that "on", also when it is off. */
export const isBareToggle = (el: Element): boolean => /^(checkbox|switch)$/.test(roleOf(el)) && (attr(el, "value") ?? "on") === "on";

const hasValue = (el: Element): boolean => isChooser(el) || isFillable(el) || isBareToggle(el) || valueOf(el) !== undefined;

/** The control whose value a target means. A hidden field that is asked for by itself tells its own. */
export function valueHolder(found: Element): Element | null {
  if (isCarrier(found) || isRadioSet(found)) return found;
  const control = controlFor(found, hasValue) ?? controlOf(found, hasValue) ?? controlOf(found, isFillable);
  const whole = control && wholeOf(control);
  return (
    (whole &&
    partsOf(whole)
      .slice(1)
      .every((part) => !labelTexts(part).length)
      ? whole
      : control) ??
    cellOf(found) ??
    controlOf(found, mayOpenList)
  );
}

export function shownValue(el: Element): string {
  if (isBareToggle(el)) return checkedState(el)!;
  if (isSegment(el) && attr(el, "aria-valuenow") === null) return segmentValue(el);
  if (el instanceof HTMLSelectElement || isRadio(el) || attr(el, "aria-valuenow") !== null) return valueOf(el) ?? "";
  if (isCell(el)) return clean(renderedText(el));
  const parts = isControl(el) || isChooser(el) ? [] : partsOf(el);
  if (parts.length) return joined(el, parts);
  if (!isChooser(el) && valueOf(el) !== undefined) return valueOf(el)!;
  if (isInline(el)) {
    const options = outermost(el, (inner) => matches(inner, "[role=option], [role=radio], input[type=radio], [aria-pressed]"));
    return options.filter(markOf).map(labelOf).join(",");
  }
  // The box of such a list may show only a caption, whatever is chosen.
  const record = recordOf(el);
  if (record?.value) return recordedLabels(el, record).join(",");
  const field = isTextField(el)
    ? el
    : outermost(el, (inner) => isTextField(inner) && !isCarrier(inner) && !within(inner, "[role=listbox]"))[0];
  const typed = field && isTextField(field) ? textInField(field) : "";
  if (typed && showsItsText(field!)) return typed;
  if (record) return recordedLabels(el, record).join(",");
  const labels = referenced(el, "aria-labelledby")
    .filter((label) => !contains(el, label) && !contains(label, el))
    .map((label) => clean(textContent(label)));
  if (shadowRoot(el)) labels.push(clean(attr(el, "aria-label") ?? ""));
  return (
    piecesOf(comboboxOf(el))
      .map(({ text }) => text)
      .filter((text) => !labels.includes(text))
      .join(",") || typed
  );
}
