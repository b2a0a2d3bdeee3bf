// What a recording needs to know of a call. It travels with the call's own answer, so it costs no round trip.
import { focused, isConnected } from "./dom.ts";
import { type Candidate, candidates } from "./locators.ts";
import { Problem } from "./problem.ts";
import { recall } from "./registry.ts";
import { isSecret } from "./secrets.ts";

export interface UsageRequest {
  /** The element to find a durable selector for, before the call can change the page. */
  durable?: number;
  /** Say whether the call was about a secret field. */
  noting?: boolean;
  want?: string;
}

export function durableBefore({ durable, want }: UsageRequest): Candidate | undefined {
  const el = durable ? recall(durable) : undefined;
  try {
    return el && isConnected(el) ? candidates(el, { first: true, textless: want === "text" })[0] : undefined;
  } catch (error) {
    if (error instanceof Problem) return undefined; // a page too deep to search can still be used by ref
    throw error;
  }
}

export function wasSecret(method: string, value: unknown): boolean {
  const answer = (value ?? {}) as { id?: number; element?: { id: number }; secret?: boolean };
  // Typing may have moved the focus on, from a name to its password.
  const about = [recall(answer.id ?? answer.element?.id ?? 0), method === "finish" ? focused() : null];
  return answer.secret === true || about.some((el) => el && isSecret(el));
}
