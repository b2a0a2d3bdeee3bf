// Learns of closed shadow roots. page/encapsulated.ts tells of those that a script attaches.
// Those that came with the markup, or before drover did, only the browser knows: it is asked once for each document.
import { askRoots, exchange, giveRoot } from "./channel.ts";
import { box, childCount, encapsulated, hostParent, select, shadowRoot, tag, textContent } from "./dom.ts";
import { Problem } from "../problem.ts";

let mustAskBrowser = false;

export function setBrowserTellsRoots(tells: boolean): void {
  mustAskBrowser = tells;
}

export function adoptRoots(roots: unknown[]): void {
  for (const root of roots) {
    if (!(root instanceof ShadowRoot) || root.host === globalThis.__droverOverlayHost) continue;
    encapsulated.roots.set(root.host, root);
    encapsulated.hasRoots = true;
  }
}

const blocks = "div,section,article,aside,main,nav,header,footer";
const neverCustom = `${blocks},span,a,p,li,td,tr,th,dd,dt,em,b,i,strong,code,img,br,path,svg,option,button,input`;

/** The elements whose content may well be a closed root. Asking about every element would take seconds on a large page. */
function possibleClosedHosts(): Element[] {
  const suspects = select(document, `${blocks},span:empty,[slot],:not(${neverCustom})`).flatMap((el) => {
    const name = tag(el);
    const looksEmpty = name === "span" ? box(el).width > 0 : blocks.includes(name) && !childCount(el) && !textContent(el).trim();
    const slotted = Element.prototype.hasAttribute.call(el, "slot") ? [hostParent(el)!] : [];
    return name.includes("-") || looksEmpty ? [el, ...slotted] : slotted;
  });
  return [...new Set(suspects)].filter((el) => !shadowRoot(el));
}

let unasked: Element[] = [];

/** The elements that the browser is to be asked about. */
export const hostsToAsk = (): Element[] => unasked;

/** Takes in the roots that scripts have attached since the last call. */
export function collectRoots(): void {
  const question = new Event(askRoots, { cancelable: true });
  adoptRoots(exchange(window, question, giveRoot).map((carrier) => (carrier as MouseEvent).relatedTarget));
  encapsulated.hasInternals ||= question.defaultPrevented;
}

/** Sends the Go side to ask the browser, before the document's first search. */
export function requireRootsOfMarkup(justAsked: boolean): void {
  if (!mustAskBrowser) return;
  unasked = justAsked ? [] : possibleClosedHosts();
  if (unasked.length) throw new Problem({ kind: "closed-roots" });
  mustAskBrowser = document.readyState === "loading";
}
