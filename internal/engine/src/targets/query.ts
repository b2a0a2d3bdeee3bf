// Finds the elements that a parsed target names.
import { type Compound, selectCSS, selectDeep } from "./css.ts";
import {
  attr, contains, eachChild, isElement, isFrame, matches, nodeType, orInternals, parent, type Scope, textContent, within, rootOf, select,
} from "../dom/dom.ts";
import { brief, briefs } from "../snapshot/describe.ts";
import { labelsOf, looseLabel } from "../aria/labels.ts";
import { isNamed, labelTexts, nameOf } from "../aria/names.ts";
import { checkDepth, Problem } from "../problem.ts";
import { elementOf } from "./registry.ts";
import { controlRoles, isControl, roleOf, shownRole } from "../aria/roles.ts";
import { checkedState, expandedState, isDisabled, levelOf } from "../aria/states.ts";
import { clean, ignoresChildren, renderedText } from "../dom/text.ts";
import { pursue } from "./trail.ts";
import { isInUse } from "../dom/usable.ts";
import { hasPlace, isExposed, isReachable, isRendered, isTransparent, isVisible, modal, paintedBox } from "../dom/visibility.ts";

export interface Step {
  kind: "css" | "xpath" | "role" | "text" | "text*" | "label" | "attr" | "ref" | "has" | "nth" | "field";
  value: string;
  /** The attribute of an attr step. */
  key?: string;
  /** The number of a ref or nth step. */
  index?: number;
  /** A CSS selector's alternatives, where it relates several elements. */
  selectors?: Compound[][];
  /** The [key=value] parts of a role step. */
  filters?: Record<string, string>;
}

export interface Target {
  steps: Step[];
  /** Lets role= match hidden elements when it matches no others, so that an error can say "hidden". */
  lenient?: boolean;
  /** The same for all attempts of one action. */
  action?: number;
}

function byXPath(scope: Scope, path: string): Element[] {
  const relative = isElement(scope) && path.startsWith("/") ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)!);
  return [...new Set(nodes.flatMap((node) => (isElement(node) ? node : node instanceof Attr ? node.ownerElement : node.parentElement) ?? []))];
}

const tagsOfRole: Record<string, string> = {
  button: "button,input,summary",
  link: "a,area",
  heading: "h1,h2,h3,h4,h5,h6",
  listitem: "li",
  row: "tr",
  textbox: "input,textarea",
  checkbox: "input",
  radio: "input",
  combobox: "input,select",
};

/** Matches all that may have a role. */
export const cssForRole = (role: string): string => `[role],${tagsOfRole[role] ?? "*"}`;

function passes(el: Element, role: string, filters: Record<string, string>, hidden: boolean): boolean {
  return Object.entries(filters).every(([key, wanted]) => {
    switch (key) {
      case "name":
        return isNamed(el, clean(wanted), (name, whole) => name === whole, hidden);
      case "name*":
        return isNamed(el, clean(wanted), (name, part) => name.includes(part), hidden);
      case "level":
        return String(levelOf(el)) === wanted;
      case "checked":
        return checkedState(el, role) === wanted;
      case "disabled":
        return String(isDisabled(el)) === wanted;
      case "expanded":
        return expandedState(el) === wanted;
      default:
        return (el instanceof HTMLOptionElement && key === "selected" ? String(el.selected) : (attr(el, `aria-${key}`) ?? "false")) === wanted;
    }
  });
}

/** A page that is plainly in use counts, although a stray aria-hidden covers it. */
function isHiddenByMistake(el: Element): boolean {
  const hiding = within(el, "[aria-hidden=true]");
  return hiding !== null && hiding !== el && isRendered(el) && isInUse(hiding);
}

function byRole(scope: Scope, step: Step, lenient: boolean): Element[] {
  const role = step.value;
  const filters = step.filters ?? {};
  const all = selectDeep(scope, orInternals(cssForRole(role)))
    .filter((el) => (role.startsWith("doc-") ? shownRole(el, roleOf(el)) : roleOf(el)) === role);
  const exposed = all.filter((el) => passes(el, role, filters, false) && (isExposed(el) || isHiddenByMistake(el)));
  return exposed.length || !lenient ? exposed : all.filter((el) => !isExposed(el) && passes(el, role, filters, true));
}

const fields = "input:not([type=hidden]),select,textarea,button,meter,progress,output,[aria-label],[aria-labelledby]";
export const withoutMarks = (label: string): string => label.replace(/^[\s*]+|[\s*:]+$/g, "");

// Labels often end in a colon or a star for "required", which nobody means when they name the field.
function byLabel(scope: Scope, wanted: string, css: string): Element[] {
  const all = selectDeep(scope, orInternals(css)).map((el) => {
    const drawn = labelTexts(el);
    const inAnotherCase = drawn.some((label) => label.toUpperCase().includes(wanted.toUpperCase()));
    return { el, labels: inAnotherCase ? [...drawn, ...labelTexts(el, true)] : drawn };
  });
  const exact = all.filter(({ labels }) => labels.includes(wanted));
  return (exact.length ? exact : all.filter(({ labels }) => labels.some((label) => withoutMarks(label) === wanted))).map(({ el }) => el);
}

/** What a person may take for a field's caption, the likeliest first. */
const captions: ((field: Element) => Element | null | undefined)[] = [
  (field) => labelsOf(field)[0],
  looseLabel,
  // A form that is laid out as a table often has its captions in the column before its fields.
  (field) => {
    const cell = within(field, "td")?.previousElementSibling;
    return cell && !select(cell, fields).length ? cell : null;
  },
  (field) => (matches(field, "[type=checkbox]") && !labelTexts(field).length ? field.nextElementSibling : null),
  (field) => (labelTexts(field).length ? null : within(field, "fieldset")?.querySelector(":scope > legend")),
];

/** A form field by its label, else by its accessible name, else by its name attribute, else by a caption that is not tied to it. */
function byField(scope: Scope, wanted: string): Element[] {
  const takesValue = (el: Element): boolean => {
    const role = roleOf(el);
    if (role === "radiogroup" || matches(el, "[contenteditable], fieldset:has(input[type=radio])")) return true;
    return controlRoles.has(role) && !/^(button|link|tab|menuitem|option)$/.test(role);
  };
  const css = orInternals(`${fields},fieldset,[role]`);
  // A caption may also hold a link or a button for help.
  const reads = (caption: Element | null | undefined): boolean =>
    !!caption && [undefined, isControl].some((skip) => withoutMarks(clean(renderedText(caption, { limit: 200, skip }))) === wanted);
  const searches = [
    (): Element[] => byLabel(scope, wanted, css),
    (): Element[] => selectDeep(scope, css).filter((el) => takesValue(el) && isNamed(el, withoutMarks(wanted), (name, whole) => withoutMarks(name) === whole)),
    (): Element[] => selectDeep(scope, css).filter((el) => attr(el, "name") === wanted),
    ...captions.map((captionOf) => (): Element[] => selectDeep(scope, css).filter((el) => takesValue(el) && reads(captionOf(el)))),
  ];
  let hidden: Element[] = [];
  for (const search of searches) {
    const found = search().filter(takesValue);
    if (found.some((el) => [el, ...labelsOf(el)].some(hasPlace))) return found;
    if (!hidden.length) hidden = found;
  }
  return hidden;
}

function readsAs(el: Element, test: (text: string) => boolean, limit: number): boolean {
  if (el instanceof HTMLInputElement) return /^(button|submit|reset)$/.test(el.type) && test(nameOf(el));
  const skip = (inner: Element): boolean => {
    const style = getComputedStyle(inner);
    return style.position !== "static" || style.overflow !== "visible" ? !showsText(inner) : style.opacity === "0";
  };
  return test(clean(renderedText(el, { limit, skip }))) || test(clean(renderedText(el, { limit, skip, asDrawn: true })));
}

function showsText(el: Element): boolean {
  const area = paintedBox(el);
  return area !== null && getComputedStyle(el).opacity !== "0" && isReachable(el, area);
}

/** The innermost elements whose visible text is, or holds, the wanted text. */
export function byText(scope: Scope, wanted: string, whole: boolean): Element[] {
  const test = (text: string): boolean => (whole ? text === wanted : text.includes(wanted));
  // One pass without styles finds where the longest words are; only elements that hold them all are read properly.
  const words = wanted.toLowerCase().split(" ").toSorted((a, b) => b.length - a.length).slice(0, 3);
  const found: Element[] = [];
  let tail = "";
  let pieces = 0;
  // For each word, the number of the last piece of text in which it ended.
  const lastSeen = words.map(() => 0);
  const read = (text: string): void => {
    const joined = tail + clean(text).toLowerCase();
    pieces++;
    for (const [i, word] of words.entries()) if (joined.includes(word, Math.max(0, tail.length - word.length + 1))) lastSeen[i] = pieces;
    tail = joined.slice(-words[0]!.length);
  };
  const visit = (el: Element, depth: number): void => {
    checkDepth(depth);
    if (ignoresChildren(el instanceof HTMLFormElement ? "form" : el.localName)) return;
    const [piecesBefore, foundBefore] = [pieces, found.length];
    if (el instanceof HTMLInputElement) read(nameOf(el));
    eachChild(el, (child) => {
      if (isElement(child)) visit(child, depth + 1);
      else if (nodeType(child) === 3) read(textContent(child));
    });
    if (lastSeen.some((piece) => piece <= piecesBefore) || found.length > foundBefore) return;
    if (readsAs(el, test, whole ? wanted.length : Infinity) && hasPlace(el) && (!isTransparent(el) || isControl(el))) found.push(el);
  };
  const root = isElement(scope) ? scope : document.body;
  if (root) visit(root, 0);
  // A slot has no box, so what it shows belongs to the element around it.
  return found.map((el) => (el instanceof HTMLSlotElement ? (parent(el) ?? el) : el));
}

export function search(scope: Scope, step: Step, lenient: boolean): Element[] {
  switch (step.kind) {
    case "css":
      return selectCSS(scope, step.value, step.selectors);
    case "xpath":
      return byXPath(scope, step.value);
    case "role":
      return byRole(scope, step, lenient);
    case "label":
      return byLabel(scope, clean(step.value), fields);
    case "field":
      return byField(scope, clean(step.value));
    case "attr":
      return selectDeep(scope, `[${step.key}]`).filter((el) => clean(attr(el, step.key!)!) === clean(step.value));
    case "ref":
      return [elementOf(step.index!)].filter((el) => !isElement(scope) || contains(scope, el));
    default:
      return byText(scope, clean(step.value), step.kind === "text");
  }
}

function searchChecked(scope: Scope, step: Step, lenient: boolean): Element[] {
  if (/^(text|label)/.test(step.kind) && !clean(step.value)) throw new Problem({ kind: "invalid", note: "the text has no character that a person could see" });
  try {
    return search(scope, step, lenient);
  } catch (error) {
    if (error instanceof DOMException || (step.kind === "xpath" && error instanceof TypeError)) {
      throw new Problem({ kind: "invalid", note: `${JSON.stringify(step.value)} is not valid ${step.kind === "xpath" ? "XPath for elements" : "CSS"}` });
    }
    throw error;
  }
}

/** A part of a component holds what its slots show, though that stands in the host: the cells of a grid's row, say. */
function searchWithSlots(scope: Scope, step: Step, lenient: boolean): Element[] {
  const found = searchChecked(scope, step, lenient);
  const root = isElement(scope) && step.kind !== "xpath" && !found.length ? rootOf(scope) : undefined;
  if (!(root instanceof ShadowRoot) || !select(scope, "slot").length || (step.kind === "css" && /^\s*[+~>]|:scope/.test(step.value))) return found;
  return searchChecked(root.host, step, lenient).filter((el) => rootOf(el) !== root && contains(scope as Element, el));
}

/** What the steps of a call matched, which a recording asks for afterwards. */
export const matchesOf = new WeakMap<Step[], Element[]>();

/** Every match, in the document or in the elements given. Where the target leads into frames, the Go side is told to go on there. */
export function all(target: Target, inside?: Element[]): Element[] {
  // A bad step fails at once, also when the steps before it match nothing yet.
  for (const step of target.steps.slice(1)) if (step.kind === "css" || step.kind === "xpath") searchChecked(document.createElement("div"), step, false);
  let found: Element[] = inside ?? [];
  for (const [i, step] of target.steps.entries()) {
    if (step.kind === "nth") {
      const index = step.index ?? 0;
      found = found.slice(index, index + 1 || undefined);
    } else if (step.kind === "has") {
      found = found.filter((el) => readsAs(el, (text) => text.includes(clean(step.value)), Infinity));
    } else if (i > 0 && !inside && found.length && found.every(isFrame)) {
      throw leadsIntoFrames(i, found);
    } else {
      const scopes: Scope[] = i || inside ? found : [document];
      found = [...new Set(scopes.flatMap((scope) => searchWithSlots(scope, step, target.lenient ?? false)))];
    }
  }
  matchesOf.set(target.steps, found);
  return found;
}

function nonEmpty(found: Element[]): Element[] {
  if (!found.length) throw new Problem({ kind: "no-match" });
  return found;
}

/** The first match and how many there are, as a read takes them. */
export function first(target: Target): { el: Element; count: number } {
  const found = nonEmpty(all(target));
  return { el: found[0]!, count: found.length };
}

/** The one element that an action means. `shows` says whether a match counts as visible. */
export function only(target: Target, shows: (el: Element) => boolean = isVisible, among: (target: Target) => Element[] = all): Element {
  if (!target.action) return soleMatch(among(target), shows);
  return pursue(target.action + JSON.stringify(target.steps), () => soleMatch(among(target), shows));
}

function soleMatch(found: Element[], shows: (el: Element) => boolean): Element {
  if (nonEmpty(found).length === 1) return found[0]!;
  let best = found.filter(shows);
  if (!best.length) best = found.filter(hasPlace);
  // What a modal blocks is out of sight too.
  const inModal = best.length > 1 && modal() ? best.filter((el) => contains(modal()!, el)) : [];
  if (inModal.length) best = inModal;
  if (best.length === 1) return best[0]!;
  if (!best.length) throw new Problem({ kind: "not-actionable", reason: "hidden", element: brief(found[0]!), count: found.length });
  throw ambiguous(best, found);
}

/** `among` gives each listed element its number for --nth. */
export function ambiguous(fitting: Element[], among: Element[] = fitting): Problem {
  const listed = fitting.slice(0, 10);
  return new Problem({ kind: "ambiguous", count: fitting.length, others: briefs(listed), options: listed.map((el) => String(among.indexOf(el))) });
}

/** Tells the Go side to go on inside these frames, from a step of the target. */
export const leadsIntoFrames = (step: number, frames: Element[]): Problem => new Problem({ kind: "frames", step, others: frames.map(brief) });

/** The matches of a target with another step in place of its last. */
export const allEndingIn = (target: Target, last: Step): Element[] => all({ ...target, steps: [...target.steps.slice(0, -1), last] });
