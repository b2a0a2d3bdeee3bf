// Runs in the page's own world. For the length of one observed action, or of a drag, it notes the
// timers that the page sets, so that the action can wait for those and no others.

/** What is left when the wait is over. */
export interface Rest {
  /** Timers that the page keeps setting by itself. The next watch is told of them. */
  tickers: string[];
  /** The delay of a timer that the input set and that has yet to run, if it looks as if something hangs on it. */
  later: number;
}

interface Watch {
  /** Resolves when the timers that a press has set have run, but for longer ones. */
  hold(longest: number): Promise<void>;
  /** Stops noting new timers, and resolves when the short ones among the noted, and those they set, have run. */
  settle(budget: number): Promise<Rest>;
  /** Puts the page's functions back. */
  end(): void;
}

interface Timer {
  delay: number;
  /** The same for each turn of a loop. */
  signature: string;
  /** The input event that set it, or that set the timer that did. */
  cause?: Event;
  /** An input or the answer to a request set it, or set the timer that did. */
  isPrompted: boolean;
  generation: number;
  awaited: boolean;
}

const key = Symbol.for("drover.timers");
const slot = window as unknown as Record<symbol, Watch | undefined>;
const longestAwaited = 500;
// A later timer is no debounce, but a timeout or the end of a notice.
const longestNoted = 3000;
// A loop of timers or frames is followed this far, or it would use up the budget every time.
const generations = 4;
// Promise libraries set a timer without delay for each step, which counts as this much of a generation.
const immediateStep = 1 / 16;
// A quicker loop is rather the steps of something that is being drawn.
const quickestTicker = 30;
const slowestSteps = 100;
// A page that shows an answer may first fold away what it had there, also when that is nothing.
const stillStart = 200;

function signatureOf(callback: unknown, delay: number): string {
  let hash = 0;
  for (const letter of Function.prototype.toString.call(callback).slice(0, 300)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `${delay}:${hash}`;
}

function inputEvent(): Event | undefined {
  const { event } = window as { event?: Event };
  return event instanceof UIEvent && event.isTrusted ? event : undefined;
}

const isAnswering = (): boolean => (window as { event?: Event }).event?.target instanceof XMLHttpRequest;

const isTyping = (event: Event): boolean => !(event instanceof MouseEvent) && /^(input|key)/.test(event.type) && event.target instanceof HTMLInputElement;

export function watch(knownTickers: string[] | null): void {
  slot[key]?.end();
  // On a stopped clock no timer will run, so there is none to wait for.
  if ((Reflect.get(window, Symbol.for("drover.clock")) as { stopped(): boolean } | undefined)?.stopped()) return;
  const native = { setTimeout, clearTimeout, setInterval, clearInterval, requestAnimationFrame, cancelAnimationFrame };
  const tickers = new Set(knownTickers);
  const pending = new Map<string, Timer>();
  let noting = true;
  let running: Timer | undefined;
  let deadline = Infinity;
  let onProgress = (): void => {};
  let changed = false;
  let styledAt = -Infinity;
  const changes = new MutationObserver(() => {
    changed = true;
    changes.disconnect();
  });
  const styles = new MutationObserver(() => (styledAt = Math.max(styledAt, performance.now())));
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  const done = (id: string): void => {
    // Promise callbacks that the timer woke may set the next one.
    if (pending.delete(id)) native.setTimeout.call(window, () => onProgress());
  };
  const describe = (callback: unknown, delay: number): Timer | undefined => {
    const isPrompted = inputEvent() !== undefined || isAnswering() || running?.isPrompted === true;
    if (isPrompted && running && deadline > 0 && delay < quickestTicker) styles.observe(document, { subtree: true, attributeFilter: ["style"] });
    // An animation by script is followed for as long as it moves something.
    if (isAnswering()) styledAt = performance.now() + stillStart;
    const animates = isPrompted && delay < quickestTicker && performance.now() - styledAt < slowestSteps;
    const generation = (running?.generation ?? 0) + (running && animates ? 0 : running && delay === 0 ? immediateStep : 1);
    if (typeof callback !== "function" || !(delay <= longestNoted) || !(noting || (running && generation <= generations))) return undefined;
    const cause = inputEvent() ?? running?.cause;
    const signature = delay >= quickestTicker ? signatureOf(callback, delay) : "";
    if (signature && !cause && signature === running?.signature) tickers.add(signature);
    if (!cause && tickers.has(signature)) return undefined;
    return { delay, signature, cause, isPrompted, generation, awaited: delay <= longestAwaited && performance.now() + delay <= deadline };
  };
  const noted = (kind: string, schedule: (...args: never[]) => number, repeats = false) =>
    function (callback: () => void, ...rest: unknown[]): number {
      const timer = describe(callback, kind === "timer" ? Number(rest[0]) || 0 : 16);
      // An interval is followed only as an animation or a poll that the input began, which ends by clearing it.
      const isFollowed = timer && (!repeats || (timer.cause && timer.delay <= slowestSteps));
      if (!isFollowed) return Reflect.apply(schedule, window, [callback, ...rest]) as number;
      const run = (...args: unknown[]): void => {
        running = timer;
        native.setTimeout.call(window, () => (running = undefined));
        try {
          Reflect.apply(callback, window, args);
        } finally {
          if (!repeats) done(kind + id);
        }
      };
      const id = Reflect.apply(schedule, window, [run, ...rest]) as number;
      pending.set(kind + id, timer);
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
    setInterval: noted("timer", native.setInterval, true),
    clearInterval: cancelled("timer", native.clearInterval),
    requestAnimationFrame: noted("frame", native.requestAnimationFrame),
    cancelAnimationFrame: cancelled("frame", native.cancelAnimationFrame),
  };
  const names = (Object.keys(native) as (keyof typeof native)[]).filter((name) => typeof native[name] === "function");
  for (const name of names) Reflect.set(window, name, patched[name]);

  const untilNone = (fitting: (timer: Timer) => boolean, budget: number): Promise<void> =>
    new Promise((resolve) => {
      onProgress = (): void => void ([...pending.values()].some(fitting) || resolve());
      onProgress();
      native.setTimeout.call(window, resolve, budget + 20);
    });
  const end = (): void => {
    noting = false;
    deadline = 0;
    changes.disconnect();
    styles.disconnect();
    for (const name of names) if (window[name] === patched[name]) Reflect.set(window, name, native[name]);
    delete slot[key];
  };
  const hold = (longest: number): Promise<void> =>
    untilNone(({ cause, delay, generation }) => generation === 1 && delay <= longest && /^(pointer|mouse)down$/.test(cause?.type ?? ""), longest);
  const settle = async (budget: number): Promise<Rest> => {
    noting = false;
    deadline = performance.now() + budget;
    await untilNone((timer) => timer.awaited, budget);
    end();
    // Pages set long timers for many small things. One matters after typing in a field, or when nothing else has happened.
    const matters = ({ cause, delay }: Timer): boolean =>
      cause !== undefined && delay >= quickestTicker && (!changed || isTyping(cause));
    return { tickers: [...tickers].slice(-50), later: Math.max(0, ...[...pending.values()].filter(matters).map((timer) => timer.delay)) };
  };
  Object.defineProperty(window, key, { value: { hold, settle, end }, configurable: true });
}

export const hold = (longest: number): Promise<void> | undefined => slot[key]?.hold(longest);
export const settle = (budget: number): Promise<Rest> | null => slot[key]?.settle(budget) ?? null;
export const end = (): void => slot[key]?.end();
