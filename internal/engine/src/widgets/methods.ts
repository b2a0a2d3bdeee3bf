// The engine methods that internal/widget calls.
export { calendar } from "./calendar.ts";
export { cell } from "./cell.ts";
export { choose } from "./choose.ts";
export { held } from "./held.ts";
export { listOption, listSurvey } from "./list.ts";
export { parts, slider } from "./parts.ts";
export { pasteLines } from "./paste.ts";
export { selectPassage } from "./selection.ts";
export { popup } from "./popup.ts";
export { clickBeside, fieldKind, leave, refocus, takeKeys, textHolder } from "./steps.ts";
