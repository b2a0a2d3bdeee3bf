// While a dialog is open only its message can be read. So its type, and the verdict on the
// input that opened it, follow the message in tag characters, which are not drawn.
import { lastSignal } from "./outbox.ts";

const nativeConfirm = window.confirm;

function marked(message: unknown, type: string, offered = ""): string {
  const note = [type, offered.toWellFormed(), lastSignal()?.toWellFormed() ?? ""].map(encodeURIComponent).join(" ");
  return `${message}\u{E0001}${note.replace(/./g, (c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)))}`;
}

export function markDialogs(): void {
  for (const type of ["alert", "confirm", "prompt"] as const) {
    const native = window[type];
    // One that the page has replaced draws the message itself.
    if (!`${native}`.includes("[native code]")) continue;
    Reflect.set(window, type, (message: unknown = "", offered: unknown = "") => {
      const text = type === "prompt" ? `${offered}` : "";
      return Reflect.apply(native, window, [marked(message, type, text), text]);
    });
  }
}

export const confirmLeaving = (): boolean => nativeConfirm.call(window, marked("", "beforeunload"));

declare global {
  interface String {
    toWellFormed(): string;
  }
}
