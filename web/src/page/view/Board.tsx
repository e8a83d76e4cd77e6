// The board on the stage, and what a mouse, a finger or a key does to it.

import { useComputed, useSignal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Cell, Tiling } from "../../package/types.js";
import {
  canvas,
  commit,
  findings,
  grid,
  origin,
  overlays,
  spareCells,
  stroke,
  type Tool,
} from "../design.js";
import { at, chosen, diagram, isWon, played, position, stepTowards, tap } from "../game.js";
import { cellAt, centre, isSame, type Point } from "../geometry.js";
import { wayOf } from "../keys.js";
import { hint, verdict } from "../solving.js";
import { work } from "../work.js";
import { Arrow, Picture } from "./Picture.js";

type Pointer = TargetedPointerEvent<SVGSVGElement>;

/** How far a pointer must travel to swipe, in pixels. */
const SWIPE = 24;
const TYPED: Partial<Record<string, Tool>> = {
  "#": "wall",
  $: "box",
  ".": "goal",
  "@": "player",
  "-": "erase",
  Delete: "erase",
};

function pointOf(event: Pointer): Point {
  const toPicture = event.currentTarget.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
  return [x, y];
}

function grab(event: Pointer) {
  const isFirst = event.isPrimary && event.button === 0;
  if (isFirst) event.currentTarget.setPointerCapture(event.pointerId);
  return isFirst;
}

export function PlayBoard() {
  const pressed = useRef<Point | null>(null);
  const scene = position.value;
  const { answer, id } = work.value;
  const walk = hint.value?.steps;
  const push = walk?.at(-1);
  const culprits = answer?.after === played.value ? answer.result.culprits : null;

  const release = (event: Pointer) => {
    if (!pressed.current || !event.isPrimary) return;
    const way: Point = [event.clientX - pressed.current[0], event.clientY - pressed.current[1]];
    const cell = cellAt(scene.tiling, [...scene.floor, ...scene.walls], pointOf(event));
    pressed.current = null;
    if (Math.hypot(...way) >= SWIPE) stepTowards(way);
    else if (cell) tap(cell);
  };

  return (
    <Picture
      key={id}
      id="board"
      class={isWon.value ? "won" : "playing"}
      role="application"
      aria-label={`The board, after ${at.value} steps. The arrow keys move the player.`}
      tabindex={0}
      scene={scene}
      marks={{
        fault: [...scene.faults, ...(verdict.value?.culprits ?? culprits ?? [])],
        chosen: chosen.value ? [chosen.value.box] : [],
        reach: chosen.value?.reach,
      }}
      onPointerDown={(event) =>
        (pressed.current = grab(event) ? [event.clientX, event.clientY] : null)
      }
      onPointerUp={release}
    >
      {walk && push?.box && (
        <Arrow
          tiling={scene.tiling}
          walk={[
            ...(walk[0]?.selects ? [] : scene.players.slice(scene.active, scene.active + 1)),
            ...walk.map((step) => step.to),
          ]}
          from={push.to}
          to={push.box}
        />
      )}
    </Picture>
  );
}

/** The cells on the line between two points, since a quick pointer skips some. */
function cellsBetween(tiling: Tiling, cells: readonly Cell[], [x, y]: Point, [toX, toY]: Point) {
  const parts = Math.max(1, Math.ceil(2 * Math.hypot(toX - x, toY - y)));
  const along = (share: number): Point => [x + (toX - x) * share, y + (toY - y) * share];
  return Array.from({ length: parts }, (_, part) =>
    cellAt(tiling, cells, along((part + 1) / parts)),
  );
}

export function DrawBoard() {
  const brush = useRef<{ paint: (cell: Cell) => void; last: Point } | null>(null);
  const cursor = useSignal<Cell | null>(null);
  const [cells, { tiling }] = [grid.value, canvas.value];
  const onCanvas = (some: readonly Cell[] | null | undefined) =>
    (some ?? []).map(([x, y]): Cell => [x + origin.value[0], y + origin.value[1]]);
  const floor = useComputed(() => onCanvas(diagram.value.floor)).value;
  const { dead, result } = findings.value;

  const finish = () => {
    if (brush.current) commit();
    brush.current = null;
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const here = cursor.value ?? canvas.value.players[0] ?? cells[0] ?? [0, 0];
    const [way, typed] = [wayOf(event.key), TYPED[event.key]];
    if (event.metaKey || event.ctrlKey !== event.altKey) return;
    if (way) {
      const stride =
        tiling === "hex"
          ? ([way[1] ? way[0] || (here[1] & 1 ? -1 : 1) : 2 * way[0], way[1]] as const)
          : way;
      const next: Cell = [here[0] + stride[0], here[1] + stride[1]];
      cursor.value = cursor.value && cells.some((cell) => isSame(cell, next)) ? next : here;
    } else if (typed || event.key === " " || event.key === "Enter") {
      cursor.value = here;
      stroke(here, typed);
      commit();
    } else return;
    event.preventDefault();
  };

  return (
    <Picture
      id="board"
      class="drawing"
      role="application"
      aria-label="The drawing. The arrow keys move a cursor, and Space draws."
      tabindex={0}
      scene={{ ...canvas.value, floor }}
      grid={cells}
      marks={{
        dead: onCanvas(overlays.value.dead ? dead : []),
        spare: onCanvas(overlays.value.spare ? spareCells.value : []),
        fault: onCanvas(result?.culprits ?? diagram.value.faults),
        cursor: cursor.value ? [cursor.value] : [],
      }}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        const cell = cellAt(tiling, cells, pointOf(event));
        cursor.value = null;
        if (cell && grab(event))
          brush.current = { paint: stroke(cell), last: centre(tiling, cell) };
      }}
      onPointerMove={(event) => {
        if (!brush.current || !event.isPrimary) return;
        const { paint, last } = brush.current;
        brush.current.last = pointOf(event);
        for (const cell of cellsBetween(tiling, cells, last, brush.current.last))
          if (cell) paint(cell);
      }}
      onPointerUp={finish}
      onPointerCancel={finish}
    />
  );
}
