// Small steps of setting a control: telling its kind, giving it the keys, and leaving it.
import { attr, box, closest, contains, focused, isEditable, matches, parent, select, within } from "../dom/dom.ts";
import { editorOf, inputOf } from "../input/editors.ts";
import { adviceFor, isFileInput, requireReachable, takeFocus } from "../input/fields.ts";
import { announce, arm, type Arming } from "../input/guard.ts";
import { notActionable } from "../input/points.ts";
import { allEndingIn, type Target } from "../targets/query.ts";
import { elementOf, idOf, recall } from "../targets/registry.ts";
import { fieldOfHiddenList, isEditingHost, roleOf } from "../aria/roles.ts";
import { isSecret } from "../secrets/secrets.ts";
import { isCheckable, isReadOnly, isTextField } from "../aria/states.ts";
import { hasPlace } from "../dom/visibility.ts";
import { comboboxOf, controlOf, controlsAt, isAnyControl, isChooser, isFillable, isRadio, isRadioSet, mayOpenList, onlyControl, takesText } from "./control.ts";
import { hasPointerCursor, outermost } from "./face.ts";
import { isSegment } from "./parts.ts";
import { popupOf } from "./popup.ts";

/** The file input of the label or name that a form's field was asked for by. */
function fileField(target: Target): Element | undefined {
  const step = target.steps.at(-1)!;
  if (step.kind !== "field") return undefined;
  const instead = (kind: "label" | "attr"): Element[] => allEndingIn(target, { kind, key: "name", value: step.value });
  return [...instead("label"), ...instead("attr")].find(isFileInput);
}

export interface Kind {
  id: number;
  /** date: a field or a button that opens a calendar, if the value is a date, and otherwise a list. */
  kind: "fill" | "select" | "check" | "date";
  /** It is known to take one value only. */
  single?: boolean;
  /** Text can be typed in it. */
  typable?: boolean;
}

/** Which of fill, select and check suits a field of a form. */
export function fieldKind(target: Target): Kind {
  const found = controlsAt(target);
  const file = found.length ? undefined : fileField(target);
  if (file) throw notActionable(file, "wrong-kind", adviceFor(file));
  if (found.length > 1 && found.every((el) => isRadio(el) && el.name === attr(found[0]!, "name")))
    return { id: idOf(found[0]!), kind: "select", single: true };
  const named = found.length === 1 ? found[0]! : onlyControl(target);
  const el = controlOf(named, isAnyControl) ?? named;
  if (isCheckable(el)) return { id: idOf(el), kind: "check" };
  if (isRadioSet(el)) return { id: idOf(el), kind: "select", single: true };
  const typable = isTextField(el) && !isReadOnly(el);
  if (/^(dialog|grid)$/.test(attr(el, "aria-haspopup") ?? "") && (isChooser(el) || !isFillable(el)))
    return { id: idOf(el), kind: "date", typable };
  if (comboboxOf(el) !== el) return { id: idOf(el), kind: "select", typable };
  if (!isChooser(el) && isTextField(el) && isReadOnly(el) && hasPointerCursor(el)) return { id: idOf(el), kind: "date" };
  if (!isChooser(el) && (controlOf(el, isFillable) || !controlOf(el, mayOpenList))) return { id: idOf(el), kind: "fill" };
  // A search field may say that it has a popup, and takes any text.
  const isList = /^(combobox|listbox)$/.test(roleOf(el)) || matches(el, `[aria-haspopup=listbox], ${fieldOfHiddenList}`);
  if (takesText(el) && !isReadOnly(el) && !isList) return { id: idOf(el), kind: "fill" };
  const single =
    el instanceof HTMLSelectElement ? !el.multiple : /^(radiogroup|group)$/.test(roleOf(el)) && !el.querySelector("[aria-pressed]");
  return { id: idOf(el), kind: "select", single, typable };
}

/** What takes an element's keys: the whole for a part of an editable region, and for some sliders a part. */
function takerOf(el: Element): Element {
  if (editorOf(el) === el) return inputOf(el);
  if (isEditable(el) && !isSegment(el)) return closest(el, isEditingHost)!;
  const parts = matches(el, "[role=slider]:not([tabindex], input)") ? select(el, '[tabindex="0"]') : [];
  return parts.length === 1 ? parts[0]! : el;
}

/** Gives an element the focus unless it has it, and arms the guard for keys. Without an element the keys go where the focus is. */
export function takeKeys(request: Arming & { id: number; replace?: boolean }): void {
  const el = request.id ? elementOf(request.id) : document.documentElement;
  const taker = request.id ? takerOf(el) : el;
  if (request.id && !contains(taker, focused())) takeFocus(taker);
  if (request.replace && isTextField(el)) el.select();
  arm(el, "keys", (hit) => contains(el, hit) || contains(taker, hit), request);
}

let left: HTMLElement | undefined;

/** Takes the focus out of a control, as moving on to the next does. */
export function leave(request: Arming & { id: number }): void {
  const holder = focused();
  const el = recall(request.id);
  if (!(holder instanceof HTMLElement) || (request.id && !(el && contains(el, holder)))) return;
  announce(request);
  // Some fields for a date or a time take their text only from the key that leaves them.
  if (request.id && holder instanceof HTMLInputElement && holder.type === "text" && /\d[:/.-]\d|\d \p{L}+ \d/u.test(holder.value)) {
    const tab = { key: "Tab", code: "Tab", keyCode: 9, which: 9, bubbles: true, cancelable: true, composed: true };
    holder.dispatchEvent(new KeyboardEvent("keydown", tab));
    holder.focus({ preventScroll: true }); // the page may have answered by moving into its calendar
  }
  (left = holder).blur();
}

/** Gives the focus back to what was left last. */
export function refocus(): void {
  if (focused() === document.body) left?.focus({ preventScroll: true });
  left = undefined;
}

/**
 * Tells the page of a click beside a control, which is when some take what was typed. The events go to the nearest element
 * that holds the control and something else. A real click would have to fall on some point, where it might press another thing.
 */
export function clickBeside(request: Arming & { id: number }): void {
  const el = elementOf(request.id);
  const layer = popupOf(el) ?? el;
  const isOther = (other: Element): boolean =>
    matches(other, "input, select, textarea, button, h1, h2, h3") &&
    !contains(el, other) &&
    !contains(layer, other) &&
    hasPlace(other) &&
    box(other).width > 48;
  const around = closest(parent(el), (up) => up === document.body || outermost(up, isOther).length > 0)!;
  // A click on a dialog itself is taken for one on its backdrop.
  const beside = matches(around, "dialog, [role=dialog]") ? closest(el, (up) => parent(up) === around)! : around;
  if (beside === el || within(beside, "label, a, button, summary")) return;
  announce(request);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    beside.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, pointerType: "mouse", view: window }));
  }
}

/** The element whose text a target means: a code editor, a field, an editable region, or else the element itself. */
export function textHolder(request: Target & { edits?: boolean }): { id: number; mode: string; type: string; secret: boolean } {
  const found = onlyControl(request);
  const editor = editorOf(found);
  const el = editor ?? (isEditable(found) ? found : controlOf(found, takesText)) ?? found;
  const mode = editor ? "editor" : isTextField(el) ? "insert" : isEditable(el) ? "rich" : "text";
  if (request.edits && mode === "text") throw notActionable(el, "wrong-kind", adviceFor(el));
  requireReachable(el);
  if (request.edits && isReadOnly(editor ? inputOf(editor) : el)) throw notActionable(el, "readonly");
  if (mode === "rich") takeFocus(closest(el, isEditingHost)!);
  return { id: idOf(el), mode, type: isTextField(el) ? el.type : mode, secret: isSecret(el) };
}
