// DOM access that markup cannot redirect. A form's controls shadow its properties
// (<input name="parentNode">), also in an isolated world, so code that may meet a form
// reads through the prototypes, by way of these functions.
import { askSemantics, exchange, giveSemantics } from "./channel.ts";

/** Filled in by closed.ts. A bundle in the page's own world knows of none. */
export const encapsulated = globalThis.__droverEncapsulated ?? { roots: new WeakMap<Element, ShadowRoot>(), hasRoots: false, hasInternals: false };

const element = Element.prototype;

function getter<T, K extends keyof T>(prototype: T, name: K): (this: T) => T[K] {
  return Reflect.getOwnPropertyDescriptor(prototype as object, name)?.get ?? getter(Reflect.getPrototypeOf(prototype as object) as T, name);
}

const getNodeType = getter<Node, "nodeType">(element, "nodeType");
const getParentNode = getter<Node, "parentNode">(element, "parentNode");
const getFirstChild = getter<Node, "firstChild">(element, "firstChild");
const getNextSibling = getter<Node, "nextSibling">(element, "nextSibling");
const getIsConnected = getter<Node, "isConnected">(element, "isConnected");
const getTextContent = getter<Node, "textContent">(element, "textContent");
const getLocalName = getter(element, "localName");
const getShadowRoot = getter(element, "shadowRoot");
const getChildCount = getter(element, "childElementCount");
const getAttributes = getter(element, "attributes");
const getAssignedSlot = getter(element, "assignedSlot");
const getFirstElement = getter(element, "firstElementChild");
const getPrevious = getter(element, "previousElementSibling");
const getNext = getter(element, "nextElementSibling");

// Each is written out, since a function that they shared would see too many kinds of call to be fast.
export const nodeType = (node: Node): number => getNodeType.call(node);
export const parentNode = (node: Node): Node | null => getParentNode.call(node);
export const firstChild = (node: Node): Node | null => getFirstChild.call(node);
export const nextSibling = (node: Node): Node | null => getNextSibling.call(node);
export const previousElement = (el: Element): Element | null => getPrevious.call(el);
export const nextElement = (el: Element): Element | null => getNext.call(el);
export const isConnected = (node: Node): boolean => getIsConnected.call(node);
export const textContent = (node: Node): string => getTextContent.call(node) ?? "";
export const tag = (el: Element): string => getLocalName.call(el);
export const shadowRoot = (el: Element): ShadowRoot | null => getShadowRoot.call(el) ?? closedRoot(el);
const closedRoot = (el: Element): ShadowRoot | null => (encapsulated.hasRoots ? (encapsulated.roots.get(el) ?? null) : null);
export const childCount = (el: Element): number => getChildCount.call(el);
export const attributes = (el: Element): NamedNodeMap => getAttributes.call(el);
const assignedSlot = (el: Element): HTMLSlotElement | null => getAssignedSlot.call(el);
const contentEditable = (el: HTMLElement): boolean => Reflect.get(HTMLElement.prototype, "isContentEditable", el);

/** An attribute, or else the role or ARIA state that a custom element has from its ElementInternals. */
export const attr = (el: Element, name: string): string | null =>
  element.getAttribute.call(el, name) ?? (encapsulated.hasInternals ? internalAttr(el, name) : null);
export const hasAttr = (el: Element, name: string): boolean => attr(el, name) !== null;
export const hasAttributes = (el: Element): boolean =>
  element.hasAttributes.call(el) || (encapsulated.hasInternals && tag(el).includes("-"));
export const matches = (el: Element, css: string): boolean => element.matches.call(el, css);
export const box = (el: Element): DOMRect => element.getBoundingClientRect.call(el);
export const boxes = (el: Element): DOMRect[] => [...element.getClientRects.call(el)];
export const rootOf = (node: Node): Document | ShadowRoot => Node.prototype.getRootNode.call(node) as Document | ShadowRoot;
export const isElement = (node: Node): node is Element => nodeType(node) === 1;
export const isEditable = (el: Element): boolean => el instanceof HTMLElement && contentEditable(el);
export const isFrame = (el: Element): boolean => tag(el) === "iframe" || tag(el) === "frame";

// Emptied as soon as the running script ends, before the page can change anything.
const semantics = new Map<Element, Record<string, string>>();

function internalAttr(el: Element, name: string): string | null {
  if (!(name === "role" || name.startsWith("aria-")) || !tag(el).includes("-")) return null;
  if (!semantics.has(el)) {
    if (!semantics.size) void Promise.resolve().then(() => semantics.clear());
    const [answer] = exchange(el, new Event(askSemantics), giveSemantics);
    semantics.set(el, answer ? JSON.parse((answer as CustomEvent<string>).detail) : {});
  }
  return semantics.get(el)![name] ?? null;
}

/** Adds to a selector the custom elements, where those may have a role or a name that no attribute shows. */
export const orInternals = (css: string): string => (encapsulated.hasInternals ? `${css},:defined:not(div,span,a,p,li,td,tr,path)` : css);

export type Scope = Document | ShadowRoot | Element;

export function select(scope: Scope, css: string): Element[] {
  const list = isElement(scope) ? element.querySelectorAll.call(scope, css) : scope.querySelectorAll(css);
  const found: Element[] = [];
  for (let i = 0, count = list.length; i < count; i++) found.push(list[i]!); // several times as fast as its iterator
  return found;
}

/** Counts no further than it must. */
export const hasMoreElementsThan = (count: number): boolean => document.getElementsByTagName("*")[count] !== undefined;

export function scrollTo(el: Element, block: ScrollLogicalPosition, inline: ScrollLogicalPosition = block): void {
  element.scrollIntoView.call(el, { block, inline, behavior: "instant" });
}

/** The parent in the tree as authored, stepping from a shadow root to its host. */
export function hostParent(node: Node): Element | null {
  const up = parentNode(node);
  if (!up) return null;
  if (isElement(up)) return up;
  return up instanceof ShadowRoot ? up.host : null;
}

/** The parent in the tree as rendered, where slots hold what is assigned to them. */
export function parent(el: Element): Element | null {
  const up = assignedSlot(el) ?? hostParent(el);
  // A slot in a closed root does not tell what it holds of itself.
  const root = up && encapsulated.hasRoots && parentNode(el) === up ? closedRoot(up) : null;
  return (root && select(root, "slot").find((slot) => slot instanceof HTMLSlotElement && slot.name === (attr(el, "slot") ?? ""))) ?? up;
}

/**
 * Visits the children as rendered, until visit returns true. The browser makes an object for each text node that it hands over,
 * so those may be passed over for as long as skipsText says so.
 */
export function eachChild(el: Element, visit: (child: Node) => boolean | void, skipsText?: () => boolean): void {
  if (tag(el) === "slot" && el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) {
      assigned.some((child) => visit(child));
      return;
    }
  }
  const root = shadowRoot(el);
  let child = !root && skipsText?.() ? getFirstElement.call(el) : firstChild(root ?? el);
  while (child && !visit(child)) child = skipsText?.() && isElement(child) ? nextElement(child) : nextSibling(child);
}

/** For eachChild, where only elements are wanted. */
export const noText = (): boolean => true;

/** Visits the elements and the texts in an element as rendered, until visit returns true. */
export function eachPart(el: Element, visit: (part: Element | string) => boolean | void): void {
  // Most text is alone in its element, and is had without an object for its node.
  if (!getFirstElement.call(el) && !shadowRoot(el) && tag(el) !== "slot") return void visit(textContent(el));
  eachChild(el, (child) => {
    const type = nodeType(child);
    return type === 1 ? visit(child as Element) : type === 3 && visit((child as Text).data);
  });
}

/** The child elements as rendered. */
export function childElements(el: Element): Element[] {
  const children: Element[] = [];
  eachChild(el, (child) => void (isElement(child) && children.push(child)), noText);
  return children;
}

export function closest(el: Element | null, test: (el: Element) => boolean): Element | null {
  while (el && !test(el)) el = parent(el);
  return el;
}

export const within = (el: Element | null, css: string): Element | null => closest(el, (up) => matches(up, css));
export const contains = (outer: Element, inner: Element | null): boolean => closest(inner, (up) => up === outer) !== null;

const reflections: Record<string, string> = {
  "aria-activedescendant": "ariaActiveDescendantElement",
  "aria-controls": "ariaControlsElements",
  "aria-describedby": "ariaDescribedByElements",
  "aria-labelledby": "ariaLabelledByElements",
};

/** The elements that an attribute such as aria-labelledby points at. */
export function referenced(el: Element, name: string): Element[] {
  const ids = attr(el, name);
  if (ids === null || !isConnected(el)) return [];
  // A script that sets the elements themselves leaves the attribute empty.
  if (!ids) return [(Reflect.get(element, reflections[name] ?? "", el) as Element | Element[] | null | undefined) ?? []].flat();
  const root = rootOf(el);
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function focused(): Element | null {
  let el = document.activeElement;
  while (el && shadowRoot(el)?.activeElement) el = shadowRoot(el)!.activeElement;
  return el;
}

/** The element that a press at this point of the viewport would reach. */
export function elementAt(x: number, y: number): Element | null {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const inner = shadowRoot(el)?.elementFromPoint(x, y);
    if (!inner || inner === el) return (inner && slotOfTextAt(el, x, y)) ?? el;
    el = inner;
  }
  return el;
}

/** A hit test gives the host of slotted text, where an event goes to the slot. */
function slotOfTextAt(host: Element, x: number, y: number): Element | null {
  const isAt = (text: Text): boolean => {
    const { left, top, right, bottom } = textBox(text);
    return x >= left && x <= right && y >= top && y <= bottom;
  };
  return [...host.childNodes].find((node): node is Text => node instanceof Text && isAt(node))?.assignedSlot ?? null;
}

export function textBox(text: Node): DOMRect {
  const range = document.createRange();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** The innermost element that an event goes to. A listener outside a closed root is told only of its host. */
export function targetOf(event: Event): Element | undefined {
  const hit = event.composedPath().find((node) => node instanceof Node && isElement(node)) as Element | undefined;
  if (!hit || !closedRoot(hit)) return hit;
  const pointed = event instanceof MouseEvent && (event.detail > 0 || event.type !== "click");
  const inner = pointed ? elementAt(event.clientX, event.clientY) : focused();
  return contains(hit, inner) ? inner! : hit;
}

/** Resolves once the tasks and zero-delay timers that are already due have run. */
export const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

let framesCome = true;

/** Resolves at the next frame, which a busy machine draws late. A document that is off screen never draws, hence the timer. */
export const nextFrame = (): Promise<void> =>
  new Promise((resolve) => {
    const end = (drawn: boolean): void => {
      framesCome = drawn;
      clearTimeout(timer);
      resolve();
    };
    const isShown = framesCome && window === window.top && !document.hidden && document.readyState !== "loading";
    const timer = setTimeout(() => end(false), isShown ? 400 : 50);
    requestAnimationFrame(() => end(true));
  });
