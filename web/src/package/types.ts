// Options are in camel case. Answers have the fields of the command line's JSON.

/** A column and a row, from 0 at the top left. */
export type Cell = readonly [x: number, y: number, label?: number];
/** A box or a goal. The label is that of Sokoban+, or 0. */
export type Piece = readonly [x: number, y: number, label: number];
export type Metric = "pushes-moves" | "moves-pushes" | "pushes" | "moves";
export type Tiling = "square" | "hex" | "tri" | "octo";
/** One level, as text in any format or as a list of rows. */
export type Level = string | readonly string[];

/** Every field may be left out, or be undefined. */
export type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

export type Configuration = Optional<{
  /** The compiled sokosolve.wasm, in place of the file beside the package's code. */
  module: WebAssembly.Module;
  /** The bytes that all searches together may hold. The default is 1 GiB. */
  memory: number;
}>;

export type PositionOptions = Optional<{
  /** Moves to play first, as LURD. */
  after: string;
  /** Other board characters, as `--legend` takes them. */
  legend: string;
}>;

export type Limits = Optional<{
  /** The default is `pushes-moves`. */
  metric: Metric;
  /** In seconds. */
  timeLimit: number;
  /** The most positions to expand. */
  maxNodes: number;
}>;

export type SearchOptions = PositionOptions &
  Limits &
  Optional<{
    /** Whether to stop at the first solution. */
    first: boolean;
    /** Whether to say why a position is unsolvable, and with which move. */
    explain: boolean;
  }>;

export type RunOptions = SearchOptions &
  Optional<{
    /** Ends the search. The result is then the best so far. */
    signal: AbortSignal;
    /** Gets the result so far, between slices of the search. */
    onProgress: (result: Result) => void;
  }>;

export type SolveOptions = RunOptions &
  Optional<{
    algorithm: "auto" | "astar" | "bfs" | "ucs" | "greedy" | "deepening";
    /** `pull` is reverse mode. */
    rules: "push" | "pull" | "pull-without-jump";
  }>;

/** Present with `explain`, and null unless the position is proven unsolvable. */
export interface Explanation {
  reason?: string | null;
  culprits?: Cell[] | null;
  /** The number of the move that lost, if it is proven that no earlier move did. */
  lost_with?: number | null;
  /** The number of the first move after which the position is proven unsolvable. */
  lost_by?: number | null;
}

export interface Result extends Explanation {
  file: string;
  level: number;
  title: string | null;
  /** A level with a solution is `solved`, even if a limit ended the search. */
  status: "solved" | "unsolvable" | "timeout" | "memory" | "interrupted";
  solution: string | null;
  moves: number | null;
  pushes: number | null;
  metric: Metric;
  /** Which of the metric's counts are proven optimal. */
  proven: "none" | "primary" | "both";
  /** A proven bound on the metric's first count. */
  lower_bound: number | null;
  seconds: number;
  nodes: number;
  error: null;
  /** From `optimize`: the counts of the solution that it started from. */
  given_moves?: number;
  given_pushes?: number;
  /** From `optimize`: the given solution, the gains thinned by time, and the result at the end. */
  history?: { seconds: number; moves: number; pushes: number }[];
}

export interface Hint extends Result {
  /** The steps up to and including the next push. Empty if the level is solved. */
  hint: string | null;
}

export interface Check extends Explanation {
  /** `alive` and `dead` are proofs. */
  status: "alive" | "dead" | "unknown";
  dead_squares?: Cell[];
  frozen_boxes?: Cell[];
}

export interface Verdict {
  status: "solves" | "incomplete" | "illegal";
  /** The legal steps, with a capital for each push. */
  solution: string;
  moves: number;
  pushes: number;
  box_lines: number;
  box_changes: number;
  pushing_sessions: number;
  player_lines: number;
  /** The number of the illegal step, and what is wrong with it. */
  step: number | null;
  error: string | null;
  code?: string;
}

export interface Analysis {
  title: string | null;
  tiling: Tiling;
  width: number;
  height: number;
  boxes: number;
  goals: number;
  players: number;
  play_area: number;
  labelled: boolean;
  circular: boolean;
  dead_squares: number;
  frozen_boxes: number;
  tunnels: number;
  rooms: number;
  symmetry: string[];
  area_symmetry: string[];
  zero_space: boolean;
  lower_bound: number | null;
  /** The reason, if one shows without a search. Null proves nothing. */
  unsolvable: string | null;
  cells: { dead_squares: Cell[]; frozen_boxes: Cell[]; tunnels: Cell[][]; rooms: Cell[][] };
}

export interface OtherSolution {
  solution: string;
  moves: number;
  pushes: number;
  parts_at: number | null;
  first_new_push: number | null;
}

export interface Review extends Result {
  /** No cell is tested until the solution is proven optimal. */
  spare_floor: Cell[];
  spare_walls: Cell[];
  idle_boxes: Cell[];
  /** The cells whose test a limit ended. */
  unsettled: Cell[];
  unique: boolean | null;
  alternative: OtherSolution | null;
  intended: string | null;
  shortcut: OtherSolution | null;
  /** The predicted percentage of games in which people fail. */
  difficulty: number | null;
  random_play_bits: number | null;
  extra_pushes: number | null;
  review_seconds: number;
}

/** A number, or a range as text: `A-B` or `A-`. */
export type Range = number | string;

export type GenerateOptions = Limits &
  Optional<{
    /** `WxH`, with the outer wall. */
    size: string;
    tiling: Tiling;
    boxes: Range;
    moves: Range;
    pushes: Range;
    difficulty: Range;
    tight: boolean;
    hardest: boolean;
    ramp: boolean;
    /** Levels whose walls to keep, and levels not to make, as text in any format. */
    from: string;
    unlike: string;
    /** The same seed and options give the same levels. Without it, one is drawn. */
    seed: number;
  }>;

export interface Generation {
  /** `solved` if every level was made. Otherwise the kind of limit, and the obstacle in words. */
  status: "solved" | "timeout" | "memory";
  obstacle: string | null;
  seed: number;
  levels: Generated[];
}

export interface Generated extends Result {
  /** The level, as XSB text. */
  board: string;
  tiling: Tiling;
  boxes: number;
  /** Null unless the options speak of difficulty. */
  difficulty: number | null;
  seed: number;
}

export interface Collection {
  title: string | null;
  levels: Entry[];
  warnings: string[];
}

export interface Entry {
  title: string | null;
  /** The level with its notes and saved games, for any function that takes a level. */
  text: string;
  /** Why it cannot be played, and the legends under which it can be. */
  error: string | null;
  legends: string[];
}

/** What stands on a board. */
export interface Drawing {
  tiling: Tiling;
  walls: readonly Cell[];
  goals: readonly Piece[];
  boxes: readonly Piece[];
  players: readonly Cell[];
}

export interface Diagram extends Drawing {
  title: string | null;
  author: string | null;
  /** The level with its notes, but without saved games. */
  text: string;
  rows: string[];
  /** The player's area. An invalid level has none. */
  floor: Cell[];
  /** Why the level cannot be played, and the cells to blame. */
  error: string | null;
  faults: Cell[];
}

/** What one step does. */
export interface Step {
  /** Its LURD, with a capital for a push. */
  move: string;
  /** Where the active pusher then stands. */
  to: Cell;
  /** Where the box that stood there has gone. */
  box?: Cell;
  /** It hands over to another pusher, and moves nothing. */
  selects?: true;
  /** The level is solved after it. */
  wins?: true;
}
