// Runs in the page's own world. For the length of one observed action it notes the short
// timers that the page sets, so that the action can wait for those and no others.

interface Watch {
  /** Stops noting new timers, and resolves when the noted ones, and those they set, have run. */
  settle(budget: number): Promise<boolean>;
  /** Puts the page's functions back. */
  end(): void;
}

const key = Symbol.for("drover.timers");
const slot = window as unknown as Record<symbol, Watch | undefined>;
const longest = 500;
// A loop of timers or frames is followed this far, or it would use up the budget every time.
const generations = 4;

export function watch(): void {
  slot[key]?.end();
  // On a stopped clock no timer will run, so there is none to wait for.
  if ((Reflect.get(window, Symbol.for("drover.clock")) as { stopped(): boolean } | undefined)?.stopped()) return;
  const native = { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame };
  const pending = new Set<string>();
  let noting = true;
  let generation = 0;
  let deadline = Infinity;
  let idle = (): void => {};

  const done = (id: string): void => {
    // Promise callbacks that the timer woke may set the next one.
    if (pending.delete(id) && !pending.size) native.setTimeout.call(window, () => pending.size || idle());
  };
  const noted = (kind: string, schedule: (...args: never[]) => number) =>
    function (callback: unknown, ...rest: unknown[]): number {
      const delay = kind === "timer" ? Number(rest[0] ?? 0) : 16;
      const wanted = typeof callback === "function" && (noting || (generation > 0 && generation < generations)) && delay <= longest && performance.now() + delay <= deadline;
      if (!wanted) return Reflect.apply(schedule, window, [callback, ...rest]) as number;
      const own = generation + 1;
      const run = (...args: unknown[]): void => {
        generation = own;
        native.setTimeout.call(window, () => (generation = 0));
        try {
          Reflect.apply(callback, window, args);
        } finally {
          done(kind + id);
        }
      };
      const id = Reflect.apply(schedule, window, [run, ...rest]) as number;
      pending.add(kind + id);
      return id;
    };
  const cancelled = (kind: string, cancel: (id: number) => void) =>
    function (id: number): void {
      cancel.call(window, id);
      done(kind + id);
    };
  const patched = {
    setTimeout: noted("timer", native.setTimeout),
    clearTimeout: cancelled("timer", native.clearTimeout),
    requestAnimationFrame: noted("frame", native.requestAnimationFrame),
    cancelAnimationFrame: cancelled("frame", native.cancelAnimationFrame),
  };
  const names = (Object.keys(native) as (keyof typeof native)[]).filter((name) => typeof native[name] === "function");
  for (const name of names) Reflect.set(window, name, patched[name]);

  const end = (): void => {
    noting = false;
    deadline = 0;
    for (const name of names) if (window[name] === patched[name]) Reflect.set(window, name, native[name]);
    delete slot[key];
  };
  const settle = async (budget: number): Promise<boolean> => {
    noting = false;
    deadline = performance.now() + budget;
    const waits = pending.size > 0;
    if (waits) {
      await new Promise<void>((resolve) => {
        idle = resolve;
        native.setTimeout.call(window, idle, budget + 20);
      });
    }
    end();
    return waits;
  };
  Object.defineProperty(window, key, { value: { settle, end }, configurable: true });
}

export const settle = (budget: number): Promise<boolean> | boolean => slot[key]?.settle(budget) ?? false;
export const end = (): void => slot[key]?.end();
