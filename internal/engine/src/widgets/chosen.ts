// Judges what a custom list holds, by the marks on its options and the words in its box.
import { attr, isConnected, select, tag, textContent } from "../dom/dom.ts";
import { idOf, recall } from "../targets/registry.ts";
import { checkedState, isTextField } from "../aria/states.ts";
import { clean } from "../dom/text.ts";
import { isSecret } from "../secrets/secrets.ts";
import { isChooser } from "./control.ts";
import { faceOf, fieldsIn, type Piece, piecesOf, removerIn, textInField, wrappers } from "./face.ts";
import type { Visit } from "./list.ts";
import { isInline, labelOf, markBy, optionValue, recordOf } from "./options.ts";

export interface Option {
  id: number;
  label: string;
  /** The first line of its label. */
  line: string;
  value: string;
  /** It said that it is chosen before it was clicked. */
  marked: boolean;
  /** The button that opens it, if it is a branch of a tree. */
  expander?: number;
  expanded?: boolean;
}

export interface Showing {
  pieces: Piece[];
  /** The text in its field. */
  typed: string;
}

export function showing(list: Element): Showing {
  if (isInline(list)) return { pieces: [], typed: "" };
  if (!isConnected(list)) return { pieces: [{ text: clean(textContent(list)), chip: null }], typed: isTextField(list) ? list.value : "" };
  const field = [list, ...select(list, "input")].find(isTextField);
  let pieces = piecesOf(list);
  // A field with an edge of its own may have its chips beside it.
  if (!pieces.length && faceOf(list) === field) {
    const around = wrappers(list, 2).findLast((up) => fieldsIn(up).length === 1);
    pieces = around ? piecesOf(list, around).filter(({ chip }) => chip && !chip.matches("button")) : [];
  }
  return { pieces, typed: field ? clean(textInField(field)) : "" };
}

const crossOf = (chip: Element): Element | undefined => removerIn(chip, /remove|delete|close|clear|cancel|dismiss|times|cross/i);

/** The values that a list shows with a cross to take each away. */
export const chipsOf = (list: Element): string[] => showing(list).pieces.flatMap(({ text, chip }) => (chip && crossOf(chip) ? text : []));

/** The values that a list or a field for tags holds beside the text of its field. */
export const chipsBeside = (field: Element): string[] =>
  isTextField(field) && !isSecret(field) && (isChooser(field) || faceOf(field) !== field) ? chipsOf(field) : [];

export const namesOf = ({ pieces, typed }: Showing): string[] => [...pieces.map(({ text }) => text), typed].filter(Boolean);

const isRecorded = (record: HTMLInputElement, value: string): boolean => record.value === value || record.value.split(",").includes(value);
const listed = (text: string): string[] => text.split(/\s*[,;]\s+|,(?=\D)/);
const hasPhrase = (text: string, phrase: string): boolean =>
  ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ")} `.includes(` ${phrase.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `);

/** Whether some words are an option's, whole or as one of a list. */
const isNameOf = (text: string, option: Option): boolean =>
  [option.label, option.line, option.value].some((name) => name !== "" && (text === name || listed(text).includes(name)));

/** Whether some words are a longer or shorter form of an option's label, and not another option's. */
const isFormOf = (visit: Visit, text: string, option: Option): boolean =>
  !listed(text).some((part) => visit.marks.has(part)) &&
  (hasPhrase(text, option.line || option.label) || (text.length > 1 && hasPhrase(option.label, text)));

export function isChosenIn(visit: Visit, option: Option, el?: Element, now: Showing = showing(visit.list), open = true): boolean {
  const record = recordOf(visit.list);
  if (record) return isRecorded(record, option.value);
  const clicked = recall(option.id);
  const source = el ?? (clicked && labelOf(clicked) === option.label && (isConnected(clicked) || !visit.multiple) ? clicked : undefined);
  const mark = source ? markBy(visit.native, source) : visit.marks.get(option.label);
  if (isInline(visit.list)) return mark === true;
  if (visit.multiple && mark === true) return true;
  const names = namesOf(now);
  if (names.some((text) => isNameOf(text, option))) return true;
  const before = namesOf(visit.before);
  const fresh = names.filter((text) => !before.includes(text));
  if ((option.marked ? names : fresh).some((text) => isFormOf(visit, text, option))) return true;
  // In many lists the mark only follows the pointer, so it counts once the list has closed and shows something new.
  const isNew = fresh.some((text) => !visit.marks.has(text)) || (option.marked && !names.some((text) => visit.marks.has(text)));
  return mark === true && !visit.multiple && (checkedState(source ?? visit.list) === "true" || (!open && isNew));
}

/** A value that a list holds and was not asked for. */
export interface Other {
  label: string;
  /** The cross of its chip, or 0. */
  remover: number;
}

const kindOf = (chip: Element): string => `${tag(chip)} ${attr(chip, "class")?.split(" ")[0]}`;

/** How many values a summary such as "+2" or "3 selected" stands for. */
const summed = (text: string): number => Number(/^\+\s?(\d+)\b|^(\d+) (?:\p{L}+ )?selected$/iu.exec(text)?.slice(1).find(Boolean) ?? 0);

/** Whether a box shows several values: in chips of one kind, or by their number. */
export function showsSeveral({ pieces }: Showing): boolean {
  const kinds = pieces.flatMap(({ chip }) => (chip ? kindOf(chip) : []));
  return (
    new Set(kinds).size < kinds.length ||
    pieces.some(({ text, chip }) => summed(text) > 0 && (pieces.length > 1 ? chip !== null : !text.startsWith("+")))
  );
}

export function othersIn(visit: Visit, wanted: Option[], now: Showing, options: Element[]): { others: Other[]; count: number } {
  const record = recordOf(visit.list);
  if (record) {
    const held = options.filter(
      (el) => isRecorded(record, optionValue(el)!) && !wanted.some(({ value }) => value === optionValue(el)) && record.value !== "",
    );
    return { others: held.map((el) => ({ label: optionValue(el)!, remover: 0 })), count: 0 };
  }
  // A list that takes several may show their bare number.
  const isBare = (text: string): boolean =>
    visit.multiple && now.pieces.length === 1 && /^\d\d?$/.test(text) && !wanted.some(({ label }) => label === text);
  const isSummary = (text: string): boolean => !visit.marks.has(text) && (summed(text) > 0 || isBare(text));
  const isWanted = (text: string): boolean =>
    wanted.some((option) => [option.label, option.line, option.value].includes(text) || isFormOf(visit, text, option));
  const pieces = now.pieces.filter(({ text }) => !isSummary(text));
  const kept = pieces.filter(({ text }) => isWanted(text));
  const others = new Map<string, number>();
  if (visit.multiple) for (const [label, mark] of visit.marks) if (mark && !isWanted(label)) others.set(label, 0);
  for (const { text, chip } of pieces.filter((piece) => !kept.includes(piece))) {
    const isChip =
      chip && (kept.length ? kept.some((piece) => piece.chip && kindOf(piece.chip) === kindOf(chip)) : visit.multiple || !wanted.length);
    const parts = visit.marks.has(text) || isChip ? [text] : listed(text);
    const remover = isChip ? crossOf(chip) : undefined;
    const isList = parts.length > 1 && (visit.multiple || parts.every((part) => visit.marks.has(part)));
    if (isChip || isList || (visit.marks.has(text) && (kept.length > 0 || visit.multiple))) {
      for (const part of parts) if (!isWanted(part)) others.set(part, remover ? idOf(remover) : 0);
    }
  }
  const summary = now.pieces.find(({ text }) => isSummary(text))?.text ?? "";
  const count = summary ? (summed(summary) || Number(summary)) + (summary.startsWith("+") ? pieces.length : 0) : 0;
  return { others: [...others].map(([label, remover]) => ({ label, remover })), count };
}
