// Gets a field ready for text or keys: checks it, focuses it, and arms the guard.
import { requireEnabled } from "./aim.ts";
import { brief } from "../snapshot/describe.ts";
import { attr, box, closest, contains, focused, hasAttr, isConnected, isEditable, isFrame, parent, select, targetOf } from "../dom/dom.ts";
import { editorOf, inputOf } from "./editors.ts";
import { announce, arm, type Arming, onLanding, reportAfter } from "./guard.ts";
import { drawEarly } from "../dom/motion.ts";
import { covered, findPoints, notActionable } from "./points.ts";
import { type Brief, Problem } from "../problem.ts";
import { all, only, type Target } from "../targets/query.ts";
import { idOf } from "../targets/registry.ts";
import { isEditingHost, roleOf } from "../aria/roles.ts";
import { isSecret, markSecret } from "../secrets/secrets.ts";
import { controlFor, isCheckable, isReadOnly, isTextField } from "../aria/states.ts";
import { isTabStop, showFocused } from "./tabbing.ts";
import { hasArea, hasPlace, isTransparent, modal, overlap } from "../dom/visibility.ts";
import { isCalendar } from "../widgets/calendar.ts";
import { editedInPlace } from "../widgets/cell.ts";
import { chipsBeside, namesOf, showing } from "../widgets/chosen.ts";
import { cellOf, controlOf, isChooser, isFillable, onlyControl, takesText } from "../widgets/control.ts";
import { hasSteppers, showsItsText, surfaceOf } from "../widgets/face.ts";
import { codeGroupOf, isSegment, partsOf, wholeOf } from "../widgets/parts.ts";
import { noteLayers } from "../widgets/popup.ts";
import { dispatchChange } from "../dom/events.ts";

export interface Field {
  id: number;
  /** insert: send the text as input. set: it is in already. The rest are the kinds of internal/widget. */
  mode: "insert" | "set" | "editor" | "rich" | "slider" | "parts" | "calendar" | "cell";
  /** The input type, or "textarea". */
  type: string;
  /** What the field holds now. */
  value: string;
  secret: boolean;
  /** It holds a number with steps, a date or a time, which pages take, and bring within their bounds, when it is left. */
  takenOnLeaving?: boolean;
  /** It is the input behind a slider that the page draws, which may take a value only when a key or a drag ends. */
  endsByKey?: boolean;
  /** The values that a list holds beside the text of this field. */
  chips?: string[];
  /** It is the field of a list that shows a choice. */
  hasChoice?: boolean;
}

/** Refuses a control that a person could not get at. A floating label or an icon over it is no obstacle. */
export function requireReachable(control: Element): void {
  const el = surfaceOf(control);
  if (!hasPlace(el) || (isTransparent(el) && !el.matches(":focus-within"))) throw notActionable(el, "hidden");
  requireEnabled(control);
  const inOtherLayer = (hit: Element): boolean =>
    closest(hit, (up) => /fixed|sticky/.test(getComputedStyle(up).position) && !contains(up, el)) !== null || isVeil(hit, el);
  let onTop = false;
  const { points, cover } = findPoints(el, (hit) => (onTop = contains(el, hit)) || !inOtherLayer(hit), 1);
  if (!points.length && cover) throw covered(el, cover);
  // An element that is itself on top is behind no modal, and takes the pointer.
  if (onTop) return;
  const blocker = modal();
  if (blocker?.matches(":modal") && !contains(blocker, el)) throw covered(el, blocker);
  if (getComputedStyle(el).pointerEvents === "none")
    throw blocker ? covered(el, blocker) : notActionable(el, "disabled", "it has pointer-events: none");
}

// Something laid over the whole form, such as a "saving" overlay, is much larger than the field.
function isVeil(hit: Element, el: Element): boolean {
  const layer = closest(hit, (up) => getComputedStyle(up).position === "absolute" && !contains(up, el));
  return layer !== null && layer.getBoundingClientRect().height > 2 * el.getBoundingClientRect().height + 20;
}

export function takeFocus(el: Element): void {
  (el as HTMLElement).focus({ preventScroll: true });
  const holder = focused();
  if (!isConnected(el)) throw new Problem({ kind: "stale", reason: "detached" });
  if (!contains(el, holder)) {
    const thief =
      holder && holder !== document.body ? ` (the focus is on ${brief(holder).role} ${JSON.stringify(brief(holder).name)})` : "";
    throw notActionable(el, "unfocusable", `it does not keep the focus${thief}`);
  }
}

/** The types of input that take no typed text. */
const pickedTypes = /^(date|time|datetime-local|month|week|range|color)$/;

// The value is first tried on a spare input, since the browser puts a default in place of one that it cannot use.
function assign(el: HTMLInputElement, value: string, arming: Arming): string {
  const spare = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) if (attr(el, name) !== null) spare.setAttribute(name, attr(el, name)!);
  spare.value = value;
  const understood =
    el.type === "range"
      ? value.trim() !== "" && Number(spare.value) === Number(value)
      : el.type === "color"
        ? isColour(value, spare.value)
        : spare.value !== "" || value === "";
  if (!understood) throw new Problem({ kind: "rejected", note: el.type, options: [spare.value], element: brief(el) });
  announce(arming);
  el.value = value;
  const taken = el.value;
  dispatchChange(el);
  return taken;
}

const isColour = (given: string, taken: string): boolean => taken !== "#000000" || /^(#0{3}|#0{6}|black)$/i.test(given);

interface FillRequest extends Target, Arming {
  value: string;
  secret?: boolean;
  /** The value is a date, which a calendar could take. */
  date?: boolean;
  /** The value is written as a date or a time, in whatever format. */
  moment?: boolean;
  /** The field will be left afterwards, and what it opens closed. */
  leaves?: boolean;
}

/** A control that takes its value in several steps, which internal/widget makes. */
function widget(el: Element, mode: Field["mode"], request: FillRequest, parts: Element[] = []): Field {
  requireReachable(el);
  if (mode !== "calendar" && [mode === "editor" ? inputOf(el) : el, ...parts].some(isReadOnly)) throw notActionable(el, "readonly");
  parts.forEach(requireEnabled);
  if (request.secret) [el, ...parts].forEach(markSecret);
  noteLayers(el);
  const takenOnLeaving = parts.length > 1 && request.moment;
  return { id: idOf(el), mode, type: mode, value: "", secret: [el, ...parts].some(isSecret), takenOnLeaving };
}

export function prepareFill(request: FillRequest): Field {
  drawEarly();
  const found = onlyControl(request);
  const editor = editorOf(found);
  if (editor) return widget(editor, "editor", request);
  const el = controlOf(found, isFillable) ?? (isEditable(found) ? closest(found, isEditingHost) : null);
  if (request.date && isCalendar(found)) return widget(found, "calendar", request);
  if (!el) {
    const opener = request.date ? controlOf(found, (one) => /^(dialog|grid)$/.test(attr(one, "aria-haspopup") ?? "")) : null;
    if (opener) return widget(opener, "calendar", request);
    const cell = cellOf(found) ?? editedInPlace(found);
    if (cell) return widget(cell, "cell", request);
    throw notActionable(found, attr(found, "contenteditable") === "false" ? "readonly" : "wrong-kind", adviceFor(found));
  }
  if (!isTextField(el)) {
    if (roleOf(el) === "slider") return widget(el, "slider", request);
    const parts = partsOf(el);
    return widget(el, parts.length || isSegment(el) ? "parts" : "rich", request, parts);
  }
  const group =
    request.value.length < 2 ? undefined : (codeGroupOf(el) ?? (/\d[:/-]\d|\d\.\d+\.\d/.test(request.value) ? wholeOf(el) : undefined));
  if (group) return widget(group, "parts", request, partsOf(group));
  // Some fields are read-only until focused, to keep autofill out.
  const isLocked = isReadOnly(el) && !attr(el, "onfocus");
  return isLocked && request.date ? widget(el, "calendar", request) : prepareField(el, isLocked, request);
}

function isPastBounds(el: Element, value: string): boolean {
  const bound = (name: string): number => parseFloat(attr(el, name) ?? "");
  return attr(el, "type") === "number" && (parseFloat(value) < bound("min") || parseFloat(value) > bound("max"));
}

function prepareField(el: HTMLInputElement | HTMLTextAreaElement, isLocked: boolean, request: FillRequest): Field {
  requireReachable(el);
  if (request.secret) markSecret(el);
  if (isLocked) throw notActionable(el, "readonly", isChooser(el) ? "use select" : undefined);
  const asksForNumber = /^(numeric|decimal)$/.test(el.inputMode);
  const takesNumber = asksForNumber || (el.type === "text" && /^-?[\d.,]+$/.test(request.value));
  const steps = attr(el, "role") === "spinbutton" || (asksForNumber && hasAttr(el, "aria-roledescription")) || (takesNumber && hasSteppers(el));
  const takenOnLeaving = steps || isPastBounds(el, request.value) || (request.moment && el.type === "text");
  if (request.leaves || takenOnLeaving) noteLayers(el);
  takeFocus(el);
  if (isReadOnly(el)) throw notActionable(el, "readonly");
  const field: Field = { id: idOf(el), mode: "insert", type: el.type, value: el.value, secret: isSecret(el), takenOnLeaving };
  field.chips = chipsBeside(el);
  field.hasChoice = isChooser(el) && namesOf(showing(el)).length > 0;
  arm(el, "keys", (hit) => contains(el, hit), request);
  if (el.type === "range") field.endsByKey = !hasPlace(el) || Number(getComputedStyle(el).opacity) < 0.1;
  if (el instanceof HTMLInputElement && pickedTypes.test(el.type))
    return { ...field, mode: "set", value: assign(el, request.value, request) };
  if (request.value) reportAfter("input", () => ({ id: field.id, value: el.value }));
  // A mask may still move the caret, having just got the focus. And a selection made now would be drawn, which holds up the text.
  if (request.value) onLanding(() => replaceText(el));
  else el.select();
  return field;
}

/** Has the text that is arriving replace the field's own. Older pages filter and check on the release of a key, so they are told of one. */
function replaceText(el: HTMLInputElement | HTMLTextAreaElement): void {
  el.select();
  const release = (event: Event): void => {
    if (targetOf(event) === el) el.dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", bubbles: true, composed: true }));
  };
  window.addEventListener("input", release, { once: true });
}

export function adviceFor(el: Element): string {
  if (isCheckable(el)) return "it takes no text; use check or uncheck";
  if (/^(combobox|listbox)$/.test(roleOf(el))) return "it takes no text; use select";
  return isFileInput(el) ? "it takes no text; use upload" : "it is not a text field or an editable region";
}

/** The field that the page has put in place of one that it removed. */
export function rebuilt(old: Element, target: Target, fits: (el: Element) => boolean = takesText): Element | undefined {
  const same = (el: Element): boolean =>
    ["id", "name", "aria-label", "placeholder"].some((name) => attr(old, name) && attr(old, name) === attr(el, name));
  const again = target.steps.some((step) => step.kind === "ref") ? [] : all(target);
  return [...again, ...select(document, "input, textarea, select, [contenteditable]").filter(same)].find((el) => fits(el) && hasPlace(el));
}

/** Focuses an element with the caret at its end, for keys that follow. */
export function focus(request: Target & Arming & { keepCaret?: boolean }): { id: number } {
  const found = only(request);
  const editor = editorOf(found);
  const el = editor
    ? inputOf(editor)
    : (controlFor(found, takesText) ?? (found instanceof HTMLLabelElement ? found.control : null) ?? found);
  if (editor || !isTabStop(el)) requireReachable(editor ?? el);
  else if (request.keepCaret) requireEnabled(el);
  if (el === document.body && !isEditable(el)) (focused() as HTMLElement | null)?.blur();
  else if (!(request.keepCaret && focused() === el)) {
    takeFocus(el);
    showFocused(el);
    if (!editor) moveCaretToEnd(el);
  }
  arm(el, "keys", (hit) => contains(el, hit), request);
  return { id: idOf(el) };
}

function moveCaretToEnd(el: Element): void {
  if (isTextField(el) && el.selectionStart !== null) el.setSelectionRange(el.value.length, el.value.length);
  else if (isTextField(el))
    getSelection()!.modify("move", "forward", "documentboundary"); // email and number have no selection API
  else if (isEditable(el)) {
    getSelection()!.selectAllChildren(el);
    getSelection()!.collapseToEnd();
  }
}

export interface Focus {
  secret?: boolean;
  element?: Brief;
  kind: "nothing" | "frame" | "field" | "readonly" | "button" | "other";
}

/** Where keys would go now. */
export function focusNow(arming: Arming): Focus {
  const el = focused();
  if (el && isFrame(el)) return { kind: "frame", element: brief(el) };
  arm(el ?? document.documentElement, "keys", () => true, arming);
  if (!el || (el === document.body && !isEditable(el))) return { kind: "nothing" };
  if (/^(button|link|checkbox|radio|switch)$/.test(roleOf(el)) && !takesText(el)) return { kind: "button", element: brief(el) };
  // Terminals and remote screens take keys through a field that is never seen, and keep nothing in it.
  const seen = showsItsText(el) && box(el).width > 2;
  const plain = takesText(el) && seen && !editorOf(el) && !pickedTypes.test(attr(el, "type") ?? "");
  return { kind: plain ? (isReadOnly(el) ? "readonly" : "field") : "other", element: brief(el), secret: isSecret(el) };
}

export const isFileInput = (el: Element): boolean => el instanceof HTMLInputElement && el.type === "file";

/** Pages lay a transparent file input over the button that they draw for it. */
function fileInputOver(el: Element): Element | undefined {
  const isOver = (input: Element): boolean => hasArea(overlap(box(input), box(el))) && getComputedStyle(input).opacity === "0";
  const over = select(parent(el) ?? el, "input[type=file]").filter((input) => !contains(el, input) && isOver(input));
  return over.length === 1 && roleOf(el) === "button" ? over[0] : undefined;
}

/** The file input that el is or labels, ready to be given files; id 0 when it must be clicked instead. */
export function fileInput(request: Target & { count: number; folder: boolean }): { id: number } {
  const found = only(request, (el) => hasPlace(el) || isFileInput(el));
  const input = (controlFor(found, isFileInput) ?? fileInputOver(found)) as HTMLInputElement | null;
  if (!input) return { id: 0 };
  requireEnabled(input);
  if (input.webkitdirectory !== request.folder)
    throw notActionable(input, "wrong-kind", request.folder ? "it takes files, not a folder" : "it takes a folder, not files");
  if (request.count > 1 && !input.multiple) throw notActionable(input, "wrong-kind", "it takes one file only");
  return { id: idOf(input) };
}
