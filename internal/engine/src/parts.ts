// The page's tree as a walk reads it. Each step through the DOM is a call into the browser, so a part
// keeps what it has read of the markup, and can serve further walks for as long as that stays the same.
import { eachChild, isElement, nodeType, shadowRoot, tag, textContent } from "./dom.ts";
import { roleOf } from "./roles.ts";

export interface Words {
  node: Node;
  data: string;
  /** With white space collapsed; 0 when it is all white space. */
  length: number;
}

export const wordsOf = (node: Node, data: string): Words => ({ node, data, length: !/\S/.test(data) ? 0 : data.length > 40 ? data.replace(/\s+/g, " ").length : data.length });

export class Part {
  readonly el: Element;
  readonly name: string;
  private liveStyle: CSSStyleDeclaration | undefined;
  private knownRole: string | undefined;
  private knownText: string | undefined;
  private knownLength: number | undefined;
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
    return (this.knownRole ??= roleOf(this.el, this.name));
  }

  get text(): string {
    return (this.knownText ??= textContent(this.el));
  }

  /** The length of its text, of which indentation in the markup is no part. */
  get length(): number {
    return (this.knownLength ??= this.text.includes("  ") ? this.text.replace(/\s+/g, " ").length : this.text.length);
  }

  /** The children as rendered. Those of a shadow tree are read anew, since nothing watches its markup. */
  children(): (Part | Words)[] {
    return shadowRoot(this.el) || this.name === "slot" ? childrenOf(this.el) : (this.knownChildren ??= childrenOf(this.el));
  }

  /** The child elements as authored, without touching the text between them. */
  elements(): Part[] {
    if (this.knownElements) return this.knownElements;
    this.knownElements = [];
    for (let child = this.el.firstElementChild; child; child = child.nextElementSibling) this.knownElements.push(new Part(child));
    return this.knownElements;
  }
}

function childrenOf(el: Element): (Part | Words)[] {
  const children: (Part | Words)[] = [];
  eachChild(el, (child) => {
    if (isElement(child)) children.push(new Part(child));
    else if (nodeType(child) === 3) children.push(wordsOf(child, (child as Text).data));
  });
  return children;
}
