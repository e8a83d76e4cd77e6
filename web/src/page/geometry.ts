// Where each grid's cells lie in a picture, in units of about one cell, as `sokosolve render` has it.

import type { Cell, Tiling } from "../package/types.js";

export type Point = readonly [x: number, y: number];

/** A rectangle of cells. All four edges belong to it. */
export interface Frame {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The sine of 60 degrees. */
const RISE = Math.sqrt(3) / 2;
const TRIANGLE_SIDE = 1.8;
const OCTAGON_PITCH = 1.2;
/** Half the side of the squares between octagons. */
const SMALL_SQUARE = 0.47;

export const isEven = ([x, y]: Cell) => ((x + y) & 1) === 0;
export const isSame = (a: Cell, b: Cell) => a[0] === b[0] && a[1] === b[1];
export const keyOf = ([x, y]: Cell) => y * 4096 + x;

export function centre(tiling: Tiling, cell: Cell): Point {
  const [x, y] = cell;
  switch (tiling) {
    case "square":
      return [x, y];
    case "hex":
      return [x / 2, y * RISE];
    case "tri":
      return [(x * TRIANGLE_SIDE) / 2, (y + (isEven(cell) ? 1 : 2) / 3) * TRIANGLE_SIDE * RISE];
    case "octo":
      return [x * OCTAGON_PITCH, y * OCTAGON_PITCH];
  }
}

/** The corners of the regular polygon that a box on this cell is, about its centre. */
export function boxOutline(tiling: Tiling, cell: Cell, inradius: number): Point[] {
  const sides = tiling === "hex" ? 6 : tiling === "tri" ? 3 : 4;
  const first = sides === 4 ? Math.PI / 4 : ((sides === 6 || isEven(cell) ? 1 : -1) * Math.PI) / 2;
  const radius = inradius / Math.cos(Math.PI / sides);
  return Array.from({ length: sides }, (_, corner) => {
    const angle = first + (2 * Math.PI * corner) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

/** A cell's corners, with each side moved inwards by `inset`. */
export function cellOutline(tiling: Tiling, cell: Cell, inset: number): Point[] {
  const [x, y] = centre(tiling, cell);
  const inradius = { square: 0.5, hex: 0.5, tri: (TRIANGLE_SIDE * RISE) / 3, octo: SMALL_SQUARE };
  const corners =
    tiling === "octo" && isEven(cell)
      ? octagon(inset)
      : boxOutline(tiling, cell, inradius[tiling] - inset);
  return corners.map(([dx, dy]) => [x + dx, y + dy]);
}

function octagon(inset: number): Point[] {
  const far = OCTAGON_PITCH - SMALL_SQUARE - inset;
  const near = SMALL_SQUARE - inset * Math.tan(Math.PI / 8);
  const half: Point[] = [
    [far, -near],
    [far, near],
    [near, far],
    [-near, far],
  ];
  return [...half, ...half.map(([x, y]): Point => [-x, -y])];
}

/** The smallest rectangle around some cells or points. */
export function frameOf(cells: readonly Cell[]): Frame {
  const [left, top] = cells[0] ?? [0, 0];
  const frame = { left, top, right: left, bottom: top };
  for (const [x, y] of cells) {
    frame.left = Math.min(frame.left, x);
    frame.top = Math.min(frame.top, y);
    frame.right = Math.max(frame.right, x);
    frame.bottom = Math.max(frame.bottom, y);
  }
  return frame;
}

/** The cells of a frame. Hexagons lie on every second character, in step with `sample`. */
export function cellsIn(frame: Frame, tiling: Tiling, sample: Cell = [0, 0]): Cell[] {
  const cells: Cell[] = [];
  for (let y = frame.top; y <= frame.bottom; y++) {
    for (let x = frame.left; x <= frame.right; x++) {
      if (tiling !== "hex" || isEven([x, y]) === isEven(sample)) cells.push([x, y]);
    }
  }
  return cells;
}

/** Which of these cells lies under a point. */
export function cellAt(tiling: Tiling, cells: readonly Cell[], [x, y]: Point): Cell | undefined {
  let [found, least]: [Cell | undefined, number] = [undefined, tiling === "tri" ? 1.04 : 0.85];
  for (const cell of cells) {
    const [cx, cy] = centre(tiling, cell);
    const distance = Math.hypot(cx - x, cy - y);
    if (distance < least) [found, least] = [cell, distance];
  }
  return found;
}

/** How each move letter looks on the screen, in degrees clockwise from the right. */
const SQUARE = { r: 0, d: 90, l: 180, u: 270 };
const SIXFOLD = { r: 0, d: 61, s: 120, l: 180, u: 241, n: 300 };
const BEARINGS = {
  square: SQUARE,
  hex: SIXFOLD,
  tri: SIXFOLD,
  octo: { ...SQUARE, e: 45, s: 135, w: 225, n: 315 },
};

/** The move letter that points most nearly this way on the screen. */
export function letterTowards(tiling: Tiling, [dx, dy]: Point): string {
  const closeness = (degrees: number) => Math.cos(Math.atan2(dy, dx) - (degrees * Math.PI) / 180);
  const nearer = (a: [string, number], b: [string, number]) =>
    closeness(b[1]) > closeness(a[1]) ? b : a;
  return Object.entries(BEARINGS[tiling]).reduce(nearer)[0];
}
