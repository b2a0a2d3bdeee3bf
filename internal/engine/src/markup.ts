// What follows from the document's markup alone. It is kept between walks, and read again only where that has changed.
import { addedBy, Changes, isInDocument, removesElements } from "./changes.ts";
import { isElement, matches, parentNode, select } from "./dom.ts";
import { type Edits, Part } from "./parts.ts";

const formatting = "span,code,em,strong,b,i,u,s,kbd,samp,var,cite,abbr,dfn,sub,sup,small,mark,time";
export const special = "[role],[aria-hidden],[inert],[onclick],[draggable],[contenteditable],[aria-live],[tabindex]";
const selfStyled = "[style],[hidden],[popover],[aria-label],[aria-labelledby]";

/** The sets may hold too much, which only costs time. */
export interface Markup {
  /** The document's element, with what earlier walks have read below it. */
  top: Part;
  /** Elements that are, or hold, more than formatted text; true for those that hold it. */
  notable: Map<Element, boolean>;
  /** Elements that match `special`. */
  marked: Set<Element>;
  /** Elements whose attributes style or name them. */
  styled: Set<Element>;
  /** What each selector that no state can affect matches. */
  matched: Map<string, Element[]>;
  /** How many more elements may come before all is read anew, which lets go of those that have left. */
  room: number;
}

export function addNotable(notable: Map<Element, boolean>, elements: Element[]): void {
  for (const el of elements) {
    if (!notable.has(el)) notable.set(el, false);
    for (let up = parentNode(el) as Element | null; up && !notable.get(up); up = parentNode(up) as Element | null) notable.set(up, true);
  }
}

/** Sorts into the sets the elements that find gives for a selector. */
function sort({ notable, marked, styled }: Markup, find: (css: string) => Element[]): void {
  const addTo = (set: Set<Element>, selectors: string): void => {
    // One at a time, the browser can skip whole subtrees.
    const found = selectors.split(",").flatMap(find);
    addNotable(notable, found);
    for (const el of found) set.add(el);
  };
  addTo(marked, special);
  addTo(styled, selfStyled);
  addNotable(notable, find(`:not(${formatting})`));
}

function readAll(): Markup {
  const all: Markup = { top: new Part(document.documentElement), notable: new Map(), marked: new Set(), styled: new Set(), matched: new Map(), room: 0 };
  sort(all, (css) => select(document, css));
  all.room = all.notable.size / 4;
  return all;
}

function editsOf(records: MutationRecord[], added: Element[]): Edits {
  const edits: Edits = { renewed: new Set(added), refilled: new Set(), around: new Set() };
  for (const { type, target, attributeName } of records) {
    // A part holds nothing that these decide, and pages change them on their outermost elements.
    if (attributeName === "class" || attributeName === "style") continue;
    const at = type === "characterData" ? parentNode(target) : target;
    if (at) edits[type === "attributes" ? "renewed" : "refilled"].add(at);
    for (let up = at; up && !edits.around.has(up); up = parentNode(up)) edits.around.add(up);
  }
  return edits;
}

/** Returns nothing where reading it all is better. */
function amended(known: Markup, records: MutationRecord[]): Markup | undefined {
  const added = addedBy(records).filter(isInDocument);
  const arrived = new Set<Element>();
  for (const root of added) {
    if (!arrived.has(root)) for (const el of [root, ...select(root, "*")]) arrived.add(el);
    if (arrived.size > known.room) return undefined;
  }
  known.room -= arrived.size;
  // One that was moved would pass for having told its ancestors.
  for (const el of arrived) known.notable.delete(el);
  const changed = [...arrived, ...records.filter((record) => record.type === "attributes").map((record) => record.target).filter(isElement).filter(isInDocument)];
  sort(known, (css) => changed.filter((el) => matches(el, css)));
  if (changed.length || removesElements(records)) known.matched.clear();
  known.top = known.top.after(editsOf(records, added));
  return known;
}

let markup: Markup | undefined;
const changes = new Changes({ childList: true, attributes: true, characterData: true }, () => (markup = undefined));

export function currentMarkup(): Markup {
  const records = changes.take();
  if (markup && records.length) markup = markup.top.el === document.documentElement ? amended(markup, records) : undefined;
  return (markup ??= readAll());
}
