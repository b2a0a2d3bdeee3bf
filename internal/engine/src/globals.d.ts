/** The engine, once installed in a document. */
declare var __drover:
  | {
      call(method: string, args: { doc?: string; noting?: boolean; steps?: unknown; id?: number; rootsAsked?: boolean }): string | Promise<string>;
      /** Adds the methods of a script that is loaded on demand. */
      extend(extension: import("./kit.ts").Extension): void;
      /** For back ends that need the element itself. */
      element(id: number): Element;
      /** Records that the back end has seen a pointer listener on the element. */
      listens(el: Element, listens: boolean): boolean;
      hostsToAsk(): Element[];
      adoptRoots(roots: unknown[]): void;
    }
  | undefined;
/** Where input events are handed to the guard, and to the overlay while there is one. */
declare var __droverTap:
  | {
      listener: (event: Event) => void;
      handle?: (event: Event) => void;
      overlay?: (event: Event) => void;
    }
  | undefined;
/** What stands in for the browser's own window. */
declare var __droverHost: import("./host/main.ts").Host | undefined;
/** The element that holds what drover draws for a person. It is no part of the page. */
declare var __droverOverlayHost: Element | undefined;
/** Tells the Go side something at once. Back ends without events do not provide it. */
declare var __droverSignal: ((payload: string) => void) | undefined;
/** What components hide from scripts, as far as it is known. Every bundle in drover's world shares it. */
declare var __droverEncapsulated: { roots: WeakMap<Element, ShadowRoot>; hasRoots: boolean; hasInternals: boolean } | undefined;
/** What every bundle in drover's world shares about secrets. */
declare var __droverSecrets:
  | {
      /** The Go side's patterns for names. */
      name: string;
      mention: string;
      marked: WeakSet<Element>;
      loadWatcher(): { hear(event: Event): void };
      onFormData?: (event: Event) => void;
    }
  | undefined;
