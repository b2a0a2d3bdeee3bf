// What a picture of the page must not show.
import { isFrame, textContent } from "./dom.ts";
import { selectDeep } from "./query.ts";
import { idOf } from "./registry.ts";
import { isSecret } from "./secrets.ts";
import { isVisible } from "./visibility.ts";

/** The secret fields whose value can be read off the screen, and the frames that may hold more. */
export function legibleSecrets(): { fields: number[]; frames: number[] } {
  const fields: number[] = [];
  const frames: number[] = [];
  for (const el of selectDeep(document, "input, textarea, select, [contenteditable], iframe, frame")) {
    if (isFrame(el)) {
      if (isVisible(el)) frames.push(idOf(el));
    } else if (isSecret(el) && showsValue(el) && isVisible(el)) {
      fields.push(idOf(el));
    }
  }
  return { fields, frames };
}

function showsValue(el: Element): boolean {
  if (el instanceof HTMLInputElement) return el.value !== "" && el.type !== "password" && el.type !== "file";
  return (el instanceof HTMLTextAreaElement ? el.value : textContent(el)) !== "";
}
