// Playing by hand, with hints.

import { at, diagram, isWon, jump, nextPusher, play, played } from "../game.js";
import { copy, download } from "../sharing.js";
import { askHint, hint, isHinting, stopHinting, verdict } from "../solving.js";
import { Button } from "./Button.js";
import { MetricChoice } from "./SolvePanel.js";

function Advice() {
  if (isHinting.value) return <p class="aside">Looking for a hint…</p>;
  if (hint.value) {
    const moves = hint.value.steps.map((step) => step.move).join("");
    return (
      <div class="card">
        <p>
          <strong>Push the box along the arrow.</strong> That begins{" "}
          {hint.value.isBest ? "a best solution" : "a solution, though perhaps not the best"}.
        </p>
        <Button label="Make this push" onClick={() => play(moves)} />
      </div>
    );
  }
  return (
    <p class="aside">
      {verdict.value?.status === "alive" && <strong>This position can still be solved. </strong>}
      {verdict.value?.status === "unknown" && (
        <strong>It is not known whether this position can be solved. </strong>
      )}
      Move with the arrow keys, or swipe. Tap a cell to walk there, or a box and then its
      destination.
    </p>
  );
}

export const PlayPanel = () => (
  <>
    <div class="row">
      <Button
        icon="undo"
        label="Undo"
        disabled={at.value === 0}
        onClick={() => jump((from) => from - 1)}
      />
      <Button
        icon="restart"
        label="Restart"
        disabled={at.value === 0}
        onClick={() => jump(() => 0)}
      />
      {isHinting.value ? (
        <Button look="primary" icon="stop" label="Stop" onClick={stopHinting} />
      ) : (
        <Button
          look="primary"
          icon="hint"
          label="Hint"
          disabled={diagram.value.error !== null || isWon.value}
          onClick={askHint}
        />
      )}
    </div>
    <div id="advice" aria-live="polite">
      <Advice />
    </div>
    {diagram.value.players.length > 1 && <Button label="Change pusher" onClick={nextPusher} />}
    <MetricChoice />
    <div class="row">
      <Button
        icon="copy"
        label="Copy moves"
        disabled={at.value === 0}
        onClick={() => copy(played.value, "Moves")}
      />
      <Button icon="download" label="Download" onClick={download} />
    </div>
  </>
);
