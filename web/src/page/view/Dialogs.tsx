// What lies over the page: opening a level, picking one, the help, and notices.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Diagram } from "../../package/types.js";
import { emptyRoom } from "../design.js";
import { KEYS } from "../keys.js";
import { attempt, enqueue, notice } from "../notices.js";
import {
  closeDialog,
  dialog,
  openFile,
  openStarter,
  paste,
  pick,
  resume,
  trouble,
} from "../opening.js";
import { referee } from "../threads.js";
import { adjust, load, shelf, work } from "../work.js";
import { Button } from "./Button.js";
import { Picture } from "./Picture.js";

/** How many levels of a collection are shown at once. */
const PAGE = 60;

/** An open dialog covers the page, so it shows the notices itself. */
export function Notice() {
  const shown = notice.value;
  return (
    <div class="notices" role="alert">
      {shown && (
        <div class={shown.isError ? "notice bad" : "notice"}>
          <p>{shown.text}</p>
          {shown.isError && (
            <Button
              look="bare"
              icon="close"
              label="Dismiss"
              onClick={() => (notice.value = null)}
            />
          )}
        </div>
      )}
    </div>
  );
}

function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    shown?.querySelector<HTMLElement>("textarea, [aria-current=true]")?.focus();
    // Closing it gives the keyboard's focus back.
    return () => shown?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-label={title}
      onCancel={closeDialog}
      onMouseDown={({ target }) => target === element.current && closeDialog()}
    >
      <header>
        <h2>{title}</h2>
        <Button look="bare" icon="close" label="Close" onClick={closeDialog} />
      </header>
      <div class="body">{children}</div>
      <Notice />
    </dialog>
  );
}

export const Legends = () => (
  <>
    {trouble.value?.legends.map((legend) => (
      <Button
        look="primary"
        label={`Read with the legend ${legend}`}
        onClick={() => trouble.value?.retry(legend)}
      />
    ))}
  </>
);

function Tile(props: {
  name: string;
  level: Diagram | string;
  isCurrent?: boolean;
  onClick: () => void;
}) {
  const { level } = props;
  const shown = useSignal(typeof level === "string" ? null : level);
  useEffect(() => {
    if (typeof level === "string")
      void attempt(async () => (shown.value = await referee.call("diagram", [level])));
  }, [level]);
  return (
    <button type="button" class="tile" aria-current={props.isCurrent} onClick={props.onClick}>
      <div>{shown.value && <Picture scene={shown.value} aria-hidden="true" />}</div>
      <span>{props.name}</span>
    </button>
  );
}

function Open() {
  const [text, legend] = [useSignal(""), useSignal("")];
  const file = useRef<HTMLInputElement>(null);
  const earlier = useMemo(() => load("works")?.filter(({ id }) => id !== work.value.id) ?? [], []);
  const draw = () => {
    emptyRoom();
    adjust({ mode: "draw" });
    closeDialog();
  };
  return (
    <Dialog title="Open a level">
      <label>
        Paste a level, a collection, a link, or moves for the level on the board
        <textarea
          rows={7}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          placeholder={"#######\n#@ $ .#\n#######"}
          onInput={({ currentTarget }) => (text.value = currentTarget.value)}
        />
      </label>
      {trouble.value?.text && (
        <div class="banner bad" role="alert">
          <p>{trouble.value.text}</p>
          <Legends />
        </div>
      )}
      <div class="row">
        <Button
          look="primary"
          label="Open this text"
          disabled={!text.value.trim()}
          onClick={() => paste(text.value, legend.value || undefined)}
        />
        <Button icon="open" label="Choose a file" onClick={() => file.current?.click()} />
        <Button label="Draw a level" onClick={draw} />
        <Button label="Starter levels" onClick={openStarter} />
      </div>
      <input
        ref={file}
        type="file"
        hidden
        onChange={({ currentTarget: input }) => {
          if (input.files?.[0]) openFile(input.files[0], legend.value || undefined);
          input.value = "";
        }}
      />
      <details>
        <summary>The level has other characters</summary>
        <label>
          A legend: each character and then the usual one, which is # for a wall, - floor, $ a box,
          . a goal, @ the player, and * or + for either on a goal
          <input
            placeholder="X=$,O=."
            autocapitalize="off"
            onInput={({ currentTarget }) => (legend.value = currentTarget.value)}
          />
        </label>
      </details>
      {earlier.length > 0 && <h3>Your earlier work</h3>}
      <div class="tiles">
        {earlier.map((it) => (
          <Tile
            key={it.id}
            name={it.diagram.title ?? "Untitled level"}
            level={it.diagram}
            onClick={() => {
              closeDialog();
              enqueue(() =>
                resume({ ...it, source: it.source === "drawing" ? it.source : "paste" }),
              );
            }}
          />
        ))}
      </div>
    </Dialog>
  );
}

function Levels() {
  const { title = "Levels", levels = [], index = 0 } = shelf.value ?? {};
  const first = useSignal(index - (index % PAGE));
  const starts = Array.from({ length: Math.ceil(levels.length / PAGE) }, (_, page) => page * PAGE);
  return (
    <Dialog title={title}>
      {starts.length > 1 && (
        <select
          aria-label="Levels to show"
          value={first.value}
          onChange={({ currentTarget }) => (first.value = Number(currentTarget.value))}
        >
          {starts.map((start) => (
            <option value={start}>
              Levels {start + 1} to {Math.min(start + PAGE, levels.length)}
            </option>
          ))}
        </select>
      )}
      <div class="tiles">
        {levels.slice(first.value, first.value + PAGE).map((entry, offset) => {
          const place = first.value + offset;
          const name =
            entry.title && entry.title !== String(place + 1)
              ? `${place + 1}. ${entry.title}`
              : `Level ${place + 1}`;
          return (
            <Tile
              key={place}
              name={name}
              level={entry.text}
              isCurrent={place === index}
              onClick={() => pick(() => place)}
            />
          );
        })}
      </div>
    </Dialog>
  );
}

const Help = () => (
  <Dialog title="Help">
    <p>
      Push every box onto a goal. The solver runs on this device: nothing is sent anywhere, and the
      page works offline once it has loaded. “Optimal” and “no solution” are always proofs.
    </p>
    <dl>
      <dt>LURD</dt>
      <dd>Moves as text: left, up, right and down, with a capital for a push.</dd>
      <dt>Dead square</dt>
      <dd>A cell from which a box can reach no goal.</dd>
      <dt>Spare cell</dt>
      <dd>
        Floor or a box on its goal that could be a wall, or a wall that could be floor, with no
        change to the best solution’s cost. Change one at a time.
      </dd>
      <dt>Difficulty</dt>
      <dd>The predicted percentage of games in which people fail to solve the level.</dd>
    </dl>
    <h3>Keys</h3>
    <dl>
      <dt>
        <kbd>Arrows</kbd>
      </dt>
      <dd>Move. On other grids, 7, 9, 1 and 3 go diagonally</dd>
      {KEYS.map(([keys, meaning]) => (
        <>
          <dt>
            {keys.map((key) => (
              <kbd>{key}</kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </>
      ))}
      <dt>
        {["#", "$", ".", "@", "-"].map((key) => (
          <kbd>{key}</kbd>
        ))}
      </dt>
      <dd>
        While drawing, with the board in focus: a wall, a box, a goal, the player, or floor at the
        cursor. The arrows move the cursor, and Space uses the tool
      </dd>
    </dl>
  </Dialog>
);

export function Dialogs() {
  const Shown = dialog.value && { open: Open, levels: Levels, help: Help }[dialog.value];
  return Shown && <Shown />;
}
