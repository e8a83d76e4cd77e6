// The designer's tools, what is known of the drawing, and the generator.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import {
  commit,
  emptyRoom,
  findings,
  generate,
  history,
  isGenerating,
  overlays,
  spareCells,
  stopGenerating,
  tool,
  undoStroke,
  type Tool,
} from "../design.js";
import { diagram } from "../game.js";
import { count, sentence } from "../notices.js";
import { copy, download } from "../sharing.js";
import { Button, Choice, Icon } from "./Button.js";
import { Box, Goal, Player, Walls } from "./Picture.js";

const swatch = (name: string, shapes: ComponentChildren) => (
  <>
    <svg viewBox="-.6 -.6 1.2 1.2" aria-hidden="true">
      {shapes}
    </svg>
    {name}
  </>
);

const TOOLS: [Tool, ComponentChildren][] = [
  ["wall", swatch("Wall", <Walls tiling="square" cells={[[0, 0]]} />)],
  ["box", swatch("Box", <Box tiling="square" cell={[0, 0]} label={0} />)],
  ["goal", swatch("Goal", <Goal label={0} />)],
  ["player", swatch("Player", <Player />)],
  ["erase", [<Icon name="erase" />, "Erase"]],
];

function Overlay({ name, label, value }: { name: "dead" | "spare"; label: string; value: string }) {
  return (
    <label class="fact">
      <span>
        <input
          type="checkbox"
          checked={overlays.value[name]}
          onChange={({ currentTarget: { checked } }) =>
            (overlays.value = { ...overlays.value, [name]: checked })
          }
        />
        {label}
      </span>
      <b>{value}</b>
    </label>
  );
}

function Findings() {
  const { dead, result, review, isDone } = findings.value;
  const { error } = diagram.value;
  if (error !== null) {
    return (
      <div class="card bad">
        <h2>Not a level yet</h2>
        <p>{sentence(error)}</p>
      </div>
    );
  }
  const best = review ?? result;
  const missing = isDone ? "unknown" : "…";
  const spare = spareCells.value?.length;
  const headings: Partial<Record<string, string>> = {
    solved: "Solvable",
    unsolvable: "Unsolvable",
  };
  return (
    <div
      class={`card ${result?.status === "unsolvable" ? "bad" : result?.status === "solved" ? "good" : ""}`}
    >
      <h2>{result ? (headings[result.status] ?? "Not settled within the limits") : "Checking…"}</h2>
      {result?.reason && <p>{sentence(result.reason)}</p>}
      {best?.status === "solved" && (
        <p>
          In {count(best.pushes ?? 0, "push", "pushes")} and {count(best.moves ?? 0, "move")}
          {best.proven === "none" ? ", or perhaps fewer." : ". No solution has fewer pushes."}
        </p>
      )}
      <Overlay name="dead" label="Dead squares" value={dead ? String(dead.length) : missing} />
      {result?.status !== "unsolvable" && (
        <>
          <Overlay
            name="spare"
            label="Spare cells"
            value={
              spare === undefined
                ? missing
                : `${spare}${review?.unsettled.length ? " or more" : ""}`
            }
          />
          <div class="fact">
            <span>Difficulty</span>
            <b>
              {review?.difficulty == null ? missing : `${Math.round(review.difficulty)} of 100`}
            </b>
          </div>
        </>
      )}
    </div>
  );
}

const wish = signal({ size: "9x9", boxes: "3", difficulty: "28-35" });

function Wish(props: { name: keyof typeof wish.value; label: string; options: string[][] }) {
  const { name, label, options } = props;
  return (
    <label>
      {label}
      <select
        value={wish.value[name]}
        onChange={({ currentTarget }) =>
          (wish.value = { ...wish.value, [name]: currentTarget.value })
        }
      >
        {options.map(([value, text]) => (
          <option value={value}>{text ?? value}</option>
        ))}
      </select>
    </label>
  );
}

const SIZES = [8, 9, 10, 12].map((side) => [`${side}x${side}`, `${side} × ${side}`]);
const BOXES = [2, 3, 4, 5, 6].map((boxes) => [String(boxes)]);
const DIFFICULTIES = Object.entries({ "20-25": "Easy", "28-35": "Medium", "40-": "Hard" });

const Generator = () => (
  <div class="generator">
    <Wish name="size" label="Size" options={SIZES} />
    <Wish name="boxes" label="Boxes" options={BOXES} />
    <Wish name="difficulty" label="Difficulty" options={DIFFICULTIES} />
    {isGenerating.value ? (
      <Button icon="stop" label="Stop generating" onClick={stopGenerating} />
    ) : (
      <Button label="Generate a level" onClick={() => generate({ ...wish.value, tight: true })} />
    )}
  </div>
);

export const DrawPanel = () => (
  <>
    <Choice
      name="Tool"
      look="tools"
      value={tool.value}
      options={TOOLS}
      onChoose={(chosen) => (tool.value = chosen)}
    />
    <div class="row">
      <Button icon="undo" label="Undo" disabled={!history.value.length} onClick={undoStroke} />
      <Button label="Empty room" onClick={emptyRoom} />
    </div>
    <div id="findings" aria-live="polite">
      <Findings />
    </div>
    <Generator />
    <label>
      Title
      <input
        key={diagram.value.title}
        defaultValue={diagram.value.title ?? ""}
        onChange={({ currentTarget }) => commit(currentTarget.value)}
      />
    </label>
    <div class="row">
      <Button icon="copy" label="Copy level" onClick={() => copy(diagram.value.text, "Level")} />
      <Button icon="download" label="Download" onClick={download} />
    </div>
  </>
);
