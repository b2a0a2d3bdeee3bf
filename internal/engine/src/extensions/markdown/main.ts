// The rendered page as Markdown, in one pass over its elements.
import { attr, childCount, eachChild, isEditable, isElement, isFrame, matches, nodeType, select, tag, textContent } from "../../dom/dom.ts";
import type { Extension, Kit } from "../../kit.ts";
import type { Target } from "../../targets/query.ts";
import type { Span } from "../../read/reads.ts";
import { chosenLabels, hidesContent } from "../../dom/text.ts";
import { isLaidOut, isRendered } from "../../dom/visibility.ts";
import { Blocks, codeSpan, destination, escape, fenced, type Row, table } from "./syntax.ts";

const undrawn = /^(script|style|noscript|template|head|video|audio|object|canvas|datalist|title|desc|metadata|defs)$/;
const emphasis: Record<string, string> = { b: "**", strong: "**", i: "*", em: "*", s: "~~", del: "~~", strike: "~~" };
const aroundArticle =
  "nav, aside, dialog, [role=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=search], [role=dialog]";
const pageEdge = ":is(header, footer):not(:is(article, section, main, [role=main]) *)";

/** What the enclosing elements mean for text. */
interface Setting {
  depth: number;
  /** The marks and link that are open, which do not nest in themselves. */
  marks: string;
  /** Set inside what Markdown keeps on one line: a heading or a cell. */
  oneLine: boolean;
}

class Converter {
  readonly #kit: Kit;
  readonly #articleOnly: boolean;
  /** How many more characters of text are wanted. What follows them may be left out, but what comes before stays as it is in the whole. */
  #room: number;

  constructor(kit: Kit, articleOnly: boolean, room: number) {
    this.#room = room;
    this.#kit = kit;
    this.#articleOnly = articleOnly;
  }

  convert(root: Element): string {
    const out = new Blocks();
    this.#element(root, out, { depth: 0, marks: "", oneLine: false });
    return out.text();
  }

  /** The style of an element that is drawn, or null. */
  #styleOf(el: Element, depth: number): CSSStyleDeclaration | null {
    this.#kit.checkDepth(depth);
    if (undrawn.test(tag(el)) || el === globalThis.__droverOverlayHost) return null;
    const style = getComputedStyle(el);
    return style.display === "none" || (tag(el) === "table" && this.#kit.isGhost(el)) ? null : style;
  }

  /** Visits the children that are drawn. A closed details element is read all the same: its content is a click away. */
  #each(
    el: Element,
    style: CSSStyleDeclaration,
    mayStop: boolean,
    onElement: (child: Element) => void,
    onText: (text: string) => void,
  ): void {
    let shows: boolean | undefined;
    eachChild(el, (child) => {
      if (isElement(child)) {
        onElement(child);
      } else if (nodeType(child) === 3 && (shows ??= style.visibility === "visible")) {
        const { data } = child as Text;
        onText(data);
        if (this.#room < Infinity) this.#room -= data.replace(/[\s\u200b\u00ad]+/g, "").length;
      }
      return mayStop && this.#room < 0;
    });
  }

  #children(el: Element, style: CSSStyleDeclaration, out: Blocks, at: Setting): Blocks {
    const inner = { ...at, depth: at.depth + 1 };
    let keepsLines: boolean | undefined;
    this.#each(
      el,
      style,
      !at.marks && !at.oneLine,
      (child) => this.#element(child, out, inner),
      (text) => {
        if (!text.includes("\n") || !(keepsLines ??= /^(pre|break)/.test(style.whiteSpace))) return out.words(text);
        text.split("\n").forEach((line, i) => {
          if (i) out.lineBreak();
          out.words(line);
        });
      },
    );
    return out;
  }

  #element(el: Element, out: Blocks, at: Setting): void {
    const style = this.#styleOf(el, at.depth);
    if (!style) return;
    const name = tag(el);
    const display = style.display;
    const inline = /^(inline|contents|ruby|math)/.test(display);
    if (!inline && at.depth > 0 && this.#articleOnly && matches(el, `${aroundArticle}, ${pageEdge}`)) return;
    if (hidesContent(el, display, style)) return;
    // The items of a row stay on one line.
    const spaced = display.startsWith("inline-") || display === "table-cell";
    const edge = (): void => (spaced ? out.words(" ") : inline ? undefined : out.end());
    edge();
    if (isEditable(el) && this.#kit.isSecret(el)) out.words(this.#kit.masked);
    else if (!this.#block(el, name, style, out, at) && !this.#inline(el, name, style, out, at)) this.#children(el, style, out, at);
    edge();
  }

  #block(el: Element, name: string, style: CSSStyleDeclaration, out: Blocks, at: Setting): boolean {
    const level = /^h[1-6]$/.test(name)
      ? Number(name[1])
      : attr(el, "role") === "heading"
        ? Math.min(6, Number(attr(el, "aria-level")) || 2)
        : 0;
    const content = (oneLine: boolean): Blocks => this.#children(el, style, new Blocks(), { ...at, oneLine });
    if (name === "pre") {
      const code = this.#code(el, style, at.depth).replace(/^\n+/, "").trimEnd();
      if (at.oneLine) for (const line of code.split("\n")) out.add(codeSpan(line));
      else if (code) out.add(fenced(code, languageOf(el)));
    } else if (at.oneLine) {
      return false;
    } else if (level > 0) {
      const title = content(true).line(" ");
      if (title) out.add(`${"#".repeat(level)} ${title.replace(/(^| )(#+)$/, "$1\\$2")}`, "heading");
    } else if (name === "ul" || name === "ol" || name === "menu") {
      this.#list(el, style, out, at);
    } else if (name === "blockquote") {
      out.add(
        content(false)
          .text()
          .replace(/^(?=.)/gm, "> ")
          .replace(/\n(?=\n)/g, "\n>"),
      );
    } else if (name === "hr") {
      out.add("***");
    } else {
      return el instanceof HTMLTableElement && this.#table(el, out, at);
    }
    return true;
  }

  #inline(el: Element, name: string, style: CSSStyleDeclaration, out: Blocks, at: Setting): boolean {
    const mark = emphasis[name];
    if (name === "br") {
      out.lineBreak();
    } else if (name === "a" && !at.marks.includes("[")) {
      const url = addressOf(attr(el, "href"));
      if (!url) return false;
      // The sign that documentation puts beside each heading says nothing.
      if (!childCount(el) && attr(el, "href")!.startsWith("#") && /^\s*[¶#§🔗]\s*$/u.test(textContent(el))) return true;
      const label = this.#children(el, style, new Blocks(), { ...at, marks: `${at.marks}[` });
      if (label.isEmpty() && style.visibility === "visible") label.words(attr(el, "aria-label") ?? attr(el, "title") ?? "");
      out.link(label, destination(url));
    } else if (name === "ins" && /\S/.test(textContent(el))) {
      // Markdown has a mark for deleted text, and none for inserted text.
      out.markup("<ins>");
      this.#children(el, style, out, at).markup("</ins>");
    } else if (mark && !at.marks.includes(`(${mark})`)) {
      out.emphasise(this.#children(el, style, new Blocks(), { ...at, marks: `${at.marks}(${mark})` }), mark);
    } else if (/^(code|kbd|samp|tt)$/.test(name) && !(childCount(el) && select(el, "a[href], pre").length)) {
      out.code(this.#code(el, style, at.depth));
    } else if (name === "img" || isFrame(el) || /^(input|select|textarea)$/.test(name)) {
      if (style.visibility === "visible") this.#replaced(el, out, at);
    } else {
      return false;
    }
    return true;
  }

  #replaced(el: Element, out: Blocks, at: Setting): void {
    if (el instanceof HTMLImageElement) {
      const url = addressOf(el.currentSrc || el.src);
      if (!url) out.words(el.alt);
      else if (attr(el, "alt") !== "") out.markup(`![${escape(el.alt.replace(/\s+/g, " "))}](${destination(url)})`);
    } else if (isFrame(el)) {
      const url = addressOf(attr(el, "src"));
      const label = new Blocks();
      label.words(`frame: ${attr(el, "title") || url || "untitled"}`);
      if (url && !at.marks.includes("[")) out.link(label, destination(url));
    } else if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) {
      out.markup(el.checked ? "[x]" : "[ ]");
      out.words(" ");
    } else {
      const value = el instanceof HTMLSelectElement ? chosenLabels(el).join(", ") : (el as HTMLInputElement).value;
      out.words(value && this.#kit.isSecret(el) ? this.#kit.masked : value);
    }
  }

  /** Text as it stands, where highlighters make lines of blocks and breaks. */
  #code(root: Element, rootStyle: CSSStyleDeclaration, rootDepth: number): string {
    const parts: string[] = [];
    const endLine = (): unknown => parts.length && !parts.at(-1)!.endsWith("\n") && parts.push("\n");
    const read = (el: Element, style: CSSStyleDeclaration | null, depth: number): void => {
      if (!style || tag(el) === "textarea") return;
      if (tag(el) === "br") return void parts.push("\n");
      if (isEditable(el) && this.#kit.isSecret(el)) return void parts.push(this.#kit.masked);
      const breaks = depth > rootDepth && /^(block|flex|grid|table-row|list-item)$/.test(style.display);
      if (breaks) endLine();
      this.#each(
        el,
        style,
        false,
        (child) => read(child, this.#styleOf(child, depth + 1), depth + 1),
        (text) => text && parts.push(text),
      );
      if (breaks) endLine();
    };
    read(root, rootStyle, rootDepth);
    return parts.join("");
  }

  #list(el: Element, style: CSSStyleDeclaration, out: Blocks, at: Setting): void {
    const ordered = el instanceof HTMLOListElement ? el : null;
    let number = ordered ? (ordered.reversed && attr(el, "start") === null ? childCount(el) : ordered.start) : 0;
    const items: string[] = [];
    const add = (item: Blocks): void => {
      const text = item.text(true);
      if (!text) return;
      const marker = ordered ? `${Math.max(0, number)}. ` : "- ";
      items.push(marker + text.replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`));
      number += ordered?.reversed ? -1 : 1;
    };
    this.#each(
      el,
      style,
      !at.marks,
      (child) => {
        const item = new Blocks();
        if (child instanceof HTMLLIElement && attr(child, "value") !== null) number = child.value;
        this.#element(child, item, { ...at, depth: at.depth + 1 });
        add(item);
      },
      (text) => {
        const item = new Blocks();
        item.words(text);
        add(item);
      },
    );
    out.add(items.join("\n"), "list");
  }

  /** Returns false for a table that only lays the page out. */
  #table(el: HTMLTableElement, out: Blocks, at: Setting): boolean {
    const headed = el.tHead !== null || [...(el.rows[0]?.cells ?? [])].some((cell) => tag(cell) === "th");
    const laysOut =
      !headed && (el.querySelector("table, pre, h1, h2, h3") !== null || (el.rows.length === 1 && el.rows[0]!.cells.length === 1));
    if (laysOut || /^(none|presentation)$/.test(attr(el, "role") ?? "")) return false;
    const inner = { ...at, depth: at.depth + 3, oneLine: true };
    if (el.caption) this.#element(el.caption, out, inner);
    const rows: Row[] = [];
    let mayStop = !at.marks;
    for (const row of el.rows) {
      if (mayStop && this.#room < 0 && (mayStop = hasItsWidth(el, rows))) break;
      if (isLaidOut(row))
        rows.push(
          [...row.cells].flatMap((cell) => {
            const style = this.#styleOf(cell, inner.depth);
            return style
              ? {
                  text: this.#children(cell, style, new Blocks(), inner).line("<br>"),
                  columns: cell.colSpan,
                  rows: cell.rowSpan || el.rows.length,
                }
              : [];
          }),
        );
    }
    out.add(table(rows, headed));
    return true;
  }
}

/** Whether no further row can give the table more columns than these have. */
function hasItsWidth(el: HTMLTableElement, rows: Row[]): boolean {
  const width = rows.reduce((widest, row) => (row.some((cell) => cell.text) ? Math.max(widest, row.length) : widest), 0);
  return ["[colspan]", "[rowspan]", `tr > :nth-child(${width + 1})`].every((css) => !el.querySelector(css));
}

/** The absolute form of an address that is of use outside the page, or "". */
function addressOf(reference: string | null): string {
  if (reference === null) return "";
  try {
    const url = new URL(reference, document.baseURI).href;
    return /^(javascript|data|blob|about|vbscript):/.test(url) ? "" : url;
  } catch {
    return ""; // not an address
  }
}

function languageOf(pre: Element): string {
  for (const el of [pre.firstElementChild, pre, pre.parentElement, pre.parentElement?.parentElement]) {
    const named = el && /(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]+)/.exec(attr(el, "class") ?? "")?.[1];
    const language = named ?? (el && /^[\w+#]+$/.exec(attr(el, "data-language") ?? attr(el, "data-lang") ?? "")?.[0]);
    if (language && !/^(default|none)$/.test(language)) return language;
  }
  return "";
}

/** The main landmark, or failing that the only article. */
function articleIn(root: Element): Element {
  const articles = select(root, "article:not(article article)").filter(isRendered);
  return select(root, "main, [role=main]").find(isRendered) ?? (articles.length === 1 ? articles[0]! : root);
}

export const extension: Extension = (kit) => ({
  markdown(request: Target & Span & { main: boolean }): unknown {
    const { el, count } = kit.subject(request, document.body ?? document.documentElement);
    const hidden = !isLaidOut(el);
    // The margin is for the last line, whose marks depend on what follows.
    const room = request.limit ? request.offset + request.limit + 200 : Infinity;
    const text = hidden ? "" : new Converter(kit, request.main, room).convert(request.main ? articleIn(el) : el);
    return { ...kit.excerpt(text, request, count), hidden, undrawn: kit.undrawnRows(el) };
  },
});
