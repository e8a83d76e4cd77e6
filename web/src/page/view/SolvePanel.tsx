// Solving, and the plain words for what a search has found and proven.

import type { Metric, Result } from "../../package/types.js";
import { costOf, diagram, steps } from "../game.js";
import { count, enqueue, sentence } from "../notices.js";
import { copy, download } from "../sharing.js";
import { follow, isSolving, searchStart, solution, solve, stopSolving } from "../solving.js";
import { adjust, settings, work, type Work } from "../work.js";
import { Button, Choice, Icon } from "./Button.js";

const NOUNS = { pushes: ["push", "pushes"], moves: ["move", "moves"] } as const;
const counted = (number: number, what: keyof typeof NOUNS) => count(number, NOUNS[what][0], what);
const countsOf = ({ metric }: Result) =>
  metric.startsWith("pushes") ? (["pushes", "moves"] as const) : (["moves", "pushes"] as const);

export const MetricChoice = () => (
  <Choice<Metric>
    name="What to minimise"
    look="segments"
    value={settings.value.metric}
    options={[
      ["pushes-moves", "Fewest pushes"],
      ["moves-pushes", "Fewest moves"],
    ]}
    onChoose={(metric) => adjust({ metric })}
  />
);

function Proof({ result }: { result: Result }) {
  const [first, second] = countsOf(result);
  const [best, bound] = [result[first] ?? 0, result.lower_bound ?? 0];
  if (result.proven === "none") {
    return (
      <>
        <div class="gap" aria-hidden="true">
          <div style={{ width: `${(100 * bound) / best}%` }} />
        </div>
        <p>
          <strong>Not proven optimal{isSolving.value && " yet"}.</strong> Every solution needs at
          least {counted(bound, first)}.
        </p>
      </>
    );
  }
  return (
    <p class="proven">
      <Icon name="check" />
      <span>
        <strong>{result.proven === "both" ? "Proven optimal." : `Proven fewest ${first}.`}</strong>{" "}
        No solution has fewer {first}
        {result.proven === "both"
          ? `, and none with ${counted(best, first)} has fewer ${second}.`
          : `, but one may have fewer ${second}.`}
      </span>
    </p>
  );
}

function Answer({ moves, result }: NonNullable<Work["answer"]>) {
  const { status, lower_bound: bound, lost_with: exactly, lost_by: by } = result;
  const [first, second] = countsOf(result);
  const from = moves > 0 && `after your ${count(moves, "move")}`;
  if (status === "unsolvable") {
    return (
      <div class="card bad">
        <h2>No solution {from}</h2>
        <p>It is proven that there is none. {result.reason && sentence(result.reason)}</p>
        {!!by && (
          <p>
            {exactly
              ? `Lost with move ${exactly}: until then it could be solved.`
              : `Lost by move ${by} at the latest.`}
          </p>
        )}
      </div>
    );
  }
  if (status !== "solved") {
    return (
      <div class="card">
        <h2>
          {isSolving.value ? "Searching…" : status === "memory" ? "Out of memory" : "Stopped"}
        </h2>
        <p>
          {isSolving.value
            ? "No solution yet."
            : status === "memory"
              ? "The search filled the memory that it may use on this device, before it found a solution. There may still be one."
              : "No solution was found, but there may be one."}{" "}
          {!!bound && `Every solution needs at least ${counted(bound, first)}.`}
        </p>
      </div>
    );
  }
  return (
    <div class="card">
      <h2 class="cost">
        {[first, second].map((what) => (
          <span>
            <b>{result[what]?.toLocaleString("en")}</b>{" "}
            {NOUNS[what][result[what] === 1 ? 0 : 1]}{" "}
          </span>
        ))}
        {from && <small>more, {from}</small>}
      </h2>
      <Proof result={result} />
    </div>
  );
}

export function SolvePanel() {
  const { answer, moves } = work.value;
  const start = costOf(steps.value.slice(0, searchStart.value)).moves;
  const lurd = solution.value;
  return (
    <>
      <div class="controls">
        <MetricChoice />
        {isSolving.value ? (
          <Button look="primary" icon="stop" label="Stop" onClick={stopSolving} />
        ) : (
          <Button
            look="primary"
            label={start ? `Solve from move ${start}` : "Solve"}
            disabled={diagram.value.error !== null}
            onClick={() => solve()}
          />
        )}
      </div>
      <div id="answer" aria-live="polite" aria-busy={isSolving.value}>
        {answer ? (
          <Answer {...answer} />
        ) : (
          <p class="aside">
            {isSolving.value
              ? "Searching…"
              : "Stuck on a level? Paste it anywhere on this page, open a file, or draw it. It is solved on this device, and nothing is sent anywhere."}
          </p>
        )}
      </div>
      {answer && (
        <p class="effort">
          {isSolving.value && <i class="spinner" />}
          {count(answer.result.nodes, "position")} searched in{" "}
          {answer.result.seconds.toFixed(answer.result.seconds < 1 ? 2 : 1)} s
        </p>
      )}
      {lurd !== null && (
        <>
          <div class="row">
            {lurd !== moves && (
              <Button icon="play" label="Show this solution" onClick={() => enqueue(follow)} />
            )}
            {!isSolving.value && answer?.result.proven !== "both" && (
              <Button label="Search longer" onClick={() => solve(true)} />
            )}
          </div>
          <div class="row">
            <Button icon="copy" label="Copy LURD" onClick={() => copy(lurd, "Solution")} />
            <Button icon="download" label="Download" onClick={download} />
          </div>
          <code id="lurd" tabindex={0} role="group" aria-label="The solution, as LURD">
            {lurd}
          </code>
        </>
      )}
    </>
  );
}
