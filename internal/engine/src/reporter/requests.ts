// Notes the page's fetches and XMLHttpRequests, so that an action can wait for those that it starts.
import { post } from "./outbox.ts";

/** Tells of a request, and returns what tells of its end. */
export function begin(method: unknown, address: unknown): () => void {
  const text = URL.parse(`${address}`, document.baseURI)?.href ?? "";
  const request = post({ kind: "request", method: `${method}`.toUpperCase(), text: text.slice(0, 2000) });
  return () => void post({ kind: "response", request });
}

export function watchRequests(): void {
  window.fetch = new Proxy(window.fetch, {
    apply(native, self, args: Parameters<typeof fetch>) {
      const [input, init] = args;
      const answer = Promise.resolve(Reflect.apply(native, self, args));
      return answer.finally(input instanceof Request ? begin(init?.method ?? input.method, input.url) : begin(init?.method ?? "GET", input));
    },
  });
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  const xhr = XMLHttpRequest.prototype;
  xhr.open = new Proxy(xhr.open, {
    apply(native, self: XMLHttpRequest, args: unknown[]) {
      opened.set(self, args);
      return Reflect.apply(native, self, args);
    },
  });
  xhr.send = new Proxy(xhr.send, {
    apply(native, self: XMLHttpRequest, args: unknown[]) {
      Reflect.apply(native, self, args);
      const [method, address] = opened.get(self) ?? [];
      if (method && self.readyState !== self.DONE) self.addEventListener("loadend", begin(method, address), { once: true });
    },
  });
}
