// Reads the Web Vitals of this document from what the browser has kept since it started.

interface Shift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
}

function kept(type: string): PerformanceEntry[] | undefined {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return undefined;
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The largest burst of shifts: each less than a second after the last, and all within five. */
function layoutShift(shifts: Shift[]): number {
  let [worst, sum, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { startTime, value } of shifts.filter((shift) => !shift.hadRecentInput)) {
    if (startTime - last >= 1000 || startTime - first >= 5000) [sum, first] = [0, startTime];
    last = startTime;
    worst = Math.max(worst, (sum += value));
  }
  return worst;
}

export async function vitals(): Promise<string> {
  // A paint or an input is reported only once its frame is on screen, which a page that has just loaded may wait for.
  const pause = (ms: number): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, ms));
  const painted = (): PerformanceEntry | undefined => performance.getEntriesByName("first-contentful-paint")[0];
  for (let tries = 0; tries < 40 && !painted(); tries++) await pause(25);
  await pause(100);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const shifts = kept("layout-shift") as Shift[] | undefined;
  const inputs = [...(kept("first-input") ?? []), ...(kept("event") ?? []).filter((entry) => Reflect.get(entry, "interactionId"))];
  const ms = (time?: number): number | undefined => (time ? Math.round(time * 10) / 10 : undefined);
  return JSON.stringify({
    ttfb: ms(navigation?.responseStart),
    fcp: ms(painted()?.startTime),
    lcp: ms(kept("largest-contentful-paint")?.at(-1)?.startTime),
    cls: shifts && Math.round(layoutShift(shifts) * 1e4) / 1e4,
    inp: inputs.length ? Math.max(...inputs.map((entry) => entry.duration)) : undefined,
    domContentLoaded: ms(navigation?.domContentLoadedEventEnd),
    load: ms(navigation?.loadEventEnd),
  });
}
