// What a control holds some time after it was set.
import { attr, isConnected, matches, parent, select, tag, textContent } from "../dom/dom.ts";
import { chosenLabels, clean } from "../dom/text.ts";
import { rebuilt } from "../input/fields.ts";
import { recall } from "../targets/registry.ts";
import { isSecret } from "../secrets/secrets.ts";
import { checkedState, isTextField } from "../aria/states.ts";
import { chipsBeside } from "./chosen.ts";
import { isRadio } from "./control.ts";
import { faceOf, piecesOf } from "./face.ts";
import { isInline, labelOf, markOf, optionsOf } from "./options.ts";
import { shownValue } from "./value.ts";

interface Request {
  id: number;
  /** The control is a list, a radio group or a checkbox. */
  choice?: boolean;
  /** How that read when it had just been set. */
  earlier?: string;
}

interface Holding {
  value: string;
  /** The words around an empty field, where one for tags puts what it took. */
  around?: string;
  gone?: boolean;
  secret?: boolean;
  invalid?: boolean;
  chips?: string[];
  differs?: boolean;
}

/** By labels, since a list that is drawn anew may give its options other values. */
function choiceOf(el: Element): string {
  if (el instanceof HTMLSelectElement) return chosenLabels(el).join(",");
  if (isRadio(el)) return optionsOf(el, new WeakSet()).filter(markOf).map((radio) => labelOf(radio) || attr(radio, "value")).join(",");
  return checkedState(el) ?? shownValue(el);
}

const partsOf = (choice: string): string[] => choice.split(",").map((part) => part.replace(/\(\d+\)$/, "").trim());

function differs(el: Element, earlier: string, now: string): boolean {
  const [before, after] = [partsOf(earlier), partsOf(now)];
  // A box that ticks all of a group follows its members.
  if (checkedState(el) === "mixed" || before.join() === after.join()) return false;
  if (matches(el, "select") || isInline(el)) return true;
  // A drawn list may show fewer of its values, or only their number, once it has been left.
  return !after.some((part) => part && before.includes(part)) && !(before.length > 1 && /^\+?\s?[1-9]/.test(now));
}

function successorOf(old: Element): Element | undefined {
  const isLike = (el: Element): boolean =>
    tag(el) === tag(old) && attr(el, "type") === attr(old, "type") && (attr(el, "type") !== "checkbox" || attr(el, "value") === attr(old, "value"));
  return rebuilt(old, { steps: [] }, isLike);
}

/** A tag that was refused may be shown for a moment, marked as invalid. */
function wordsAround(field: Element): string {
  const face = isTextField(field) ? faceOf(field) : parent(field)!;
  const refused = select(face, "[aria-invalid=true]").map((el) => clean(textContent(el)));
  return piecesOf(field, face).flatMap(({ text }) => (refused.includes(text) ? [] : text)).join(" ");
}

export function held({ id, choice, earlier }: Request): Holding {
  const old = recall(id);
  const el = old && !isConnected(old) ? successorOf(old) : old;
  if (!el) return { value: "", gone: true };
  const value = choice ? choiceOf(el) : isTextField(el) ? el.value : shownValue(el);
  if (choice) return { value, secret: isSecret(el), differs: earlier !== undefined && differs(el, earlier, value) };
  if (!value) return { value, around: wordsAround(el) };
  return { value, chips: chipsBeside(el), invalid: matches(el, "[aria-invalid=true], :out-of-range") };
}
