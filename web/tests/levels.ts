import { readFileSync } from "node:fs";

export const HALL = "#######\n#@ $ .#\n#######";
export const ROOM = "#######\n#     #\n#@$  .#\n#     #\n#######";
export const HEXAGONS = "  # # # #\n # @     #\n#   $     #\n #     . #\n  # # # #";
export const TWO_PUSHERS = "#########\n#@$.#.$@#\n#########";

export const STARTER = readFileSync("../levels/starter.xsb", "utf8");

/** Three copies of a starter level, joined by doors: quick to solve, and too large to prove. */
export const LARGE = (STARTER.split("Harbour\n\n")[1] ?? "")
  .trimEnd()
  .split("\n")
  .map((row, y) => (y === 9 ? `#${` ${row.slice(1, -1)} `.repeat(3)}#` : `#${row.repeat(3)}#`))
  .join("\n")
  .replace(/(?<=@.*)@/g, " ");
