// Playing and following moves. The engine judges each step, and the page only shows its effect.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Cell, Diagram, Piece, Step } from "../package/types.js";
import { isSame, keyOf, letterTowards, type Point } from "./geometry.js";
import { enqueue, tell } from "./notices.js";
import { referee } from "./threads.js";
import { settings, update, work, type Work } from "./work.js";

/** The steps of the work's moves. */
export const steps = signal<readonly Step[]>([]);
export const isPlaying = signal(false);
/** The box that was tapped, and the cells to which it can be brought. */
export const chosen = signal<{ box: Cell; reach: Cell[] } | null>(null);

export const diagram = computed(() => work.value.diagram);
export const at = computed(() => Math.min(work.value.at, steps.value.length));
export const isWon = computed(() => steps.value[at.value - 1]?.wins === true);
/** Whether the level is solved after the last of the steps. */
export const endsInWin = computed(() => steps.value.at(-1)?.wins === true);

export const movesOf = (some: readonly Step[]) => some.map((step) => step.move).join("");
export const played = computed(() => movesOf(steps.value.slice(0, at.value)));
/** The moves that a link or a file is to hold: a whole solution, or else the game so far. */
export const shared = computed(() => (endsInWin.value ? work.value.moves : played.value));

export const costOf = (some: readonly Step[]) => ({
  moves: some.filter((step) => !step.selects).length,
  pushes: some.filter((step) => step.box).length,
});

export const position = computed(() => {
  const start = diagram.value;
  const [boxes, players] = [[...start.boxes], [...start.players]];
  const ids = new Map(boxes.map((box, id) => [keyOf(box), id]));
  let active = 0;
  for (const { to, box, selects } of steps.value.slice(0, at.value)) {
    if (selects) active = players.findIndex((cell) => isSame(cell, to));
    players[active] = to;
    const id = ids.get(keyOf(to));
    if (box && id !== undefined) {
      boxes[id] = [box[0], box[1], boxes[id]?.[2] ?? 0] satisfies Piece;
      ids.set(keyOf(box), id);
    }
  }
  return { ...start, boxes, players, active };
});

export const isPlayable = ({ text, error }: Diagram) => text !== "" && error === null;

/** Replaces the steps, and changes the work along with them. */
export function setSteps(all: readonly Step[], change: Partial<Work>) {
  batch(() => {
    steps.value = all;
    chosen.value = null;
    update({ ...change, moves: movesOf(all) });
  });
}

export function seek(place: number) {
  batch(() => {
    chosen.value = null;
    update({ at: Math.max(0, Math.min(place, steps.value.length)) });
  });
}

/** Pauses, and goes to the place that a function finds from the present one. */
export function jump(place: (from: number) => number) {
  isPlaying.value = false;
  enqueue(() => {
    seek(place(at.value));
  });
}

export const afterNextPush = (from: number) =>
  steps.value.findIndex((step, place) => place >= from && step.box) + 1 || Infinity;
export const afterLastPush = (from: number) =>
  steps.value.findLastIndex((step, place) => place < from - 1 && step.box) + 1;

export function togglePlaying() {
  if (!isPlaying.value && at.value === steps.value.length) seek(0);
  isPlaying.value = !isPlaying.value && steps.value.length > 0;
}

effect(() => {
  if (!isPlaying.value) return undefined;
  const timer = setInterval(() => {
    seek(at.value + 1);
    if (at.value === steps.value.length) isPlaying.value = false;
  }, 1000 / settings.value.speed);
  return () => {
    clearInterval(timer);
  };
});

/** Plays the user's own moves, or hands over to a pusher. What is illegal changes nothing. */
async function advance(action: { moves?: string; select?: Cell }) {
  isPlaying.value = false;
  if (!isPlayable(diagram.value)) return;
  const [from, after] = [at.value, played.value];
  const made = await referee.call("play", [diagram.value.text, { after, ...action }]);
  if (made.error !== null) return;
  const end = from + made.steps.length;
  if (movesOf(steps.value.slice(from, end)) === movesOf(made.steps)) seek(end);
  else setSteps([...steps.value.slice(0, from), ...made.steps], { at: end, own: end });
}

export function play(moves: string) {
  enqueue(() => advance({ moves }));
}

export function stepTowards(way: Point) {
  enqueue(() => advance({ moves: letterTowards(diagram.value.tiling, way) }));
}

export function nextPusher() {
  enqueue(() => {
    const { players, active } = position.value;
    const select = players[(active + 1) % players.length];
    return players.length > 1 && select && advance({ select });
  });
}

/** Walks to a cell; or picks a box, and then its destination; or hands over to another pusher. */
export function tap(cell: Cell) {
  isPlaying.value = false;
  enqueue(async () => {
    const { boxes, players, active, floor, text } = position.value;
    const isHere = (it: Cell) => isSame(it, cell);
    const [after, picked] = [played.value, chosen.value];
    chosen.value = null;
    if (!isPlayable(diagram.value) || !floor.some(isHere) || (picked && isHere(picked.box))) return;
    const to: Cell = [cell[0], cell[1]];
    if (boxes.some(isHere)) {
      const reach = await referee.call("reachable", [text, { after, box: to }]);
      if (reach.length > 1) chosen.value = { box: to, reach: reach.filter((it) => !isHere(it)) };
      else tell("That box cannot be pushed now.");
    } else if (players.some((it, id) => id !== active && isHere(it))) {
      await advance({ select: to });
    } else {
      const { solution } = await referee.call("route", [text, { after, to, box: picked?.box }]);
      if (solution) await advance({ moves: solution });
      else if (solution === null)
        tell(picked ? "The box cannot get there." : "There is no way there.");
    }
  });
}
