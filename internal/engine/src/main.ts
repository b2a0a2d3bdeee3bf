// The engine's one entry: a method name and its arguments in, one JSON string out.
import { awaitAnimations, copyFrom, finish, noteAnimations, pasteInto, state } from "./input/result.ts";
import { aim, arrived, unselected } from "./input/aim.ts";
import { inspect } from "./read/assertions.ts";
import { adoptRoots, collectRoots, hostsToAsk, requireRootsOfMarkup, setBrowserTellsRoots } from "./dom/closed.ts";
import { selectDeep } from "./targets/css.ts";
import { nextFrame, nextTask } from "./dom/dom.ts";
import { catchUp, dragOutcome, dropPoint, endMovement, swipeWay, watchDrag, watchMovement } from "./input/drag.ts";
import { fileInput, focus, focusNow, prepareFill, requireReachable } from "./input/fields.ts";
import { intoFrame, outOfFrame, relay } from "./input/frames.ts";
import { disarm, tapEnd, verdict } from "./input/guard.ts";
import { locators } from "./targets/locators.ts";
import { kit } from "./kit.ts";
import { legibleSecrets, ownersOfTexts, shownTexts } from "./secrets/legible.ts";
import { insertText } from "./input/insert.ts";
import { endPass } from "./dom/memo.ts";
import { scrollEnd } from "./dom/motion.ts";
import { bringIntoView, findPane, firstVisible, panePlace, scrollScreen } from "./input/panes.ts";
import { Problem } from "./problem.ts";
import { attribute, corners, count, countUnblocked, facts, find, frames, html, metrics, pin, showsText, style, text } from "./read/reads.ts";
import { elementOf, markListening, recall, watchTyping } from "./targets/registry.ts";
import { reportSupplied, shownFields } from "./secrets/reports.ts";
import { setKnownRoles } from "./aria/roles.ts";
import { snapshot } from "./snapshot/snapshot.ts";
import { stopWarmingUp, warmUp } from "./snapshot/warmup.ts";
import * as widgets from "./widgets/methods.ts";
import { durableBefore, subjectOf, wasSecret } from "./targets/usage.ts";
import { actsOnAnswers, comesToRest, isBlank } from "./dom/rest.ts";

const methods: Record<string, (args: never) => unknown> = {
  actsOnAnswers,
  aim,
  alive: ({ ids }: { ids: number[] }): number[] => ids.filter(recall),
  arrived,
  attribute,
  awaitAnimations,
  bringIntoView,
  copyFrom,
  comesToRest,
  isBlank,
  corners,
  count,
  countUnblocked,
  disarm,
  catchUp,
  dragOutcome,
  dropPoint,
  endMovement,
  facts,
  fileInput,
  find,
  findPane,
  finish,
  firstVisible,
  focus,
  focusNow,
  frames,
  html,
  insertText,
  inspect,
  intoFrame,
  locators,
  legibleSecrets,
  metrics,
  nextFrame: (): Promise<void> => nextFrame().then(nextTask),
  noteAnimations,
  outOfFrame,
  panePlace,
  ownersOfTexts,
  pasteInto,
  pin,
  prepareFill,
  reachable: ({ id }: { id: number }): void => requireReachable(elementOf(id)),
  relay,
  scrollEnd,
  scrollScreen,
  shownTexts,
  showsText,
  snapshot,
  state,
  style,
  swipeWay,
  tapEnd,
  text,
  unselected,
  verdict,
  warmUp,
  watchDrag,
  watchMovement,
  ...widgets,
};

/** The methods whose answers hold what the page shows. */
const showsPage = new Set(["snapshot", "text", "html", "markdown", "find", "attribute", "locators", "legibleSecrets", "extractBegin"]);

export interface Config {
  /** Names this document. Element numbers mean something only together with it. */
  doc: string;
  roles: string[];
  tellsRoots: boolean;
}

export function install({ doc, roles, tellsRoots }: Config): void {
  setBrowserTellsRoots(tellsRoots);
  setKnownRoles(roles);
  watchTyping();
  globalThis.__drover = {
    element: elementOf,
    listens: markListening,
    hostsToAsk,
    adoptRoots,
    extend: (extension) => Object.assign(methods, extension(kit)),
    call(method, args) {
      if (globalThis.__droverHost) __droverHost!.calledAt = performance.now();
      stopWarmingUp();
      let durable: ReturnType<typeof durableBefore>;
      const answer = (value: unknown): string => {
        const secret = args.noting && wasSecret(method, value);
        const subject = args.noting ? subjectOf(method, args, durable) : undefined;
        endPass();
        return JSON.stringify({ doc, value, durable, secret, subject });
      };
      const refuse = (error: unknown): string => {
        endPass();
        if (error instanceof Problem) return JSON.stringify({ doc, problem: error.details, durable });
        throw error;
      };
      try {
        if (args.doc && args.doc !== doc) throw new Problem({ kind: "stale", reason: "document-changed" });
        collectRoots();
        if ("steps" in args && args.id === undefined) requireRootsOfMarkup(args.rootsAsked ?? false);
        if (args.noting) durable = durableBefore(args);
        if (!methods[method]) throw new Problem({ kind: "unloaded" });
        if (showsPage.has(method)) reportSupplied(selectDeep(document, shownFields));
        const value = methods[method](args as never);
        endPass();
        return value instanceof Promise ? value.then(answer, refuse) : answer(value);
      } catch (error) {
        return refuse(error);
      }
    },
  };
}
