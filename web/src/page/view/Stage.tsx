// The level's name, the board, what is wrong with the position, and the playback controls.

import {
  afterLastPush,
  afterNextPush,
  at,
  costOf,
  diagram,
  isPlaying,
  isWon,
  jump,
  steps,
  togglePlaying,
} from "../game.js";
import { count, enqueue, sentence } from "../notices.js";
import { dialog, pick, trouble } from "../opening.js";
import { verdict } from "../solving.js";
import { adjust, settings, shelf, work } from "../work.js";
import { DrawBoard, PlayBoard } from "./Board.js";
import { Button, Icon } from "./Button.js";
import { Legends } from "./Dialogs.js";

const SPEEDS = [4, 8, 16, 40];

function Heading() {
  const { title, author, boxes } = diagram.value;
  const from = work.value.source === "collection" ? shelf.value : null;
  const facts = [
    from && `${from.index + 1} of ${from.levels.length} in ${from.title}`,
    count(boxes.length, "box", "boxes"),
    author,
  ];
  return (
    <div class="heading">
      {from && (
        <Button
          look="bare"
          icon="back"
          label="Previous level"
          disabled={from.index === 0}
          onClick={() => pick((index) => index - 1)}
        />
      )}
      <div>
        <h1>{title ?? (from ? `Level ${from.index + 1}` : "Untitled level")}</h1>
        <p>{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {from && (
        <Button
          look="bare"
          icon="on"
          label="Next level"
          disabled={from.index === from.levels.length - 1}
          onClick={() => pick((index) => index + 1)}
        />
      )}
    </div>
  );
}

/** The number of steps that come before this move. Handing over to a pusher is no move. */
function stepsBefore(move: number) {
  let moves = 0;
  return steps.value.findIndex((step) => !step.selects && ++moves === move);
}

function Banner() {
  const { error } = diagram.value;
  const isDrawing = settings.value.mode === "draw";
  if (error !== null && !isDrawing) {
    return (
      <div class="banner bad">
        <p>
          <strong>This board cannot be played.</strong> {sentence(error)}
        </p>
        {trouble.value && !dialog.value && <Legends />}
        <Button label="Mend it" onClick={() => adjust({ mode: "draw" })} />
      </div>
    );
  }
  if (isWon.value && !isDrawing) {
    const { moves, pushes } = costOf(steps.value.slice(0, at.value));
    return (
      <div class="banner good">
        <Icon name="check" />
        <p>
          <strong>Solved</strong> in {count(moves, "move")} and {count(pushes, "push", "pushes")}.
        </p>
      </div>
    );
  }
  if (verdict.value?.status !== "dead") return null;
  const { lost_with: exactly, lost_by: by, reason } = verdict.value;
  const when = exactly
    ? `Lost with move ${exactly}.`
    : by
      ? `Lost by move ${by} at the latest.`
      : "This level was unsolvable before any move.";
  return (
    <div class="banner bad">
      <p>
        <strong>{when}</strong> {reason && sentence(reason)}
      </p>
      {!!by && (
        <Button icon="undo" label="Take it back" onClick={() => jump(() => stepsBefore(by))} />
      )}
    </div>
  );
}

function Transport() {
  const all = steps.value;
  const [done, total] = [costOf(all.slice(0, at.value)), costOf(all)];
  const [isAtStart, isAtEnd] = [at.value === 0, at.value === all.length];
  const { speed } = settings.value;
  return (
    <div class="transport" role="group" aria-label="Playback">
      <div class="track">
        <input
          type="range"
          aria-label="Step"
          max={all.length}
          value={at.value}
          disabled={!all.length}
          style={{ "--done": `${(100 * at.value) / (all.length || 1)}%` }}
          onInput={({ currentTarget: { valueAsNumber } }) => jump(() => valueAsNumber)}
        />
        <span id="counts">
          Move <b>{done.moves}</b>/{total.moves} · push <b>{done.pushes}</b>/{total.pushes}
        </span>
      </div>
      <div class="keys">
        <Button
          look="bare"
          icon="start"
          label="To the start"
          disabled={isAtStart}
          onClick={() => jump(() => 0)}
        />
        <Button
          look="bare"
          icon="pushBack"
          label="One push back"
          disabled={isAtStart}
          onClick={() => jump(afterLastPush)}
        />
        <Button
          look="bare"
          icon="back"
          label="One move back"
          disabled={isAtStart}
          onClick={() => jump((from) => from - 1)}
        />
        <span class="round">
          <Button
            look="bare"
            icon={isPlaying.value ? "pause" : "play"}
            label={isPlaying.value ? "Pause" : "Play the moves"}
            disabled={!all.length}
            onClick={() => enqueue(togglePlaying)}
          />
        </span>
        <Button
          look="bare"
          icon="on"
          label="One move on"
          disabled={isAtEnd}
          onClick={() => jump((from) => from + 1)}
        />
        <Button
          look="bare"
          icon="pushOn"
          label="One push on"
          disabled={isAtEnd}
          onClick={() => jump(afterNextPush)}
        />
        <Button
          look="bare"
          icon="end"
          label="To the end"
          disabled={isAtEnd}
          onClick={() => jump(() => Infinity)}
        />
        <button
          type="button"
          class="speed"
          title="Speed"
          aria-label={`Speed: ${speed} moves a second`}
          onClick={() => adjust({ speed: SPEEDS.find((it) => it > speed) ?? 4 })}
        >
          {speed / 8}×
        </button>
      </div>
    </div>
  );
}

export function Stage() {
  const { mode, speed } = settings.value;
  return (
    <section
      class="stage"
      aria-label="Level"
      style={{ "--step": `${Math.min(110, 900 / speed)}ms` }}
    >
      <Heading />
      <div class="frame">{mode === "draw" ? <DrawBoard /> : <PlayBoard />}</div>
      <div class="banners" role="status" aria-label="Position">
        <Banner />
      </div>
      {mode !== "draw" && <Transport />}
    </section>
  );
}
