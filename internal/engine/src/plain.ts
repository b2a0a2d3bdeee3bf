// Most elements of a long document only format text. The browser can read such content in one step
// (innerText), where asking each element for its style takes several times as long.
import { parentNode, select, shadowRoot } from "./dom.ts";
import { perPass } from "./memo.ts";
import { listeningElements } from "./registry.ts";
import { selectorsFor } from "./sheets.ts";

const formatting = "span,code,em,strong,b,i,u,s,kbd,samp,var,cite,abbr,dfn,sub,sup,small,mark,time";
export const special = "[role],[aria-hidden],[inert],[onclick],[draggable],[contenteditable],[aria-live],[tabindex]";

interface Survey {
  /** Elements that are, or hold, more than formatted text; true for those that hold it. */
  notable?: Map<Element, boolean>;
  /** Elements that match `special`. */
  marked?: Set<Element>;
  /** Elements to which the page's styles give generated text, or more than a layout. */
  styled?: Set<Element>;
}

const survey = perPass((_: Document): Survey => ({}));

/** Finds what is plain, for the rest of this pass. It costs a few scans of the document, so it is for passes that read all of one. */
export function surveyDocument(): void {
  const [generated, restyled] = [selectorsFor("generated"), selectorsFor("restyled")];
  if (!generated || !restyled || document.getAnimations().length) return;
  // Asked one at a time, the browser can skip whole subtrees for most of them.
  const styled = [...generated, ...restyled, "[style]", "[hidden]", "[popover]", "[aria-label]", "[aria-labelledby]"].flatMap((css) => select(document, css));
  const notable = new Map<Element, boolean>();
  const marked = special.split(",").flatMap((css) => select(document, css));
  const hosts: Element[] = [];
  const spans = document.getElementsByTagName("span");
  for (let i = 0, count = spans.length; i < count; i++) if (spans[i]!.shadowRoot) hosts.push(spans[i]!);
  for (const list of [marked, hosts, listeningElements(), styled, select(document, `:not(${formatting})`)]) {
    for (const el of list) {
      if (!notable.has(el)) notable.set(el, false);
      for (let up = parentNode(el) as Element | null; up && !notable.get(up); up = parentNode(up) as Element | null) notable.set(up, true);
    }
  }
  Object.assign(survey(document), { notable, marked: new Set(marked), styled: new Set(styled) });
}

export const surveyed = (): Survey => survey(document);

/** The rendered text of a link or heading that holds formatting and nothing else; undefined for any other element. */
export function plainContent(el: Element): string | undefined {
  const { notable, marked, styled } = survey(document);
  const simple = notable?.get(el) === false && !marked!.has(el) && !styled!.has(el) && (el instanceof HTMLAnchorElement || (el instanceof HTMLHeadingElement && !shadowRoot(el)));
  return simple ? el.innerText : undefined;
}
