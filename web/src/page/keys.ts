// What each key does, and the table that says so.

import { undoStroke } from "./design.js";
import {
  afterLastPush,
  afterNextPush,
  chosen,
  jump,
  nextPusher,
  stepTowards,
  togglePlaying,
} from "./game.js";
import type { Point } from "./geometry.js";
import { enqueue } from "./notices.js";
import { dialog, pick } from "./opening.js";
import { askHint, solve, stopHinting, stopSolving } from "./solving.js";
import { adjust, settings } from "./work.js";

/** The arrows, and the corners of a keypad for the grids that have diagonals. */
const WAYS: Partial<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  7: [-1, -1],
  9: [1, -1],
  1: [-1, 1],
  3: [1, 1],
};

export const wayOf = (key: string) => WAYS[key];

function undo() {
  if (settings.value.mode === "draw") undoStroke();
  else jump((from) => from - 1);
}

function stop() {
  stopSolving();
  stopHinting();
  chosen.value = null;
}

const inMode = (mode: "solve" | "play", action: () => void) => () => {
  adjust({ mode });
  action();
};

/** Each row has the keys, what they do, and whether they also do so while drawing. */
export const KEYS: [keys: string[], meaning: string, action: () => void, whileDrawing?: true][] = [
  [["u", "z", "Backspace"], "Undo", undo, true],
  [["y"], "Redo, or one move on", () => jump((from) => from + 1)],
  [["["], "One push back", () => jump(afterLastPush)],
  [["]"], "One push on", () => jump(afterNextPush)],
  [["Home"], "To the start", () => jump(() => 0)],
  [["End"], "To the end", () => jump(() => Infinity)],
  [["Space"], "Play or pause", () => enqueue(togglePlaying)],
  [["s"], "Solve", inMode("solve", solve), true],
  [["h"], "Hint", inMode("play", askHint)],
  [["Escape"], "Stop", stop],
  [["c"], "Change pusher, if there are several", nextPusher],
  [["n"], "Next level", () => pick((index) => index + 1), true],
  [["p"], "Previous level", () => pick((index) => index - 1), true],
  [["?"], "Help", () => (dialog.value = "help"), true],
];

export function onKeyDown(event: KeyboardEvent) {
  const key =
    event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isIn = (selector: string) =>
    event.target instanceof Element && event.target.matches(selector);
  const isCommand = (event.metaKey || event.ctrlKey !== event.altKey) && key !== "z" && key !== "y";
  const isTaken =
    isIn("input:not([type=range], [type=checkbox]), textarea, select") ||
    (isIn("[type=range]") && /^(Arrow|Home|End)/.test(key)) ||
    (isIn("button, summary, [type=checkbox]") && key === "Space");
  if (event.defaultPrevented || dialog.value || isCommand || isTaken) return;

  const [way, isDrawing] = [wayOf(key), settings.value.mode === "draw"];
  const [, , action, whileDrawing] = KEYS.find(([keys]) => keys.includes(key)) ?? [];
  if (way && !isDrawing) stepTowards(way);
  else if (action && (whileDrawing ?? !isDrawing)) action();
  else return;
  event.preventDefault();
}
