// A script that is loaded on demand is a bundle of its own. It may import the modules that keep
// no state, and gets the engine's own copies of the rest from here.
import { selectCSS, selectDeep } from "./targets/css.ts";
import { brief, isStable } from "./snapshot/describe.ts";
import { outOfFrame } from "./input/frames.ts";
import { isSecretAttribute, startTag } from "./read/html.ts";
import { loneIcon } from "./snapshot/looks.ts";
import { endPass } from "./dom/memo.ts";
import { nameOf } from "./aria/names.ts";
import { checkDepth, Problem } from "./problem.ts";
import { all, only } from "./targets/query.ts";
import { excerpt, subject, undrawnRows } from "./read/reads.ts";
import { elementOf, idOf } from "./targets/registry.ts";
import { isControl, roleOf } from "./aria/roles.ts";
import { isSecret, masked } from "./secrets/secrets.ts";
import { checkedState, isDisabled } from "./aria/states.ts";
import { clean, renderedText } from "./dom/text.ts";
import { isGhost, isRendered, isVisible, modal } from "./dom/visibility.ts";

export const kit = {
  all, brief, checkDepth, checkedState, clean, elementOf, endPass, excerpt, idOf, isControl, isDisabled, isGhost, isRendered, isSecret,
  isSecretAttribute, isStable, isVisible, loneIcon, masked, modal, nameOf, only, outOfFrame, Problem, renderedText, roleOf, selectCSS, selectDeep,
  startTag, subject, undrawnRows,
};

export type Kit = typeof kit;
export type Extension = (engine: Kit) => Record<string, (args: never) => unknown>;
