// The page's tree as a walk reads it. Each step through the DOM is a call into the browser, so a part
// keeps what it has read of the markup, and serves further walks until that changes.
import { eachChild, isElement, nextSibling, nodeType, tag, textContent } from "./dom.ts";
import { roleOf } from "./roles.ts";
import { clean } from "./text.ts";

export interface Words {
  node: Node;
  data: string;
  /** With white space collapsed; 0 when it is all white space. */
  length: number;
}

export const wordsOf = (node: Node, data: string): Words => ({ node, data, length: !/\S/.test(data) ? 0 : data.length > 40 ? data.replace(/\s+/g, " ").length : data.length });

/** What an element's line takes from its attributes. */
export interface Marks {
  id: number;
  linkRole: string;
  address: string | undefined;
  stateful: boolean;
}

/** Where the markup has changed. */
export interface Edits {
  /** Elements that are new, or whose attributes are. */
  renewed: Set<Node>;
  /** Elements whose children have changed. */
  refilled: Set<Node>;
  /** Those, and all that hold a change. */
  around: Set<Node>;
}

export class Part {
  readonly el: Element;
  readonly name: string;
  marks: Marks | undefined;
  /** Whether an element inside it may be worth a line. */
  holdsMore: boolean | undefined;
  private liveStyle: CSSStyleDeclaration | undefined;
  private knownRole: string | undefined;
  private knownWords: Words | undefined;
  private knownClean: string | undefined;
  private knownHolder: Element | null | undefined;
  private knownChildren: (Part | Words)[] | undefined;
  private knownElements: Part[] | undefined;

  constructor(el: Element) {
    this.el = el;
    this.name = tag(el);
  }

  /** What it says is the browser's word at the moment of asking. */
  get style(): CSSStyleDeclaration {
    return (this.liveStyle ??= getComputedStyle(this.el));
  }

  get role(): string {
    // The roles of these two depend on elements that are neither around nor inside them.
    return this.name === "input" || this.name === "th" ? roleOf(this.el, this.name) : (this.knownRole ??= roleOf(this.el, this.name));
  }

  /** All of its text, shown or not. */
  get words(): Words {
    return (this.knownWords ??= wordsOf(this.el, textContent(this.el)));
  }

  get cleanText(): string {
    return (this.knownClean ??= clean(this.words.data));
  }

  /** The element without child elements that holds all of its text, if there is one. */
  get holder(): Element | null {
    if (this.knownHolder !== undefined) return this.knownHolder;
    let inmost = this.el;
    for (let inner = inmost.firstElementChild; inner; inner = inner.firstElementChild) inmost = inner;
    return (this.knownHolder = inmost === this.el || textContent(inmost).length === this.words.data.length ? inmost : null);
  }

  /** The children as rendered. Those of a shadow tree are read anew, since nothing watches its markup. */
  children(isHost: boolean): (Part | Words)[] {
    return isHost || this.name === "slot" ? childrenOf(this.el) : (this.knownChildren ??= childrenOf(this.el));
  }

  /** The child elements as authored, without touching the text between them. */
  elements(): Part[] {
    if (this.knownElements) return this.knownElements;
    this.knownElements = [];
    for (let child = this.el.firstElementChild; child; child = child.nextElementSibling) this.knownElements.push(new Part(child));
    return this.knownElements;
  }

  /** Returns the part for the element as it is now, keeping what the edits have not touched. */
  after(edits: Edits): Part {
    if (!edits.renewed.has(this.el) && !edits.around.has(this.el)) return this;
    const fresh = new Part(this.el);
    if (edits.renewed.has(this.el) || !this.knownChildren) return fresh;
    const kept = this.knownChildren.map((child) => (child instanceof Part ? child.after(edits) : child));
    const known = edits.refilled.has(this.el) && new Map(kept.filter((child) => child instanceof Part).map((child) => [child.el, child]));
    fresh.knownChildren = known ? childrenOf(this.el, known) : kept;
    return fresh;
  }
}

function addNode(to: (Part | Words)[], node: Node, known?: Map<Element, Part>): void {
  if (isElement(node)) to.push(known?.get(node) ?? new Part(node));
  else if (nodeType(node) === 3) to.push(wordsOf(node, (node as Text).data));
}

function childrenOf(el: Element, known?: Map<Element, Part>): (Part | Words)[] {
  const children: (Part | Words)[] = [];
  eachChild(el, (child) => addNode(children, child, known));
  return children;
}

/** The nodes from first up to, and without, end. */
export function siblings(first: Node | null, end: Node | null): (Part | Words)[] {
  const nodes: (Part | Words)[] = [];
  for (let node = first; node && node !== end; node = nextSibling(node)) addNode(nodes, node);
  return nodes;
}
