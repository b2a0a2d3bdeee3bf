// ARIA roles, after HTML-AAM, and where that leaves room, as Chromium gives them.
import { attr, closest, hasAttr, hostParent, isEditable, matches, parent, tag } from "../dom/dom.ts";

export const wordSet = (words: string): Set<string> => new Set(words.split(" "));

export const controlRoles = wordSet(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem",
);
export const checkableRoles = wordSet("checkbox menuitemcheckbox menuitemradio radio switch");
export const namedByContent = wordSet(
  "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row rowheader switch tab term tooltip treeitem",
);

let knownRoles = new Set<string>();

export function setKnownRoles(roles: string[]): void {
  knownRoles = new Set(roles);
}

const byTag = new Map(
  (
    "article:article aside:complementary blockquote:blockquote button:button caption:caption code:code datalist:listbox dd:definition del:deletion " +
    "details:group dfn:term dialog:dialog dt:term em:emphasis fieldset:group figure:figure form:form h1:heading h2:heading h3:heading h4:heading " +
    "h5:heading h6:heading hr:separator iframe:iframe frame:iframe ins:insertion li:listitem main:main mark:mark math:math menu:list meter:meter " +
    "nav:navigation ol:list optgroup:group option:option output:status p:paragraph progress:progressbar search:search strong:strong sub:subscript " +
    "sup:superscript table:table tbody:rowgroup textarea:textbox tfoot:rowgroup thead:rowgroup time:time tr:row ul:list"
  )
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);

function inputRole(el: HTMLInputElement): string {
  switch (el.type) {
    case "button":
    case "submit":
    case "reset":
    case "image":
    case "file":
      return "button";
    case "checkbox":
      return hasAttr(el, "switch") ? "switch" : "checkbox";
    case "radio":
      return "radio";
    case "range":
      return "slider";
    case "hidden":
      return "";
    case "number":
      return el.list ? "combobox" : "spinbutton";
    case "search":
      return el.list ? "combobox" : "searchbox";
    default:
      return el.list ? "combobox" : "textbox";
  }
}

const isLabelled = (el: Element): boolean => hasAttr(el, "aria-label") || hasAttr(el, "aria-labelledby") || hasAttr(el, "title");
const sections = "article, aside, main, nav, section, [role=article], [role=complementary], [role=main], [role=navigation], [role=region]";
const inSection = (el: Element): boolean => closest(parent(el), (up) => matches(up, sections)) !== null;

function implicitRole(el: Element, name: string): string {
  switch (name) {
    case "div":
    case "span":
      return "";
    case "a":
    case "area":
      return hasAttr(el, "href") || hasAttr(el, "xlink:href") ? "link" : "";
    case "input":
      return el instanceof HTMLInputElement ? inputRole(el) : "";
    case "select":
      return el instanceof HTMLSelectElement && (el.size > 1 || (el.multiple && el.size !== 1)) ? "listbox" : "combobox";
    case "img":
      return attr(el, "alt") === "" && !hasAttr(el, "aria-label") && !hasAttr(el, "aria-labelledby") && !hasAttr(el, "tabindex") ? "" : "img";
    case "svg":
      return isLabelled(el) || el.querySelector(":scope > title") ? "img" : "";
    case "summary":
      return hostParent(el) instanceof HTMLDetailsElement ? "button" : "";
    case "section":
      return isLabelled(el) ? "region" : "";
    case "header":
      return inSection(el) ? "" : "banner";
    case "footer":
      return inSection(el) ? "" : "contentinfo";
    case "td":
      return el.closest("table")?.matches("[role=grid], [role=treegrid]") ? "gridcell" : "cell";
    case "th":
      if (matches(el, "table > :only-child > tr:only-child > :only-child:not([scope])")) return ""; // one cell is only layout
      return attr(el, "scope")?.startsWith("row") || (!hasAttr(el, "scope") && hostParent(el)?.querySelector(":scope > td")) ? "rowheader" : "columnheader";
    default:
      return byTag.get(name) ?? "";
  }
}

/** The element's role, or "" when it has none that means anything. */
export function roleOf(el: Element, name: string = tag(el)): string {
  const given = attr(el, "role");
  if (given === null) return implicitRole(el, name);
  const role = given.toLowerCase().split(/\s+/).find((word) => knownRoles.has(word));
  if (!role) return implicitRole(el, name);
  if (role === "none" || role === "presentation") {
    // What can be focused or is labelled cannot be hidden from its users this way.
    const implicit = implicitRole(el, name);
    return controlRoles.has(implicit) || hasAttr(el, "tabindex") || hasAttr(el, "aria-label") ? implicit : "";
  }
  return role === "generic" ? "" : role === "image" ? "img" : role.startsWith("doc-") && /link$|ref$/.test(role) ? "link" : role;
}

/** The top of an editable region, which is where the focus goes. */
export function isEditingHost(el: Element): boolean {
  if (!isEditable(el)) return false;
  const up = parent(el);
  return !up || !isEditable(up) || el === document.body;
}

export const isControl = (el: Element): boolean => controlRoles.has(roleOf(el));

/** The narrower role of a link to or from a footnote, which is a link in all but name. */
export const shownRole = (el: Element, role: string): string => (role === "link" && /^doc-\w+$/.test(attr(el, "role") ?? "") ? attr(el, "role")! : role);

/** The field of a list that a script draws, without roles, in place of a native one. */
export const fieldOfHiddenList = 'select[tabindex="-1"][style*=none] + * input[type=text]:not([name])';

export const realControls =
  "a[href],button,input,select,textarea,summary," +
  "[role=button],[role=link],[role=checkbox],[role=tab],[role=menuitem],[role=option],[role=textbox]";

export const listItems = "li,tr,[role=listitem],[role=row]";
