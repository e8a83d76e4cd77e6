// Drawing a level, what the engine says of the drawing, and new levels from the generator.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type {
  Cell,
  Diagram,
  Drawing,
  GenerateOptions,
  Piece,
  Result,
  Review,
} from "../package/types.js";
import { diagram, isPlayable, setSteps } from "./game.js";
import { cellsIn, frameOf, isSame, type Frame } from "./geometry.js";
import { attempt, enqueue, sentence, tell } from "./notices.js";
import { openLevel, trouble } from "./opening.js";
import { referee, Thread } from "./threads.js";
import { newWork, save, settings, work } from "./work.js";

export type Tool = "wall" | "box" | "goal" | "player" | "erase";

/** Seconds for the search that settles whether a drawing is solvable, and for its review. */
const [SOLVING, REVIEWING, GENERATING] = [20, 20, 30];

const [reviewer, generator] = [new Thread(), new Thread()];

export const tool = signal<Tool>("wall");
export const overlays = signal({ dead: true, spare: false });
export const isGenerating = signal(false);
/** What is known of the drawing so far. */
export const findings = signal<{ dead?: Cell[]; result?: Result; review?: Review; isDone?: true }>(
  {},
);

/** The cells that could change. They are unknown until the level's optimum is proven. */
export const spareCells = computed(() => {
  const { review } = findings.value;
  return review?.proven === "both"
    ? [...review.spare_floor, ...review.spare_walls, ...review.idle_boxes]
    : undefined;
});

/** The drawing. Its cells keep their places while the level's top left, `origin`, moves about. */
export const canvas = signal<Drawing>(diagram.value);
export const origin = signal<Cell>([0, 0]);
export const history = signal<readonly Drawing[]>([]);
export const frame = signal<Frame>(frameOf([]));

const cellsOf = (it: Drawing) => [...it.walls, ...it.boxes, ...it.goals, ...it.players];
const hexagon = signal<Cell>([0, 0]);
export const grid = computed(() => cellsIn(frame.value, diagram.value.tiling, hexagon.value));

/** Leaves a ring of empty cells around the drawing, to grow into. */
function widen(to?: Frame) {
  const { left, top, right, bottom } = frameOf(cellsOf(canvas.value));
  const margin = canvas.value.tiling === "hex" ? 2 : 1;
  const corners: Cell[] = [
    [left - margin, top - 1],
    [right + margin, bottom + 1],
  ];
  frame.value = frameOf([
    ...corners,
    to ? [to.left, to.top] : [0, 0],
    to ? [to.right, to.bottom] : [7, 6],
  ]);
}

/** The diagram that the canvas last became. Any other is a new level, and resets the canvas. */
let drawn: Diagram | undefined;
effect(() => {
  const level = diagram.value;
  if (level === drawn) return;
  untracked(() => {
    [canvas.value, origin.value, history.value] = [level, [0, 0], []];
    hexagon.value = cellsOf(level)[0] ?? [0, 0];
    widen();
  });
});

/** Hands the canvas to the engine. The level that it was copied from stays as it was. */
export function commit(title?: string) {
  widen(frame.value);
  const drawing = canvas.value;
  enqueue(async () => {
    const { id, source, diagram: before } = work.value;
    const isCopy = source !== "drawing";
    const name = title ?? (isCopy && before.title ? `${before.title} (edited)` : before.title);
    const { origin: corner, ...made } = await referee.call("draw", [
      drawing,
      { title: name ?? undefined },
    ]);
    if (isCopy) save();
    batch(() => {
      origin.value = corner;
      trouble.value = null;
      setSteps([], { ...newWork((drawn = made), "drawing"), ...(!isCopy && { id }) });
    });
  });
}

const LISTS = { wall: "walls", box: "boxes", goal: "goals", player: "players" } as const;

/** Begins a stroke, which adds the tool's piece, or removes it if the first cell has one. */
export function stroke(first: Cell, using = tool.value) {
  history.value = [...history.value, canvas.value];
  const removes = using === "erase" || canvas.value[LISTS[using]].some((it) => isSame(it, first));
  const paint = (cell: Cell) => {
    const old = canvas.value;
    if (!removes && old[LISTS[using]].some((it) => isSame(it, cell))) return;
    const [x, y] = cell;
    const list = <T extends Cell>(name: Tool, cells: readonly T[], added: T, clashes: boolean) => {
      const isCleared = using === "erase" || using === name || (clashes && !removes);
      const kept = isCleared ? cells.filter((it) => !isSame(it, cell)) : cells;
      return using === name && !removes ? [...kept, added] : kept;
    };
    // A lone player is moved, not copied.
    const players = using === "player" && !removes && old.players.length === 1 ? [] : old.players;
    canvas.value = {
      tiling: old.tiling,
      walls: list<Cell>("wall", old.walls, [x, y], true),
      goals: list<Piece>("goal", old.goals, [x, y, 0], using === "wall"),
      boxes: list<Piece>("box", old.boxes, [x, y, 0], using !== "goal"),
      players: list<Cell>("player", players, [x, y], using !== "goal"),
    };
  };
  paint(first);
  return paint;
}

export function undoStroke() {
  const last = history.value.at(-1);
  if (!last) return;
  [canvas.value, history.value] = [last, history.value.slice(0, -1)];
  commit();
}

/** Starts a new drawing: walls around bare floor. */
export function emptyRoom() {
  const room = { left: 0, top: 0, right: 7, bottom: 6 };
  const walls = cellsIn(room, "square").filter(
    ([x, y]) => x % room.right === 0 || y % room.bottom === 0,
  );
  enqueue(async () => {
    const made = await referee.call("draw", [
      { tiling: "square", walls, goals: [], boxes: [], players: [] },
    ]);
    save();
    setSteps([], newWork(made, "drawing"));
  });
}

const examined = computed(() =>
  settings.value.mode === "draw" && isPlayable(diagram.value) ? diagram.value.text : "",
);

effect(() => {
  const text = examined.value;
  findings.value = {};
  if (!text) return undefined;
  const add = (found: typeof findings.value) => (findings.value = { ...findings.value, ...found });
  const timer = setTimeout(() => {
    void attempt(async () => {
      add({ dead: (await reviewer.call("analyze", [text])).cells.dead_squares });
      const result = await reviewer.call("solve", [
        text,
        { first: true, explain: true, timeLimit: SOLVING },
      ]);
      add({ result });
      if (result.status === "solved")
        add({ review: await reviewer.call("review", [text, { timeLimit: REVIEWING }]) });
      add({ isDone: true });
    });
  }, 150);
  return () => {
    clearTimeout(timer);
    reviewer.stop();
  };
});

export function generate(options: GenerateOptions) {
  isGenerating.value = true;
  void attempt(async () => {
    try {
      const { levels, obstacle } = await generator.call("generate", [
        1,
        { ...options, timeLimit: GENERATING },
      ]);
      const [made] = levels;
      // On a phone, the generator's button is far below the board.
      if (made) scrollTo(0, 0);
      if (made) enqueue(() => openLevel(made.board, "drawing", { title: "Generated level" }));
      else tell(`No such level was found. ${sentence(obstacle ?? "time ran out")}`, true);
    } finally {
      isGenerating.value = false;
    }
  });
}

export function stopGenerating() {
  generator.end();
}
