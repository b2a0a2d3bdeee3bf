// Asks a code editor for its text. Its objects are in the page's own world.

interface Editor {
  getValue(): string;
}

interface View {
  view?: { state: { doc: { toString(): string } } };
}

/** Where CodeMirror 5 and Ace keep themselves. */
type Holder = Element & { CodeMirror?: Editor; env?: { editor?: Editor } };
/** Where CodeMirror 6 does, by its version. */
type Content = Element & { cmTile?: { root?: View }; cmView?: View };
type Globals = { monaco?: { editor?: { getEditors?(): (Editor & { getDomNode(): Element | null })[] } } };

export function textOf(el: Holder): string | null {
  const content = el.querySelector<Content>(".cm-content");
  const view = (content?.cmTile?.root ?? content?.cmView)?.view;
  const editor = el.CodeMirror ?? el.env?.editor ?? (globalThis as Globals).monaco?.editor?.getEditors?.().find((one) => one.getDomNode() === el);
  return view?.state.doc.toString() ?? editor?.getValue() ?? null;
}
