// Text that CSS generates before and after an element.
import { matches, rootOf, shadowRoot } from "./dom.ts";
import { selectorFor } from "./sheets.ts";

// Asking for a pseudo-element's style is the dearest step of naming, so only those that can have one are asked.
export const mayGenerateText = (el: Element): boolean => rootOf(el) !== document || shadowRoot(el) !== null || matches(el, selectorFor("generated"));

export function generatedText(el: Element, which: "::before" | "::after"): string {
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
