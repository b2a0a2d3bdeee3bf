// Runs in the page's own world, and puts its dates and timers on a clock that can be stopped and moved.

/** The page's time was `time` when the real one was `real`. */
export interface Setting {
  time: number;
  real: number;
  running: boolean;
}

interface Clock {
  stopped(): boolean;
  set(to: Setting): void;
  advance(by: number, to: Setting): Promise<boolean>;
}

interface Timer {
  run: () => void;
  /** On the scale of performance.now(), which setting the date does not move. */
  due: number;
  every?: number;
  /** The browser's own timer that will run it. */
  wake?: number;
  depth: number;
}

const key = Symbol.for("drover.clock");
const slot = window as unknown as Record<symbol, Clock | undefined>;
const maxFired = 100_000;

function install(): Clock {
  const [RealDate, realNow] = [Date, performance.now.bind(performance)];
  const [realSet, realClear, realFrame] = [setTimeout.bind(window), clearTimeout.bind(window), requestAnimationFrame.bind(window)];
  const timers = new Map<number, Timer>();
  // Far from the numbers of timers that were set before this ran.
  let lastId = 1e9;
  let running = true;
  let skew = 0;
  let held = 0;
  let origin = RealDate.now() - realNow();
  let depth = 0;
  let advancing = false;
  const ticks = (): number => (running ? realNow() + skew : held);
  const now = (): number => Math.round(origin + ticks());

  const fire = (id: number, timer: Timer): void => {
    realClear(timer.wake);
    if (timer.every === undefined) timers.delete(id);
    else schedule(id, Object.assign(timer, { due: Math.max(timer.due + timer.every, ticks()) }));
    depth = timer.depth;
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    depth = 0;
  };
  // What is due runs also while the clock is stopped, since pages use setTimeout(0) to yield.
  const schedule = (id: number, timer: Timer): void => {
    realClear(timer.wake);
    if (!advancing && (running || timer.due <= held)) timer.wake = realSet(() => fire(id, timer), timer.due - ticks());
  };
  const starter = (repeats: boolean) =>
    function (handler: unknown, delay?: unknown, ...args: unknown[]): number {
      // As in a browser, a timer that keeps setting itself takes some time, or advancing would never end.
      const wait = Math.max(Number(delay) | 0, repeats ? 1 : 0, depth > 5 && advancing ? 4 : 0);
      const run = (): void => void (typeof handler === "function" ? Reflect.apply(handler, window, args) : realSet(String(handler)));
      const timer = { run, due: ticks() + wait, every: repeats ? wait : undefined, depth: depth + 1 };
      timers.set(++lastId, timer);
      schedule(lastId, timer);
      return lastId;
    };
  const cancel = (id: number): void => {
    realClear(timers.get(Number(id))?.wake ?? id);
    timers.delete(Number(id));
  };
  const FakeDate = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, as) => Reflect.construct(target, args.length ? args : [now()], as) as object,
    get: (target, name) => (name === "now" ? now : (Reflect.get(target, name) as unknown)),
  });
  RealDate.prototype.constructor = FakeDate;
  Object.assign(window, {
    Date: FakeDate, setTimeout: starter(false), setInterval: starter(true), clearTimeout: cancel, clearInterval: cancel,
    requestAnimationFrame: (draw: FrameRequestCallback): number => realFrame(() => draw(ticks())),
  });
  performance.now = ticks;
  const formats = Intl.DateTimeFormat.prototype;
  const [format, toParts] = [Object.getOwnPropertyDescriptor(formats, "format")!.get!, formats.formatToParts];
  Object.defineProperty(formats, "format", {
    get(this: Intl.DateTimeFormat) {
      return (date?: number | Date): string => (format.call(this) as (date: number | Date) => string)(date ?? now());
    },
  });
  formats.formatToParts = function (this: Intl.DateTimeFormat, date?: number | Date) {
    return toParts.call(this, date ?? now());
  };

  const set = (to: Setting): void => {
    held = ticks();
    running = to.running;
    skew = held - realNow();
    origin = to.time + (running ? RealDate.now() - to.real : 0) - held;
    for (const [id, timer] of timers) schedule(id, timer);
  };
  // A message, unlike a timer, is never held back, and lets the promises that a timer woke run before the next.
  const channel = new MessageChannel();
  channel.port1.start();
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      channel.port1.addEventListener("message", resolve, { once: true });
      channel.port2.postMessage(0);
    });
  const advance = async (by: number, to: Setting): Promise<boolean> => {
    advancing = true;
    set({ time: now(), real: 0, running: false });
    const end = held + by;
    let fired = 0;
    for (; fired < maxFired; fired++) {
      let next: [number, Timer] | undefined;
      for (const entry of timers) if (entry[1].due <= end + 1e-6 && (!next || entry[1].due < next[1].due)) next = entry;
      if (!next) break;
      held = Math.max(held, next[1].due);
      fire(...next);
      await nextTask();
    }
    held = end;
    advancing = false;
    set(to);
    return fired < maxFired;
  };
  const clock = { stopped: (): boolean => !running, set, advance };
  Object.defineProperty(window, key, { value: clock });
  return clock;
}

export function set(to: Setting): boolean {
  (slot[key] ?? install()).set(to);
  return true;
}

export const advance = (by: number, to: Setting): Promise<boolean> | boolean => slot[key]?.advance(by, to) ?? set(to);
