// Text as a person reads it: rendered content only, through shadow roots and slots.
import { eachPart, isElement, tag } from "./dom.ts";
import { checkDepth } from "../problem.ts";
import { hasSecretContent, isSecret, masked } from "../secrets/secrets.ts";
import { styleOf } from "./style.ts";
import { isLaidOut } from "./visibility.ts";

/** Longer than any string. Unlike Infinity it is a small integer, which compiled code expects of a length. */
export const anyLength = 2 ** 30 - 1;

// Characters that nobody can see or type: zero-width and direction marks, and the private-use glyphs of icon fonts.
const unseen = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ue000-\uf8ff\u{f0000}-\u{10ffff}]/gu;

/** Collapses white space and normalises Unicode, so that texts compare as they read. */
export function clean(text: string): string {
  if (!/[^!-~ ]|  /.test(text)) return text.trim();
  return text.replace(unseen, "").replace(/\s+/g, " ").trim().normalize("NFC");
}

export const chosenLabels = (list: HTMLSelectElement): string[] => [...list.selectedOptions].map((option) => clean(option.label));

export const hasWords = (text: string): boolean => /[a-z\d]/i.test(text) || /[\p{L}\p{N}]/u.test(text); // the second is slow to compile

/** Cuts text to a length without splitting a surrogate pair. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const last = text.charCodeAt(length - 2);
  return text.slice(0, last >= 0xd800 && last < 0xdc00 ? length - 2 : length - 1) + "…";
}

export const isInline = (display: string): boolean => display === "inline" || display === "contents" || display === "ruby";

/** Such a font draws a word like "close" as a picture. */
export const hasIconFont = (style: CSSStyleDeclaration): boolean => /^[^,]*(\bicon|icons|(material|google)[ -]?symbols)/i.test(style.fontFamily);

/** Applies text-transform. */
export function transformed(text: string, style: CSSStyleDeclaration): string {
  switch (style.textTransform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return text.replace(/(?<![\p{L}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}

const childless = new Set("script style noscript template head textarea iframe frame video audio object datalist title desc metadata defs".split(" "));

/** Whether the element draws something else in place of its child nodes. */
export const ignoresChildren = (name: string): boolean => childless.has(name);

/** Whether content-visibility hides the element's content. Browsers differ on the parts of a table, so there they are asked. */
export const hidesContent = (el: Element, display: string, style: CSSStyleDeclaration): boolean =>
  !isInline(display) && style.contentVisibility === "hidden" && (!display.includes("table") || !(el as HTMLElement).innerText);

/** Whether isFolded need be asked of the children. The style may be left out where no rule can have touched it. */
export const mayFold = (el: Element, name: string, display: string, style?: CSSStyleDeclaration): boolean =>
  name === "details" || (style !== undefined && hidesContent(el, display, style));

/** Whether a closed details element or content-visibility keeps this child, an element or a text, from being drawn. */
export function isFolded(el: Element, style: CSSStyleDeclaration, child: Node | string): boolean {
  if (el instanceof HTMLDetailsElement && !el.open) return typeof child === "string" || !isElement(child) || !isLaidOut(child);
  return style.contentVisibility === "hidden";
}

export interface TextOptions {
  /** Stop soon after this many characters that clean would keep. */
  limit?: number;
  /** Leave out this element and its content. */
  skip?: (el: Element) => boolean;
  /** Gives the text that stands for an element, such as a field's value, or undefined. */
  replace?: (el: Element) => string | undefined;
  reveal?: boolean;
  /** Apply text-transform. */
  asDrawn?: boolean;
  /** Read what visibility hides too, as in a list that is closed. */
  invisible?: boolean;
}

/** The rendered text of an element, with line breaks between blocks and tabs between cells. */
export function renderedText(root: Element, options: TextOptions = {}): string {
  const limit = options.limit ?? anyLength;
  const parts: string[] = [];
  let length = 0;
  let gap = "";
  const separate = (by: string): void => {
    if (gap !== "\n\n" && (by !== " " || !gap) && (by !== "\t" || gap !== "\n")) gap = by;
  };
  const write = (text: string): void => {
    if (!text) return;
    parts.push(parts.length ? gap + text : text);
    if (limit < anyLength) length += clean(text).length;
    gap = "";
  };
  const writeText = (data: string, style: CSSStyleDeclaration): void => {
    if (options.asDrawn) data = transformed(data, style);
    // Most pieces read the same however white space is treated, which spares asking for that.
    if (!/^ | $|  |[\t\r\n\f]/.test(data) || /^(pre|break-spaces)/.test(style.whiteSpace)) return write(data);
    const text = data.replace(/[ \t\r\n\f]+/g, " ");
    const [before, after] = [text.startsWith(" "), text.endsWith(" ")];
    if (before) separate(" ");
    write(text.slice(before ? 1 : 0, after ? -1 : undefined));
    if (after) separate(" ");
  };
  const visit = (el: Element, depth: number): void => {
    checkDepth(depth);
    const name = tag(el);
    const style = styleOf(el);
    const display = style.display;
    if (display === "none" || ignoresChildren(name) || (depth > 0 && options.skip?.(el))) return;
    if (name === "br") return gap === "\n" ? separate("\n\n") : separate("\n");
    // A list is a box of its own, whatever its display.
    const edge = isInline(display) ? (name === "select" ? " " : "") : display === "table-cell" ? "\t" : display.startsWith("inline") ? " " : "\n";
    if (edge) separate(edge);
    const shows = style.visibility === "visible" || options.invisible;
    const replaced = options.replace?.(el);
    if (replaced !== undefined) {
      if (shows) write(replaced);
    } else if (el instanceof HTMLSelectElement && !el.multiple && el.size < 2) {
      if (shows && (options.reveal || !isSecret(el))) write(el.selectedOptions[0]?.label ?? "");
    } else if (!options.reveal && hasSecretContent(el)) {
      write(masked);
    } else {
      const folds = mayFold(el, name, display, style);
      eachPart(el, (part) => {
        if (folds && isFolded(el, style, part)) return false;
        if (typeof part !== "string") visit(part, depth + 1);
        else if (shows && part) writeText(part, style);
        return length > limit;
      });
    }
    if (edge) separate(edge);
  };
  visit(root, 0);
  return parts.join("");
}
