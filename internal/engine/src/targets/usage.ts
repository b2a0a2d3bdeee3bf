// What a recording needs to know of a call. It travels with the call's own answer, so it costs no round trip.
import { attr, box, contains, focused, isConnected, matches, rootOf, textContent } from "../dom/dom.ts";
import { editorOf } from "../input/editors.ts";
import { labelsOf } from "../aria/labels.ts";
import { type Candidate, candidates } from "./locators.ts";
import { nameOf } from "../aria/names.ts";
import { Problem } from "../problem.ts";
import { matchesOf, type Step } from "./query.ts";
import { idOf, recall } from "./registry.ts";
import { roleOf } from "../aria/roles.ts";
import { isSecret } from "../secrets/secrets.ts";
import { isTextField, labelled } from "../aria/states.ts";
import { clean } from "../dom/text.ts";
import { isVisible } from "../dom/visibility.ts";
import { isBareToggle } from "../widgets/value.ts";

export interface UsageRequest {
  /** The element to find a durable selector for, before the call can change the page. */
  durable?: number;
  /** Say whether the call was about a secret field. */
  noting?: boolean;
  want?: string;
  steps?: unknown;
}

export function durableBefore({ durable, want }: UsageRequest): Candidate | undefined {
  const el = durable ? recall(durable) : undefined;
  try {
    return el && isConnected(el) ? candidates(el, { first: true, textless: want === "text" })[0] : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined; // a page too deep to search can still be used by ref
    throw error;
  }
}

export function wasSecret(method: string, value: unknown): boolean {
  const answer = (value ?? {}) as { id?: number; element?: { id: number }; secret?: boolean };
  // Typing may have moved the focus on, from a name to its password.
  const about = [recall(answer.id ?? answer.element?.id ?? 0), method === "finish" ? focused() : null];
  return answer.secret === true || about.some((el) => el && isSecret(el));
}

/** What another tool has to know of a call's element to take the same step. */
interface Subject {
  kind: "text" | "editable" | "select" | "toggle" | "file" | "widget";
  several: boolean;
  glyphs: boolean;
  closed: boolean;
  /** The durable selector of a form's field. */
  field?: Candidate;
  /** Pairs of a step that goes by what is drawn, and one that finds the element by its markup. */
  written: [Step, Step][];
}

function kindOf(el: Element, want?: string): Subject["kind"] {
  if (matches(el, "input[type=file]")) return "file";
  const { width, height } = box(el);
  if (width <= 4 || height <= 4 || getComputedStyle(el).opacity === "0" || editorOf(el)) return "widget";
  // A drawn list shows its choice beside its empty input, and a menu's item is gone once it is checked.
  if (matches(el, "[role^=menuitem]") || (want === "value" && matches(el, "input[role=combobox]") && !(el as HTMLInputElement).value)) return "widget";
  if (want === "value" && isBareToggle(el)) return "widget";
  if (el instanceof HTMLSelectElement) return "select";
  if (matches(el, "[type=checkbox], [type=radio], [aria-checked]")) return "toggle";
  if (isTextField(el) || el instanceof HTMLInputElement) return attr(el, "maxlength") === "1" ? "widget" : "text";
  return matches(el, ":read-write:not([role=spinbutton])") ? "editable" : "widget";
}

/** Whether an icon font draws in an element. drover leaves its glyphs out of names, and other tools do not. */
function hasGlyphs(el: Element): boolean {
  const glyph = /\p{Co}/u;
  const parts = [el, ...Array.prototype.slice.call(Element.prototype.querySelectorAll.call(el, ":empty"), 0, 4)] as Element[];
  return parts.some((part) => ["::before", "::after"].some((pseudo) => glyph.test(getComputedStyle(part, pseudo).content)));
}

function isInClosedRoot(el: Element): boolean {
  const root = rootOf(el);
  return root instanceof ShadowRoot && (root.mode === "closed" || isInClosedRoot(root.host));
}

/** A step for a tool that knows nothing of text-transform, a label's star or colon, or a field inside its label. */
function asWritten(el: Element, step: Step): Step | undefined {
  const wanted = clean(step.kind === "role" ? (step.filters?.name ?? "") : step.value);
  const role = roleOf(el);
  const byName = (): Step => ({ kind: "role", value: role, filters: { name: nameOf(el, role, false, true) } });
  if (step.kind === "role") return wanted && byName().filters!.name !== wanted ? byName() : undefined;
  if (step.kind === "text") {
    const text = el instanceof HTMLInputElement ? wanted : clean(textContent(el));
    return text === wanted ? undefined : text.toUpperCase() === wanted.toUpperCase() ? { kind: "text", value: text } : { kind: "text*", value: wanted };
  }
  if (step.kind !== "label" || attr(el, "aria-label") === step.value) return undefined;
  const named = (attr(el, "aria-labelledby") ?? "").split(" ").flatMap((id) => rootOf(el).getElementById(id) ?? []);
  const labels = (named.length ? named : labelsOf(el)).map((label) => clean(textContent(label)));
  if (labels.includes(wanted)) return undefined;
  const marked = labels.find((label) => label.length <= wanted.length + 3 && label.toUpperCase().includes(wanted.toUpperCase()));
  if (marked && !labelsOf(el).some((label) => contains(label, el))) return { kind: "label", value: marked };
  return role && byName().filters!.name ? byName() : undefined;
}

export function subjectOf(method: string, request: UsageRequest, durable?: Candidate): Subject | undefined {
  const steps = request.steps as Step[] | undefined;
  const found = (steps && matchesOf.get(steps)) ?? [];
  const el = found.length > 1 ? (found.slice(0, 20).find((match) => isVisible(match)) ?? found[0]) : found[0];
  if (!el || !isConnected(el)) return undefined;
  const byName = matches(el, "a, button, [role]") && steps!.some((step) => step.kind === "ref" || step.kind === "role");
  const field = method === "fieldKind" ? durableBefore({ durable: idOf(el) }) : undefined;
  const written = [steps, field?.steps, steps!.length === 1 ? durable?.steps : undefined].flatMap((target): [Step, Step][] => {
    const step = target?.findLast((one) => one.kind !== "nth" && one.kind !== "has");
    const other = step && asWritten(el, step);
    return other ? [[step, other]] : [];
  });
  const kind = kindOf(labelled(el) ?? el, request.want);
  return { kind, several: found.length > 1, closed: isInClosedRoot(el), glyphs: byName && hasGlyphs(el), field, written };
}
