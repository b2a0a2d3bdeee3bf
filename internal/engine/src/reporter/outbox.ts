// What has happened in the document, kept until the Go side has read it.

export interface News {
  kind: "signal" | "leaving" | "stepped" | "focused" | "popup" | "request" | "response";
  /** A signal's payload, or an address. */
  text?: string;
  method?: string;
  request?: number;
}

const capacity = 500;
const carriedKey = "__droverCarried";
let held: (News & { n: number })[] = [];
let count = 0;

export function post(news: News): number {
  held.push({ ...news, n: ++count });
  if (held.length > capacity) held.shift();
  return count;
}

/** Drops what has been read, and gives the rest. An answer may be lost, so reading alone drops nothing. */
export const unread = (read: number): News[] => (held = held.filter((news) => news.n > read));

/** The guard's latest verdict, if it has not been read. */
export const lastSignal = (): string | undefined => held.findLast((news) => news.kind === "signal")?.text;

// A document can be replaced before it is asked again. Session storage takes its verdict to the next one of the same origin.
export function carryOver(): void {
  const signal = lastSignal();
  held = [];
  try {
    if (signal) sessionStorage.setItem(carriedKey, signal);
  } catch {
    // Without storage the verdict is lost, and the action fails as unconfirmed.
  }
}

export function takeOver(): void {
  try {
    const text = sessionStorage.getItem(carriedKey);
    sessionStorage.removeItem(carriedKey);
    if (text) post({ kind: "signal", text });
  } catch {
    // An origin without storage has carried nothing.
  }
}
