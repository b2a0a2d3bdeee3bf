// Text that CSS generates before and after an element.
import { matches, rootOf } from "./dom.ts";
import { perPass } from "./memo.ts";

// Asking for a pseudo-element's style is the dearest step of naming. The style sheets say which
// elements can have one at all, so only those are asked. null stands for "any element".
type Owners = string[] | null;

const scanned = new WeakMap<CSSStyleSheet, { rules: number; owners: Owners }>();

function ownersInRules(rules: CSSRuleList, owners: string[]): boolean {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) {
      const imported = rule.styleSheet ? ownersInSheet(rule.styleSheet) : [];
      if (!imported) return false;
      owners.push(...imported);
    } else if (rule instanceof CSSStyleRule && /:(before|after)/.test(rule.selectorText) && !/^(""|none|normal|)$/.test(rule.style.getPropertyValue("content"))) {
      if (/&|:host|::slotted|::part|:scope/.test(rule.selectorText)) return false;
      owners.push(rule.selectorText.replace(/(^|[\s>+~,])::?(before|after)/g, "$1*").replace(/::?(before|after)/g, ""));
    }
    if (rule instanceof CSSGroupingRule && !ownersInRules(rule.cssRules, owners)) return false;
  }
  return true;
}

function ownersInSheet(sheet: CSSStyleSheet): Owners {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    return null; // a sheet of another origin cannot be read
  }
  let known = scanned.get(sheet);
  if (known?.rules !== rules.length) {
    const owners: string[] = [];
    known = { rules: rules.length, owners: ownersInRules(rules, owners) ? owners : null };
    scanned.set(sheet, known);
  }
  return known.owners;
}

// Past this many selectors, matching them costs more than asking for the style.
const maxOwners = 40;

const ownerSelector = perPass((doc: Document): string => {
  const owners = [...doc.styleSheets, ...doc.adoptedStyleSheets].map(ownersInSheet);
  const all = owners.flat();
  return all.includes(null) || all.length > maxOwners ? "*" : `q,:is(${all.join()})`;
});

export function generatedText(el: Element, which: "::before" | "::after"): string {
  if (rootOf(el) === document && !el.shadowRoot && !matches(el, ownerSelector(document))) return "";
  const style = getComputedStyle(el, which);
  const content = style.content;
  if (content === "none" || content === "normal" || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  for (const [token, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (token === "/") text = "";
    else text += quoted?.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, hex?: string, char?: string) => char ?? String.fromCodePoint(parseInt(hex!, 16))) ?? "";
  }
  return style.display === "inline" ? text : ` ${text} `;
}
