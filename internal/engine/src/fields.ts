// Gets a field ready for text or keys: checks it, focuses it, and arms the guard.
import { requireEnabled } from "./aim.ts";
import { brief } from "./describe.ts";
import { attr, box, closest, contains, focused, isConnected, isEditable, isFrame, select } from "./dom.ts";
import { editorOf, inputOf } from "./editors.ts";
import { announce, arm, type Arming, onLanding, reportAfter } from "./guard.ts";
import { drawEarly } from "./motion.ts";
import { covered, findPoints, notActionable } from "./points.ts";
import { type Brief, Problem } from "./problem.ts";
import { all, only, type Target } from "./query.ts";
import { idOf } from "./registry.ts";
import { isEditingHost, roleOf } from "./roles.ts";
import { isSecret, markSecret } from "./secrets.ts";
import { checkedState, controlFor, isReadOnly, isTextField, valueOf } from "./states.ts";
import { hasPlace, isTransparent, modal } from "./visibility.ts";

export interface Field {
  id: number;
  /** insert: send the text as input. set: it is in already. editor: paste it. */
  mode: "insert" | "set" | "editor";
  /** The input type, or "textarea" or "editable". */
  type: string;
  /** What the field holds now. */
  value: string;
  secret: boolean;
}

const takesText = (el: Element): boolean => isTextField(el) || isEditingHost(el);

/** Refuses a control that a person could not get at. A floating label or an icon over it is no obstacle. */
export function requireReachable(el: Element): void {
  if (!hasPlace(el) || isTransparent(el) && !el.matches(":focus-within")) throw notActionable(el, "hidden");
  requireEnabled(el);
  const inOtherLayer = (hit: Element): boolean => closest(hit, (up) => /fixed|sticky/.test(getComputedStyle(up).position) && !contains(up, el)) !== null || isVeil(hit, el);
  let onTop = false;
  const { points, cover } = findPoints(el, (hit) => (onTop = contains(el, hit)) || !inOtherLayer(hit), 1);
  if (!points.length && cover) throw covered(el, cover);
  // An element that is itself on top is behind no modal, and takes the pointer.
  if (onTop) return;
  const blocker = modal();
  if (blocker?.matches(":modal") && !contains(blocker, el)) throw covered(el, blocker);
  if (getComputedStyle(el).pointerEvents === "none") throw blocker ? covered(el, blocker) : notActionable(el, "disabled", "it has pointer-events: none");
}

// Something laid over the whole form, such as a "saving" overlay, is much larger than the field.
function isVeil(hit: Element, el: Element): boolean {
  const layer = closest(hit, (up) => getComputedStyle(up).position === "absolute" && !contains(up, el));
  return layer !== null && layer.getBoundingClientRect().height > 2 * el.getBoundingClientRect().height + 20;
}

function takeFocus(el: Element): void {
  (el as HTMLElement).focus({ preventScroll: true });
  const holder = focused();
  if (!isConnected(el)) throw new Problem({ kind: "stale", reason: "detached" });
  if (!contains(el, holder)) {
    const thief = holder && holder !== document.body ? ` (the focus is on ${brief(holder).role} ${JSON.stringify(brief(holder).name)})` : "";
    throw notActionable(el, "unfocusable", `it does not keep the focus${thief}`);
  }
}

// These inputs take no typed text. The value is first tried on a spare input, since the
// browser puts a default in place of one that it cannot use.
function assign(el: HTMLInputElement, value: string, arming: Arming): string {
  const spare = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) if (attr(el, name) !== null) spare.setAttribute(name, attr(el, name)!);
  spare.value = value;
  const understood = el.type === "range" ? value.trim() !== "" && Number(spare.value) === Number(value) : el.type === "color" ? isColour(value, spare.value) : spare.value !== "" || value === "";
  if (!understood) throw new Problem({ kind: "rejected", note: el.type, options: [spare.value], element: brief(el) });
  announce(arming);
  el.value = value;
  const taken = el.value;
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
  return taken;
}

const isColour = (given: string, taken: string): boolean => taken !== "#000000" || /^(#0{3}|#0{6}|black)$/i.test(given);

export function prepareFill(request: Target & Arming & { value: string; secret?: boolean }): Field {
  drawEarly();
  const found = only(request);
  const editor = editorOf(found);
  if (editor) {
    requireReachable(editor);
    const input = inputOf(editor);
    if (isReadOnly(input)) throw notActionable(editor, "readonly");
    takeFocus(input);
    arm(editor, "keys", (hit) => contains(editor, hit), request);
    return { id: idOf(editor), mode: "editor", type: "editor", value: "", secret: request.secret ?? false };
  }
  const el = controlFor(found, takesText) ?? (isEditable(found) ? closest(found, isEditingHost) : null);
  if (!el) throw notActionable(found, attr(found, "contenteditable") === "false" ? "readonly" : "wrong-kind", adviceFor(found));
  requireReachable(el);
  if (request.secret) markSecret(el);
  // Some fields are read-only until focused, to keep autofill out.
  if (isReadOnly(el) && !attr(el, "onfocus")) throw notActionable(el, "readonly");
  takeFocus(el);
  if (isReadOnly(el)) throw notActionable(el, "readonly");
  const field: Field = { id: idOf(el), mode: "insert", type: isTextField(el) ? el.type : "editable", value: valueOf(el) ?? "", secret: isSecret(el) };
  arm(el, "keys", (hit) => contains(el, hit), request);
  if (el instanceof HTMLInputElement && /^(date|time|datetime-local|month|week|range|color)$/.test(el.type)) return { ...field, mode: "set", value: assign(el, request.value, request) };
  if (request.value) reportAfter("input", () => ({ id: field.id, value: valueOf(el) ?? "" }));
  if (!isTextField(el)) getSelection()!.selectAllChildren(el);
  // A mask may still move the caret, having just got the focus. And a selection made now would be drawn, which holds up the text.
  else if (request.value) onLanding(() => el.select());
  else el.select();
  return field;
}

function adviceFor(el: Element): string {
  if (checkedState(el) !== undefined) return "it takes no text; use check or uncheck";
  if (/^(combobox|listbox)$/.test(roleOf(el))) return "it takes no text; use select";
  return isFileInput(el) ? "it takes no text; use upload" : "it is not a text field or an editable region";
}

/** The field that the page has put in place of one that it removed. */
export function rebuilt(old: Element, target: Target): Element | undefined {
  const same = (el: Element): boolean => ["id", "name", "aria-label", "placeholder"].some((name) => attr(old, name) && attr(old, name) === attr(el, name));
  const again = target.steps.some((step) => step.kind === "ref") ? [] : all(target);
  return [...again, ...select(document, "input, textarea, [contenteditable]").filter(same)].find((el) => takesText(el) && hasPlace(el));
}

/** Focuses an element with the caret at its end, for keys that follow. */
export function focus(request: Target & Arming & { keepCaret?: boolean }): { id: number } {
  const found = only(request);
  const editor = editorOf(found);
  const el = editor ? inputOf(editor) : (controlFor(found, takesText) ?? (found instanceof HTMLLabelElement ? found.control : null) ?? found);
  requireReachable(editor ?? el);
  if (el === document.body && !isEditable(el)) (focused() as HTMLElement | null)?.blur();
  else if (!(request.keepCaret && focused() === el)) {
    takeFocus(el);
    if (!editor) moveCaretToEnd(el);
  }
  arm(el, "keys", (hit) => contains(el, hit), request);
  return { id: idOf(el) };
}

function moveCaretToEnd(el: Element): void {
  if (isTextField(el) && el.selectionStart !== null) el.setSelectionRange(el.value.length, el.value.length);
  else if (isTextField(el)) getSelection()!.modify("move", "forward", "documentboundary"); // email and number have no selection API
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
  const seen = hasPlace(el) && getComputedStyle(el).opacity !== "0" && box(el).width > 2;
  const plain = takesText(el) && seen && !editorOf(el) && !/^(date|time|datetime-local|month|week|range|color)$/.test(attr(el, "type") ?? "");
  return { kind: plain ? (isReadOnly(el) ? "readonly" : "field") : "other", element: brief(el), secret: isSecret(el) };
}

const isFileInput = (el: Element): boolean => el instanceof HTMLInputElement && el.type === "file";

/** The file input of the label or name that a form's field was asked for by. */
function fileField(target: Target): Element | undefined {
  const step = target.steps.at(-1)!;
  if (step.kind !== "field") return undefined;
  return (["label", "attr"] as const).flatMap((kind) => all({ ...target, steps: [...target.steps.slice(0, -1), { kind, key: "name", value: step.value }] })).find(isFileInput);
}

/** Which of fill, select and check suits a field of a form. */
export function fieldKind(target: Target): { id: number; kind: "fill" | "select" | "check"; multiple?: boolean } {
  const found = all(target);
  const file = found.length ? undefined : fileField(target);
  if (file) throw notActionable(file, "wrong-kind", adviceFor(file));
  const radios = found.length > 1 && found.every((el) => el instanceof HTMLInputElement && el.type === "radio" && el.name === attr(found[0]!, "name"));
  const el = radios ? found[0]! : only(target, (match) => hasPlace(match) || checkedState(match) !== undefined);
  if ((el instanceof HTMLSelectElement && el.multiple) || (roleOf(el) === "listbox" && attr(el, "aria-multiselectable") === "true")) return { id: idOf(el), kind: "select", multiple: true };
  if (radios || el instanceof HTMLFieldSetElement || /^(listbox|radiogroup)$/.test(roleOf(el))) return { id: idOf(el), kind: "select" };
  if (checkedState(el) !== undefined) return { id: idOf(el), kind: "check" };
  return { id: idOf(el), kind: roleOf(el) === "combobox" && !(el instanceof HTMLInputElement && el.list) ? "select" : "fill" };
}

/** The file input that el is or labels, ready to be given files; id 0 when it must be clicked instead. */
export function fileInput(request: Target & { count: number; folder: boolean }): { id: number } {
  const found = only(request, (el) => hasPlace(el) || isFileInput(el));
  const input = controlFor(found, isFileInput) as HTMLInputElement | null;
  if (!input) return { id: 0 };
  requireEnabled(input);
  if (input.webkitdirectory !== request.folder) throw notActionable(input, "wrong-kind", request.folder ? "it takes files, not a folder" : "it takes a folder, not files");
  if (request.count > 1 && !input.multiple) throw notActionable(input, "wrong-kind", "it takes one file only");
  return { id: idOf(input) };
}
