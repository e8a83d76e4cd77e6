import type { Cell } from "./types.js";

/** Why a function failed. The message is for people, and its wording may change. */
export class SokosolveError extends Error {
  override readonly name = "SokosolveError";

  constructor(
    message: string,
    /** A `code` of `sokosolve query`; or `crashed`, if the engine trapped and was replaced. */
    readonly code: string,
    /** The legends under which the input can be read, the likelier first. */
    readonly legends: string[] = [],
    /** The cell at fault, if a board has one. */
    readonly position?: Cell,
  ) {
    super(message);
  }

  /** Anything that was thrown, as such an error. */
  static from(cause: unknown) {
    if (cause instanceof SokosolveError) return cause;
    return new SokosolveError(cause instanceof Error ? cause.message : String(cause), "crashed");
  }
}
