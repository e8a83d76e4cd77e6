// A position as SVG, in the shapes of `sokosolve render`. The style sheet has the colours.

import type { ComponentChildren, SVGAttributes } from "preact";
import { useMemo } from "preact/hooks";
import type { Cell, Drawing, Tiling } from "../../package/types.js";
import { boxOutline, cellOutline, centre, frameOf, keyOf, type Point } from "../geometry.js";

export type Mark = "dead" | "spare" | "reach" | "fault" | "chosen" | "cursor";

export interface Scene extends Drawing {
  floor: readonly Cell[];
  /** Which of the players moves. */
  active?: number;
}

interface Props extends SVGAttributes<SVGSVGElement> {
  scene: Scene;
  /** Empty cells to draw on. */
  grid?: readonly Cell[];
  marks?: Partial<Record<Mark, readonly Cell[] | undefined>>;
  children?: ComponentChildren;
}

const NONE: readonly Cell[] = [];

const line = (points: readonly Point[]) =>
  `M${points.map(([x, y]) => `${x.toFixed(3)} ${y.toFixed(3)}`).join("L")}`;
const polygon = (corners: readonly Point[]) => `${line(corners)}Z`;

/** Many cells as one path. Its stroke rounds the corners. */
function Layer(props: {
  name: string;
  tiling: Tiling;
  cells: readonly Cell[];
  inset: number;
  rounding?: number;
  drop?: number;
}) {
  const { name, tiling, cells, inset, rounding = 0, drop = 0 } = props;
  const path = useMemo(
    () => cells.map((cell) => polygon(cellOutline(tiling, cell, inset + rounding))).join(""),
    [tiling, cells, inset, rounding],
  );
  return (
    <path class={name} d={path} stroke-width={2 * rounding} transform={`translate(0 ${drop})`} />
  );
}

function Label({ label, name }: { label: number; name: string }) {
  const size = Math.min(0.44, 0.8 / String(label).length);
  return (
    <text class={name} y={0.35 * size} font-size={size}>
      {label}
    </text>
  );
}

export function Goal({ label }: { label: number }) {
  return label ? (
    <>
      <circle class="red" r={0.29} />
      <Label label={label} name="white" />
    </>
  ) : (
    <>
      <circle class="ring" r={0.1975} stroke-width={0.065} />
      <circle class="red" r={0.09} />
    </>
  );
}

/** A small copy, in the corner of a piece, of the goal that the piece hides. */
const Badge = ({ label }: { label: number }) => (
  <g transform="translate(.27 .27) scale(.65)">
    <circle class="white" r={0.34} />
    <Goal label={label} />
  </g>
);

export function Box(props: {
  tiling: Tiling;
  cell: Cell;
  label: number;
  goal?: number | undefined;
}) {
  const { tiling, cell, label, goal } = props;
  const outline = polygon(boxOutline(tiling, cell, 0.29));
  const braces = boxOutline(tiling, cell, 0.22).map((corner) => line([[0, 0], corner]));
  return (
    <g class={goal === label ? "box placed" : "box"}>
      <path class="shadow" d={outline} stroke-width={0.2} transform="translate(0 .06)" />
      <path class="edge" d={outline} stroke-width={0.2} />
      <g transform="translate(0 -.01)">
        <path class="face" d={outline} stroke-width={0.11} />
        {label ? (
          <Label label={label} name="dark" />
        ) : (
          <>
            <path class="light" d={polygon(boxOutline(tiling, cell, 0.21))} stroke-width={0.05} />
            <path class="face" d={braces.join("")} stroke-width={0.08} />
          </>
        )}
      </g>
      {goal !== undefined && goal !== label && <Badge label={goal} />}
    </g>
  );
}

export function Player({ isIdle, goal }: { isIdle?: boolean; goal?: number | undefined }) {
  return (
    <g class={isIdle ? "player idle" : "player"}>
      {goal === undefined ? (
        <circle class="shadow" cy={0.06} r={0.36} />
      ) : (
        <circle class="ring" r={0.43} stroke-width={0.08} />
      )}
      <circle class="edge" r={0.36} />
      <circle class="face" cy={-0.012} r={0.315} />
      {[-1, 1].map((side) => (
        <>
          <circle class="white" cx={0.12 * side} cy={-0.06} r={0.09} />
          <circle class="dark" cx={0.11 * side} cy={-0.045} r={0.045} />
        </>
      ))}
      <path class="smile" d="M-.11 .12Q0 .23 .11 .12" stroke-width={0.044} />
      {!!goal && <Badge label={goal} />}
    </g>
  );
}

export const Walls = (props: { tiling: Tiling; cells: readonly Cell[] }) => (
  <>
    <Layer {...props} name="wall-side" inset={-0.02} rounding={0.04} drop={0.09} />
    <Layer {...props} name="wall-edge" inset={-0.02} rounding={0.04} drop={-0.02} />
    <Layer {...props} name="wall-top" inset={0.045} rounding={0.07} drop={-0.02} />
  </>
);

/** A dotted line along a walk, and an arrow for the push that follows it. */
export function Arrow(props: { tiling: Tiling; walk: readonly Cell[]; from: Cell; to: Cell }) {
  const { tiling, walk } = props;
  const [[x, y], [toX, toY]] = [centre(tiling, props.from), centre(tiling, props.to)];
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return (
    <g class="hint">
      <path class="walk" d={line(walk.map((cell) => centre(tiling, cell)))} />
      <g transform={`translate(${x} ${y}) rotate(${degrees})`}>
        <path class="arrow" d="M0-.09H.52V-.26L.95 0 .52 .26V.09H0Z" />
      </g>
    </g>
  );
}

export function Picture({ scene, grid = NONE, marks = {}, children, ...attributes }: Props) {
  const { tiling, walls, floor } = scene;
  const [viewBox, width] = useMemo(() => {
    const cells = grid.length ? grid : [...walls, ...scene.goals, ...scene.boxes, ...scene.players];
    const { left, top, right, bottom } = frameOf(
      cells.flatMap((it) => cellOutline(tiling, it, -0.15)),
    );
    const [width, height] = [right - left, bottom - top];
    return [`${left} ${top} ${width} ${height}`, width];
  }, [tiling, walls, grid]);
  const goals = new Map(scene.goals.map((goal) => [keyOf(goal), goal[2]]));

  const place = (cell: Cell, name: string, shapes: ComponentChildren) => {
    const [x, y] = centre(tiling, cell);
    const style = { transform: `translate(${x}px, ${y}px)` };
    return (
      <g class={name} style={style} data-cell={`${cell[0]},${cell[1]}`}>
        {shapes}
      </g>
    );
  };
  const marked = (mark: Mark, shape: ComponentChildren) =>
    marks[mark]?.map((cell) => place(cell, mark, shape));
  const outlined = (mark: Mark) =>
    marks[mark]?.map((cell) => (
      <path class={mark} d={polygon(cellOutline(tiling, cell, 0.02))} data-cell={cell.join()} />
    ));

  return (
    <svg viewBox={viewBox} style={{ "--columns": width }} {...attributes}>
      <Layer name="grid" tiling={tiling} cells={grid} inset={0.03} rounding={0.06} />
      <Layer name="grout" tiling={tiling} cells={floor} inset={-0.02} />
      <Layer name="floor" tiling={tiling} cells={floor} inset={0.025} rounding={0.06} />
      <g>{marked("dead", <path d="M-.13-.13L.13 .13M.13-.13L-.13 .13" />)}</g>
      <Walls tiling={tiling} cells={walls} />
      <g>{scene.goals.map((goal) => place(goal, "goal", <Goal label={goal[2]} />))}</g>
      <g>{marked("reach", <circle r={0.33} />)}</g>
      <g class="boxes">
        {scene.boxes.map((box) =>
          place(
            box,
            "piece",
            <Box tiling={tiling} cell={box} label={box[2]} goal={goals.get(keyOf(box))} />,
          ),
        )}
      </g>
      <g class="players">
        {scene.players.map((cell, id) =>
          place(
            cell,
            "piece",
            <Player isIdle={id !== (scene.active ?? id)} goal={goals.get(keyOf(cell))} />,
          ),
        )}
      </g>
      <g>{marked("spare", <rect x={-0.33} y={-0.33} width={0.66} height={0.66} rx={0.12} />)}</g>
      <g>{outlined("fault")}</g>
      <g>{outlined("chosen")}</g>
      <g>{outlined("cursor")}</g>
      {children}
    </svg>
  );
}
