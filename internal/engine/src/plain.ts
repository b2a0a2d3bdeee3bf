// Most elements of a long document only format text. The browser can read such content in one step
// (innerText), where asking each element for its style takes several times as long.
import { parentNode, select, shadowRoot } from "./dom.ts";
import { perPass } from "./memo.ts";
import { Part } from "./parts.ts";
import { listeningElements } from "./registry.ts";
import { selectorsFor } from "./sheets.ts";

const formatting = "span,code,em,strong,b,i,u,s,kbd,samp,var,cite,abbr,dfn,sub,sup,small,mark,time";
export const special = "[role],[aria-hidden],[inert],[onclick],[draggable],[contenteditable],[aria-live],[tabindex]";

interface Survey {
  /** The document's element, with what earlier walks have read below it. */
  top?: Part;
  /** Elements that are, or hold, more than formatted text; true for those that hold it. */
  notable?: Map<Element, boolean>;
  /** Elements that match `special`. */
  marked?: Set<Element>;
  /** Elements to which the page's styles give generated text, or more than a layout. */
  styled?: Set<Element>;
}

const survey = perPass<Document, Survey>(() => ({}));

const bySelectors = (all: string[]): Element[] => all.flatMap((css) => select(document, css)); // one at a time, the browser can skip whole subtrees

function addNotable(notable: Map<Element, boolean>, elements: Element[]): void {
  for (const el of elements) {
    if (!notable.has(el)) notable.set(el, false);
    for (let up = parentNode(el) as Element | null; up && !notable.get(up); up = parentNode(up) as Element | null) notable.set(up, true);
  }
}

/** What follows from the markup alone. */
interface Markup {
  top: Part;
  notable: Map<Element, boolean>;
  marked: Set<Element>;
  styled: Element[];
  spans: Element[];
  /** What each selector that no state can affect matches. */
  matched: Map<string, Element[]>;
}

let markup: Markup | undefined;
const changes = new MutationObserver(forget);

function forget(): void {
  markup = undefined;
  changes.disconnect();
}

function surveyMarkup(): Markup {
  if (changes.takeRecords().length) forget();
  if (markup) return markup;
  const marked = bySelectors(special.split(","));
  const styled = bySelectors(["[style]", "[hidden]", "[popover]", "[aria-label]", "[aria-labelledby]"]);
  markup = { top: new Part(document.documentElement), notable: new Map(), marked: new Set(marked), styled, spans: select(document, "span"), matched: new Map() };
  for (const list of [marked, styled, select(document, `:not(${formatting})`)]) addNotable(markup.notable, list);
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return markup;
}

/** Drops the states that only narrow a selector, so that its matches depend on the markup alone. */
const inAnyState = (css: string): string => (/[("'\\]/.test(css) ? css : css.replace(/(?<=[\w\]]):(hover|active|checked|target|visited|focus(-within|-visible)?)(?![\w-])/g, ""));

/**
 * Finds what is plain, for the rest of this pass. It costs a few scans of the document, so it is for passes that read all of one.
 * To take too much for notable only costs time, so what was so once stays so until the markup changes.
 */
export function surveyDocument(): void {
  const [generated, restyled] = [selectorsFor("generated"), selectorsFor("restyled")];
  if (!generated || !restyled || document.getAnimations().length) return;
  const { top, notable, marked, styled, spans, matched } = surveyMarkup();
  const byRules = [...generated, ...restyled].map(inAnyState).flatMap((css) => {
    const found = matched.get(css) ?? select(document, css);
    if (!css.includes(":")) matched.set(css, found);
    return found;
  });
  // Neither a new shadow root nor a new listener is a change to the markup.
  for (const list of [byRules, spans.filter((span) => span.shadowRoot), listeningElements()]) addNotable(notable, list);
  Object.assign(survey(document), { top, notable, marked, styled: new Set([...styled, ...byRules]) });
}

export const surveyed = (): Survey => survey(document);

/** The rendered text of a link or heading that holds formatting and nothing else; undefined for any other element. */
export function plainContent(el: Element): string | undefined {
  const { notable, marked, styled } = survey(document);
  const simple = notable?.get(el) === false && !marked!.has(el) && !styled!.has(el) && (el instanceof HTMLAnchorElement || (el instanceof HTMLHeadingElement && !shadowRoot(el)));
  return simple ? el.innerText : undefined;
}
