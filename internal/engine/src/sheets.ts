// What the document's style sheets can do to which elements, so that the others need not be asked for their style.
import { perPass } from "./memo.ts";

interface Reach {
  /** Selectors of elements that can have generated text. */
  generated: string[];
  /** Selectors of elements that can look like a control, be unseen, clip their content, or stand apart in a line. */
  restyled: string[];
}

/** null stands for "any element". */
const scanned = new WeakMap<CSSStyleSheet, { rules: number; reach: Reach | null }>();

const telling = /^(cursor|opacity|text-transform|-webkit-text-security|visibility|overflow-[xy]|content-visibility|animation-name|all)$/;

function isSelector(css: string): boolean {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

function addRule({ selectorText, style }: CSSStyleRule, reach: Reach): boolean {
  const pseudo = /:(before|after)/.test(selectorText);
  const generates = pseudo && !/^(""|none|normal|)$/.test(style.getPropertyValue("content"));
  const restyles = [...style].some((property) => telling.test(property)) || /^inline-|var/.test(style.display);
  const owner = pseudo ? selectorText.replace(/(^|[\s>+~,])::?(before|after)/g, "$1*").replace(/::?(before|after)/g, "") : selectorText;
  if (generates) reach.generated.push(owner);
  if (restyles) reach.restyled.push(owner);
  return !(generates || restyles) || (!/&|:host|::slotted|::part|:scope/.test(selectorText) && isSelector(owner));
}

function addRules(rules: CSSRuleList, reach: Reach): boolean {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) {
      const imported = reachOf(rule.styleSheet);
      if (!imported) return false;
      reach.generated.push(...imported.generated);
      reach.restyled.push(...imported.restyled);
    } else if (rule instanceof CSSStyleRule && !addRule(rule, reach)) {
      return false;
    }
    if ((rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) && rule.cssRules && !addRules(rule.cssRules, reach)) return false;
  }
  return true;
}

function reachOf(sheet: CSSStyleSheet): Reach | null {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    return null; // a sheet of another origin cannot be read
  }
  let known = scanned.get(sheet);
  if (known?.rules !== rules.length) {
    const reach: Reach = { generated: [], restyled: [] };
    known = { rules: rules.length, reach: addRules(rules, reach) ? reach : null };
    scanned.set(sheet, known);
  }
  return known.reach;
}

// Past this many selectors, matching them costs more than asking for the style.
const maxSelectors = 60;

/** Selectors that match at least the elements of that kind, or null when the sheets cannot tell. */
export const selectorsFor = perPass((kind: keyof Reach): string[] | null => {
  const all = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => reachOf(sheet)?.[kind] ?? "*");
  const distinct = [...new Set(["q", ...all])];
  return all.includes("*") || distinct.length > maxSelectors ? null : distinct;
});

/** The same as one selector. */
export const selectorFor = perPass((kind: keyof Reach): string => `:is(${selectorsFor(kind)?.join() ?? "*"})`);
