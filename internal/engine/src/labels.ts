// Labels of form controls. The browser's own `labels` scans the document for each control,
// which is quadratic on a long form.
import { rootOf, select } from "./dom.ts";
import { perPass } from "./memo.ts";

const labelsIn = perPass((root: Document | ShadowRoot): Map<Element, Element[]> => {
  const index = new Map<Element, Element[]>();
  for (const label of select(root, "label")) {
    const control = label instanceof HTMLLabelElement ? label.control : null;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

export function labelsOf(el: Element): Element[] {
  return labelsIn(rootOf(el)).get(el) ?? [];
}
