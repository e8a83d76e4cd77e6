/**
 * A fast Sokoban solver that proves what it claims. Every function rejects with a
 * {@link SokosolveError} if its input is faulty.
 *
 * @module
 */

import { load } from "./module.js";
import type * as T from "./types.js";

export { SokosolveError } from "./error.js";
export { configure } from "./module.js";
export type * from "./types.js";

/** How long a search keeps its thread at a time, in milliseconds. */
const SLICE = 50;
let lastRun = 0;

/** Options under the names that `sokosolve query` has for them. */
function request(ask: string, { timeLimit, maxNodes, ...rest }: T.Limits, fields: object) {
  return {
    time: timeLimit === Infinity ? undefined : timeLimit,
    max_nodes: maxNodes,
    ...rest,
    ...fields,
    ask,
  };
}

/** An answer without the `id` that `query` repeats. */
function withoutId(answer: unknown) {
  delete (answer as { id?: null }).id;
  return answer;
}

async function ask<Answer>(name: string, options: object, fields: object) {
  return withoutId((await load())({ ask: request(name, options, fields) })) as Answer;
}

async function search(name: string, options: T.SolveOptions, fields: object) {
  const { signal, onProgress, algorithm, rules, ...rest } = options;
  const [engine, run] = [await load(), ++lastRun];
  const report = () => withoutId(engine({ report: { run } })) as T.Result;
  engine({ start: { run, algorithm, rules, request: request(name, rest, fields) } });
  try {
    // Slices start short, so that a first solution is reported at once.
    for (
      let milliseconds = 10;
      !signal?.aborted;
      milliseconds = Math.min(2 * milliseconds, SLICE)
    ) {
      if (engine({ advance: { run, milliseconds } })) break;
      onProgress?.(report());
      await new Promise((resolve) => setTimeout(resolve));
    }
    return report();
  } finally {
    engine({ release: { run } });
  }
}

/** Finds a solution, shortens it, and proves it optimal where it can. */
export function solve(level: T.Level, options: T.SolveOptions = {}): Promise<T.Result> {
  return search("solve", options, { level });
}

/** Shortens a solution, and tries to prove the result optimal. */
export function optimize(
  level: T.Level,
  solution: string,
  options: T.RunOptions = {},
): Promise<T.Result> {
  return search("optimize", options, { level, solution });
}

/** The next push, or else why the game is lost and with which move. */
export function hint(level: T.Level, options: T.SearchOptions = {}): Promise<T.Hint> {
  return ask("hint", options, { level });
}

/** Whether a position can still be solved. With `quick`, no search is made. */
export function check(
  level: T.Level,
  options: T.SearchOptions & { quick?: boolean } = {},
): Promise<T.Check> {
  return ask("check", options, { level });
}

/** Replays moves, and says whether they solve the level. */
export function verify(
  level: T.Level,
  solution: string,
  options: T.PositionOptions = {},
): Promise<T.Verdict> {
  return ask("verify", options, { level, solution });
}

/** Describes a level without solving it. */
export function analyze(level: T.Level, options: T.PositionOptions = {}): Promise<T.Analysis> {
  return ask("analyze", options, { level, cells: true });
}

/** Finds spare cells, other solutions, a shortcut past the intended `solution`, and the difficulty. */
export function review(
  level: T.Level,
  options: T.PositionOptions & T.Limits & { solution?: string } = {},
): Promise<T.Review> {
  return ask("review", options, { level });
}

/** The best way to a cell for one box, or else for the player. If there is none, it is `unsolvable`. */
export function route(
  level: T.Level,
  options: T.PositionOptions & T.Optional<{ box: T.Cell; metric: T.Metric }> & { to: T.Cell },
): Promise<T.Result> {
  return ask("route", options, { level });
}

/** Every cell that one box, or else the player, can be brought to. */
export async function reachable(
  level: T.Level,
  options: T.PositionOptions & T.Optional<{ box: T.Cell }> = {},
): Promise<T.Cell[]> {
  return (await ask<{ reachable: T.Cell[] }>("route", options, { level })).reachable;
}

/** A picture of a position, as SVG. */
export async function render(
  level: T.Level,
  options: T.PositionOptions & T.Optional<{ title: string; cellSize: number }> = {},
): Promise<string> {
  const { cellSize, ...rest } = options;
  return (await ask<{ svg: string }>("render", rest, { level, cell_size: cellSize })).svg;
}

/** Makes new levels, each with its optimal solution. */
export function generate(count = 1, options: T.GenerateOptions = {}): Promise<T.Generation> {
  // The engine has no source of randomness.
  const seed = options.seed ?? Math.floor(Math.random() * 2 ** 32);
  return ask("generate", options, { count, seed });
}

/** Reads the levels of a text or of a file's bytes. The file's `name` may tell the grid. */
export async function read(
  data: string | Uint8Array,
  options: T.Optional<{ name: string; legend: string }> = {},
): Promise<T.Collection> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  return (await load())({ list: options }, bytes) as T.Collection;
}

/** A level as cells, even an invalid one. `moves` is its unfinished game, or its best stored solution. */
export async function diagram(
  level: string,
  options: T.Optional<{ title: string }> = {},
): Promise<T.Diagram & { moves?: string }> {
  return (await load())({ diagram: { ...options, level } }) as T.Diagram;
}

/** Makes a level of cells that may lie anywhere. `origin` is the one that became its top left. */
export async function draw(
  { tiling, walls, goals, boxes, players }: T.Drawing,
  options: T.Optional<{ title: string }> = {},
): Promise<T.Diagram & { origin: T.Cell }> {
  const drawing = { tiling, walls, goals, boxes, players };
  return (await load())({ draw: { ...options, drawing } }) as T.Diagram & { origin: T.Cell };
}

/**
 * Plays `moves`, and says what each step does, up to the first that is illegal. Before them, the
 * moves of `after` are played, and the pusher at `select` takes over.
 */
export async function play(
  level: string,
  options: T.Optional<{ after: string; select: T.Cell; moves: string }>,
): Promise<{ steps: T.Step[]; error: string | null }> {
  return (await load())({ play: { ...options, level } }) as {
    steps: T.Step[];
    error: string | null;
  };
}

/** The text of a `.sok` file of a level, with `moves` as its solution or its unfinished game. */
export async function write(
  level: string,
  options: T.Optional<{ moves: string }> = {},
): Promise<string> {
  return (await load())({ write: { ...options, level } }) as string;
}
