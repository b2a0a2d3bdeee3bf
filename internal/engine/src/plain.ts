// Most elements of a long document only format text. The browser can read such content in one step
// (innerText), where asking each element for its style takes several times as long.
import { hasMoreElementsThan, select, shadowRoot } from "./dom.ts";
import { addNotable, currentMarkup, type Markup } from "./markup.ts";
import { endPass, perPass } from "./memo.ts";
import { listeningElements } from "./registry.ts";
import { shadowRootsIn } from "./shadows.ts";
import { forgetEditedSheets, selectorsFor } from "./sheets.ts";

interface Survey extends Partial<Pick<Markup, "top" | "notable" | "marked">> {
  /** Elements to which the page's styles give generated text, or more than a layout. */
  styled?: Set<Element>;
  /** Elements with an open shadow root. */
  hosts?: Set<Element>;
}

const survey = perPass<Document, Survey>(() => ({}));

/** Drops the states that only narrow a selector, so that its matches depend on the markup alone. */
const inAnyState = (css: string): string => (/[("'\\]/.test(css) ? css : css.replace(/(?<=[\w\]]):(hover|active|checked|target|visited|focus(-within|-visible)?)(?![\w-])/g, ""));

// Up to this many elements, finding what is plain saves less than it costs.
const smallPage = 300;

/** Selectors of the elements that the page's styles may treat specially, or null when any might be. */
function styledByRules(): string[] | null {
  const [generated, restyled] = [selectorsFor("generated"), selectorsFor("restyled")];
  if (!generated || !restyled || document.getAnimations().length) return null;
  if (!forgetEditedSheets()) return [...generated, ...restyled];
  endPass(); // so that this pass reads them anew
  return null;
}

/** Brings in, for the rest of this pass, what is known of the markup and what is plain. It is for passes that read all of a document. */
export function surveyDocument(): void {
  const selectors = hasMoreElementsThan(smallPage) && styledByRules();
  const { top, notable, marked, styled, matched } = currentMarkup();
  const hosts = shadowRootsIn(document).map((root) => root.host);
  Object.assign(survey(document), { top, marked, hosts: new Set(hosts) });
  if (!selectors) return;
  const byRules = selectors.map(inAnyState).flatMap((css) => {
    const found = matched.get(css) ?? select(document, css);
    if (!css.includes(":")) matched.set(css, found);
    return found;
  });
  // Neither a new shadow root nor a new listener is a change to the markup.
  for (const list of [byRules, hosts, listeningElements()]) addNotable(notable, list);
  Object.assign(survey(document), { notable, styled: new Set([...styled, ...byRules]) });
}

export const surveyed = (): Survey => survey(document);

/** The rendered text of a link or heading that holds formatting and nothing else; undefined for any other element. */
export function plainContent(el: Element): string | undefined {
  const { notable, marked, styled } = survey(document);
  const simple = notable?.get(el) === false && !marked!.has(el) && !styled!.has(el) && (el instanceof HTMLAnchorElement || (el instanceof HTMLHeadingElement && !shadowRoot(el)));
  return simple ? el.innerText : undefined;
}
