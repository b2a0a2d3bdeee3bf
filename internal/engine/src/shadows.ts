// Finds the open shadow roots. Nothing tells when an element gets one, so each that could have one is asked.
import { addedBy, Changes, removesElements } from "./changes.ts";
import { hasMoreElementsThan, isConnected, isElement, type Scope, select, shadowRoot } from "./dom.ts";
import { perPass } from "./memo.ts";

// The commonest elements of a long page cannot have one. The browser passes over them faster than a script can.
const possibleHosts = ":not(td,a,tr,li,option,path,code,img,br,em,b,i,strong,dd,dt,button,input,svg,form)";

const possibleIn = (el: Element): Element[] => [el, ...select(el, possibleHosts)];

let possible: Set<Element> | undefined;
const changes = new Changes({ childList: true }, () => (possible = undefined));

/** Holds at least the possible hosts of the document. A scan of a large one takes milliseconds, so the list is kept current. */
function possibleInDocument(): Set<Element> {
  const records = changes.take();
  if (!possible) return (possible = new Set(select(document, possibleHosts)));
  if (removesElements(records)) for (const el of possible) if (!isConnected(el)) possible.delete(el);
  for (const el of addedBy(records).flatMap(possibleIn)) possible.add(el);
  return possible;
}

/** The open shadow roots in a scope, in no order. */
export const shadowRootsIn = perPass((scope: Scope): ShadowRoot[] => {
  const roots = new Set<ShadowRoot>();
  const note = (el: Element): void => {
    const root = shadowRoot(el);
    // One that has been moved to another document is still connected.
    if (root && root.ownerDocument === document) roots.add(root);
  };
  (scope === document ? possibleInDocument() : isElement(scope) ? possibleIn(scope) : select(scope, possibleHosts)).forEach(note);
  for (const root of roots) if (root.querySelector(possibleHosts)) select(root, possibleHosts).forEach(note);
  return [...roots];
});

/** False also for a large document, where finding out would take longer than what it might save. */
export const hasNoShadowRoots = (): boolean => !hasMoreElementsThan(1000) && !shadowRootsIn(document).length;
