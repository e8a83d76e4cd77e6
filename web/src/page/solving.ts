// The searches of a player: for a solution, for a hint, and for the move that lost.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Check, Result, Step } from "../package/types.js";
import {
  at,
  costOf,
  diagram,
  endsInWin,
  isPlayable,
  isPlaying,
  movesOf,
  played,
  setSteps,
  steps,
} from "./game.js";
import { attempt, enqueue, tell } from "./notices.js";
import { referee, Thread } from "./threads.js";
import { settings, update, work, type Work } from "./work.js";

/** Seconds for a search that was asked to go on, for a best hint, and for judging a position. */
const [LONG_SEARCH, BEST_HINT, JUDGING] = [3600, 0.5, 5];

const [solver, adviser, judge] = [new Thread(), new Thread(), new Thread()];

export const isSolving = signal(false);
export const isHinting = signal(false);
export const hint = signal<{ steps: Step[]; isBest: boolean } | null>(null);
/** What is known of the position on the board. */
export const verdict = signal<Check | null>(null);

/** How many steps a new search starts after: the user's own, unless those solve the level. */
export const searchStart = computed(() => {
  const start = Math.min(at.value, work.value.own);
  return steps.value[start - 1]?.wins ? 0 : start;
});

/** The best solution, from the start of the level. */
export const solution = computed(() => {
  const { answer } = work.value;
  return answer?.result.solution == null ? null : answer.after + answer.result.solution;
});

/** Puts the best solution under the playback controls, at the point where its search began. */
export async function follow() {
  const [{ answer }, moves] = [work.value, solution.value];
  if (!answer || moves === null) return;
  const all = await referee.call("play", [diagram.value.text, { moves }]);
  let length = 0;
  const own = all.steps.filter(
    (step) => (length += step.move.length) <= answer.after.length,
  ).length;
  isPlaying.value = false;
  setSteps(all.steps, { at: own, own });
}

function record(found: NonNullable<Work["answer"]>, isFirst: boolean) {
  const { after, result } = found;
  const { id, answer } = work.value;
  const isNew = isFirst || result.solution !== answer?.result.solution;
  update({ answer: found });
  // A user who has moved on is not pulled back.
  if (isNew)
    enqueue(() => work.value.id === id && played.value === after && !isPlaying.value && follow());
}

let lastSearch = 0;

/** Starts a search. With `longer`, it goes on from the last answer, with far more time. */
export function solve(longer = false) {
  enqueue(() => {
    const { text } = diagram.value;
    if (!isPlayable(diagram.value)) return;
    const last = longer ? work.value.answer : null;
    const own = steps.value.slice(0, searchStart.value);
    const { after, moves } = last ?? { after: movesOf(own), moves: costOf(own).moves };
    const options = {
      after: after || undefined,
      metric: last?.result.metric ?? settings.value.metric,
      explain: true,
    };
    // A solution that is known already is improved, so that a worse one never takes its place.
    const { answer } = work.value;
    const onTape = endsInWin.value && !last ? movesOf(steps.value.slice(own.length)) : null;
    const given = (answer?.after === after ? answer.result.solution : null) ?? onTape;
    if (!last) update({ answer: null, at: searchStart.value });
    isPlaying.value = false;

    const search = ++lastSearch;
    let isFirst = !last;
    const onProgress = (result: Result) => {
      // What the last search proved still holds.
      const lower_bound = Math.max(result.lower_bound ?? 0, last?.result.lower_bound ?? 0) || null;
      record({ after, moves, result: { ...result, lower_bound } }, isFirst);
      isFirst = false;
    };
    solver.end();
    isSolving.value = true;
    void attempt(async () => {
      try {
        onProgress(
          await (given
            ? solver.call(
                "optimize",
                [text, given, { ...options, timeLimit: last ? LONG_SEARCH : undefined }],
                onProgress,
              )
            : solver.call("solve", [text, options], onProgress)),
        );
      } finally {
        if (search === lastSearch) stopSolving();
      }
    });
  });
}

export function stopSolving() {
  solver.end();
  isSolving.value = false;
}

export function stopHinting() {
  adviser.stop();
  isHinting.value = false;
}

export function askHint() {
  enqueue(() => {
    if (!isPlayable(diagram.value) || isHinting.value) return;
    const [{ text }, after] = [diagram.value, played.value];
    const options = { after, metric: settings.value.metric };
    isPlaying.value = false;
    isHinting.value = true;
    void attempt(async () => {
      try {
        let found = await adviser.call("hint", [text, { ...options, timeLimit: BEST_HINT }]);
        if (found.status === "timeout")
          found = await adviser.call("hint", [text, { ...options, first: true }]);
        if (found.status === "unsolvable") verdict.value = { ...found, status: "dead" };
        else if (found.hint === null)
          tell("The search ran out of memory before it found a hint.", true);
        else if (found.hint === "") tell("Every box is on a goal already.");
        else {
          const made = await referee.call("play", [text, { after, moves: found.hint }]);
          if (after === played.value)
            hint.value = { steps: made.steps, isBest: found.proven !== "none" };
        }
      } finally {
        isHinting.value = false;
      }
    });
  });
}

// A search is about one level, and a hint about one position.
effect(() => {
  if (diagram.value.text) untracked(stopSolving);
});

let hinted = "";
effect(() => {
  const [now, level] = [played.value, diagram.value];
  untracked(() => {
    // While the user walks as the hint says, the rest of the hint stays.
    const [next, ...rest] = hint.value?.steps ?? [];
    const isFollowed = next && rest.length > 0 && level.text + now === hinted + next.move;
    hint.value = hint.value && isFollowed ? { ...hint.value, steps: rest } : null;
    hinted = level.text + now;
    stopHinting();
  });
});

/** The moves up to the last push, if the game might be lost. Only a push can lose. */
const doubtful = computed(() => {
  if (endsInWin.value || settings.value.mode === "draw") return "";
  const lastPush = steps.value.findLastIndex((step, place) => place < at.value && step.box);
  return movesOf(steps.value.slice(0, lastPush + 1));
});

effect(() => {
  const [after, { text }] = [doubtful.value, diagram.value];
  verdict.value = null;
  if (!after) return undefined;
  const timer = setTimeout(() => {
    void attempt(async () => {
      verdict.value = await judge.call("check", [
        text,
        { after, explain: true, timeLimit: JUDGING },
      ]);
    });
  }, 100);
  return () => {
    clearTimeout(timer);
    judge.stop();
  };
});
