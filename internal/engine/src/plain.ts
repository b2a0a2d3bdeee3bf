// Most elements of a long document only format text. The browser can read such content in one step
// (innerText), where asking each element for its style takes several times as long.
import { childCount, hostParent, rootOf, select, shadowRoot } from "./dom.ts";
import { perPass } from "./memo.ts";
import { listeningElements } from "./registry.ts";
import { selectorFor } from "./sheets.ts";

const formatting = "span,code,em,strong,b,i,u,s,kbd,samp,var,cite,abbr,dfn,sub,sup,small,mark,time";
export const special = "[role],[aria-hidden],[inert],[onclick],[draggable],[contenteditable],[aria-live],[tabindex]";

interface Survey {
  /** Elements that are, or hold, more than formatted text; true for those that hold it. */
  notable?: Map<Element, boolean>;
  /** Elements that match `special`. */
  marked?: Set<Element>;
}

const survey = perPass((_: Document): Survey => ({}));

/** Finds what is plain, for the rest of this pass. It costs a few scans of the document, so it is for passes that read all of one. */
export function surveyDocument(): void {
  const styled = [selectorFor("generated"), selectorFor("restyled")];
  if (styled.includes("*")) return;
  const notable = new Map<Element, boolean>();
  const marked = select(document, special);
  const hosts = select(document, "span").filter(shadowRoot);
  for (const list of [marked, hosts, listeningElements(), select(document, `:not(${formatting}),[style],[aria-label],[aria-labelledby],${styled.join()}`)]) {
    for (const el of list) {
      if (!notable.has(el)) notable.set(el, false);
      for (let up = hostParent(el); up && !notable.get(up); up = hostParent(up)) notable.set(up, true);
    }
  }
  Object.assign(survey(document), { notable, marked: new Set(marked) });
}

export const surveyed = (): Survey => survey(document);

/** The rendered text of an element that holds formatting and nothing else; undefined for any other. */
export function plainContent(el: Element): string | undefined {
  const holdsMore = survey(document).notable?.get(el) ?? !survey(document).notable;
  return !holdsMore && childCount(el) > 0 && el instanceof HTMLElement && !(el instanceof HTMLFormElement) && !shadowRoot(el) && rootOf(el) === document ? el.innerText : undefined;
}
