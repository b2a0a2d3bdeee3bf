// What the document's style sheets can do to which elements, so that the others need not be asked for their style.
import { perPass } from "./memo.ts";

interface Reach {
  /** Selectors of elements that can have generated text. */
  generated: string[];
  /** Selectors of elements that can look like a control, be unseen, clip their content, or stand apart in a line. */
  restyled: string[];
}

interface Scan {
  rules: number;
  /** null stands for "any element". */
  reach: Reach | null;
  /** Each tells whether one list or rule is still as it was read. */
  holds: (() => boolean)[];
}

const scanned = new WeakMap<CSSStyleSheet, Scan>();

const telling = /^(cursor|opacity|text-transform|-webkit-text-security|visibility|overflow-[xy]|content-visibility|animation-name|all)$/;

function isSelector(css: string): boolean {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

function addRule(rule: CSSStyleRule, reach: Reach, holds: Scan["holds"]): boolean {
  const { selectorText, style } = rule;
  const pseudo = /:(before|after)/.test(selectorText);
  const generates = pseudo && !/^(""|none|normal|)$/.test(style.getPropertyValue("content"));
  const restyles = [...style].some((property) => telling.test(property)) || /^inline-|var/.test(style.display);
  const owner = pseudo ? selectorText.replace(/(^|[\s>+~,])::?(before|after)/g, "$1*").replace(/::?(before|after)/g, "") : selectorText;
  if (generates) reach.generated.push(owner);
  if (restyles) reach.restyled.push(owner);
  const { length } = style;
  holds.push(() => style.length === length && rule.parentStyleSheet !== null);
  if (!generates && !restyles) return true;
  holds.push(() => rule.selectorText === selectorText);
  return !/&|:host|::slotted|::part|:scope/.test(selectorText) && isSelector(owner);
}

function addRules(rules: CSSRuleList, reach: Reach, holds: Scan["holds"]): boolean {
  const { length } = rules;
  if (length) holds.push(() => rules.length === length);
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && rule.styleSheet && !addSheet(rule.styleSheet, reach, holds)) return false;
    if (rule instanceof CSSStyleRule && !addRule(rule, reach, holds)) return false;
    if ((rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) && rule.cssRules && !addRules(rule.cssRules, reach, holds)) return false;
  }
  return true;
}

/** A sheet of another origin cannot be read. */
function rulesOf(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

function addSheet(sheet: CSSStyleSheet, reach: Reach, holds: Scan["holds"]): boolean {
  const rules = rulesOf(sheet);
  return rules !== undefined && addRules(rules, reach, holds);
}

function reachOf(sheet: CSSStyleSheet): Reach | null {
  const rules = rulesOf(sheet)?.length ?? -1;
  let known = scanned.get(sheet);
  if (known?.rules !== rules) {
    const [reach, holds]: [Reach, Scan["holds"]] = [{ generated: [], restyled: [] }, []];
    known = { rules, reach: addSheet(sheet, reach, holds) ? reach : null, holds };
    scanned.set(sheet, known);
  }
  return known.reach;
}

const allSheets = (): CSSStyleSheet[] => [...document.styleSheets, ...document.adoptedStyleSheets];

/**
 * Forgets the sheets in which a script has replaced or added to a rule, and reports whether there were any. Nothing announces that.
 * It misses one property swapped for another, since comparing each rule's text would take longer than the scan saves.
 */
export function forgetEditedSheets(): boolean {
  return allSheets().filter((sheet) => scanned.get(sheet)?.holds.some((holds) => !holds()) && scanned.delete(sheet)).length > 0;
}

// Past this many selectors, matching them costs more than asking for the style.
const maxSelectors = 60;

/** Selectors that match at least the elements of that kind, or null when the sheets cannot tell. */
export const selectorsFor = perPass((kind: keyof Reach): string[] | null => {
  const all = allSheets().flatMap((sheet) => reachOf(sheet)?.[kind] ?? "*");
  const distinct = [...new Set(["q", ...all])];
  return all.includes("*") || distinct.length > maxSelectors ? null : distinct;
});

/** The same as one selector. */
export const selectorFor = perPass((kind: keyof Reach): string => `:is(${selectorsFor(kind)?.join() ?? "*"})`);
