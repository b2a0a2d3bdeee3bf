// Lines as they travel. A large page has tens of thousands, and every character of JSON costs
// the browser and the Go side time, so what all lines have goes in columns.
import type { Line } from "./lines.ts";

export interface Packed {
  /** Each line's element, as the step from the last one's number. */
  steps: number[];
  depths: number[];
  ranks: number[];
  /** A letter for each line, or a space. */
  kinds: string;
  /** For each line, a place in roleNames. */
  roles: number[];
  roleNames: string[];
  /** The name and the address of each line, each ended by a line break. Neither can hold one. */
  texts: string;
  /** The other fields of the lines that have any, with the line's place as i. */
  rest: Line[];
}

export function packed(lines: Line[]): Packed {
  const [steps, depths, ranks, roles, rest]: [number[], number[], number[], number[], Line[]] = [[], [], [], [], []];
  const roleNames = new Map<string, number>();
  let [kinds, texts, last] = ["", "", 0];
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i]!;
    const role = line.r ?? "";
    if (!roleNames.has(role)) roleNames.set(role, roleNames.size);
    roles.push(roleNames.get(role)!);
    steps.push(line.i - last);
    depths.push(line.d ?? 0);
    ranks.push(line.o ?? 0);
    kinds += line.k ?? " ";
    texts += `${line.n ?? ""}\n${line.h ?? ""}\n`;
    last = line.i;
    const { l, v, p, t, s, c, x, w } = line;
    if (l || v || p || t || s || c || x || w) rest.push({ i, l, v, p, t, s, c, x, w });
  }
  return { steps, depths, ranks, kinds, roles, roleNames: [...roleNames.keys()], texts, rest };
}
