// What the document's style sheets can do to which elements, so that the others need not be asked for their style.
import { perPass } from "./memo.ts";

interface Reach {
  /** Selectors of elements that can have generated text. */
  generated: string[];
  /** Selectors of elements that can look like a control, be transparent, or stand apart in a line. */
  restyled: string[];
}

/** null stands for "any element". */
const scanned = new WeakMap<CSSStyleSheet, { rules: number; reach: Reach | null }>();

function addRule({ selectorText, style }: CSSStyleRule, reach: Reach): boolean {
  const pseudo = /:(before|after)/.test(selectorText);
  const generates = pseudo && !/^(""|none|normal|)$/.test(style.getPropertyValue("content"));
  const restyles = style.cursor !== "" || style.opacity !== "" || style.textTransform !== "" || /^inline-|var/.test(style.display);
  const owner = pseudo ? selectorText.replace(/(^|[\s>+~,])::?(before|after)/g, "$1*").replace(/::?(before|after)/g, "") : selectorText;
  if (generates) reach.generated.push(owner);
  if (restyles) reach.restyled.push(owner);
  return !(generates || restyles) || !/&|:host|::slotted|::part|:scope/.test(selectorText);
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
const maxSelectors = 40;

/** A selector that matches at least the elements of that kind. It is "*" when the sheets cannot tell. */
export const selectorFor = perPass((kind: keyof Reach): string => {
  const all = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => reachOf(sheet)?.[kind] ?? "*");
  const distinct = [...new Set(["q", ...all])];
  return all.includes("*") || distinct.length > maxSelectors ? "*" : `:is(${distinct.join()})`;
});
