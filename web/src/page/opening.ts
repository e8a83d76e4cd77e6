// Getting a level in: from a paste, a file, a link, a collection, or earlier work.

import { batch, effect, signal } from "@preact/signals";
import starter from "../../../levels/starter.xsb?raw";
import { SokosolveError } from "../package/error.js";
import type { Collection } from "../package/types.js";
import { diagram, isPlayable, isPlaying, setSteps, shared } from "./game.js";
import { readLink, type Linked } from "./links.js";
import { enqueue, enqueueOpening, explain, sentence, tell } from "./notices.js";
import { referee } from "./threads.js";
import {
  adjust,
  FIRST_TITLE,
  load,
  newWork,
  save,
  settings,
  shelf,
  showAddress,
  sketch,
  store,
  work,
  type Work,
} from "./work.js";

export const dialog = signal<"open" | "levels" | "help" | null>(null);

/** Why the last input was not read well, and the legends under which it can be. */
export const trouble = signal<{
  text: string | null;
  legends: string[];
  retry: (legend: string) => void;
} | null>(null);

export function closeDialog() {
  dialog.value = trouble.value = null;
}

/** Shows a work, once the engine has turned its moves into steps. */
export async function resume(next: Work) {
  const { text } = next.diagram;
  const made =
    next.moves && isPlayable(next.diagram)
      ? await referee.call("play", [text, { moves: next.moves }])
      : null;
  if (made?.error) tell(`Not all of the moves could be played. ${sentence(made.error)}`, true);
  const all = made?.steps ?? [];
  // Moves that come with a level are a solution to follow, or else a game to go on with.
  const own = Number.isFinite(next.own) ? next.own : all.at(-1)?.wins ? 0 : all.length;
  save();
  batch(() => {
    isPlaying.value = false;
    setSteps(all, { ...next, own, at: Number.isFinite(next.at) ? next.at : own });
  });
  save();
  showAddress(shared.value);
}

export async function openLevel(text: string, source: Work["source"], given: Partial<Linked> = {}) {
  const { moves, ...read } = await referee.call("diagram", [text, { title: given.title }]);
  const earlier = load("works")?.find(
    (it) => it.source !== "drawing" && it.diagram.text === read.text,
  );
  const fresh = {
    ...newWork(read, source),
    moves: given.moves ?? moves ?? "",
    at: Infinity,
    own: Infinity,
  };
  await resume(source === "collection" && earlier ? { ...earlier, source } : fresh);
}

/** Opens a level of the collection. */
export function pick(place: (index: number) => number) {
  enqueue(async () => {
    const index = place(shelf.value?.index ?? 0);
    const entry = shelf.value?.levels[index];
    if (!shelf.value || !entry) return;
    shelf.value = { ...shelf.value, index };
    store("index", index);
    await openLevel(entry.text, "collection");
    closeDialog();
  });
}

function shelve({ title, levels }: Collection, name: string) {
  const stored = { title: title ?? name, levels };
  shelf.value = { ...stored, index: 0 };
  store("index", 0);
  if (!store("shelf", stored)) {
    store("shelf", undefined);
    tell(
      "The collection is too large to store, so a reload keeps only the levels that you work on.",
    );
  }
}

export function openStarter() {
  enqueue(async () => {
    shelve(await referee.call("read", [starter]), "Starter");
    await openLevel(shelf.value?.levels[0]?.text ?? "", "collection");
    dialog.value = "levels";
  });
}

/** The address is read while the user may be busy with a dialog, which then stays open. */
type Given = Partial<Linked> & { name?: string; isAddress?: boolean };

async function read(data: string | Uint8Array, given: Given) {
  const retry = (legend: string) => {
    enqueue(() => read(data, { ...given, legend, isAddress: false }));
  };
  try {
    const collection = await referee.call("read", [
      data,
      { name: given.name, legend: given.legend },
    ]);
    const [first, second] = collection.levels;
    if (second) shelve(collection, given.name ?? "Pasted levels");
    await openLevel(first?.text ?? "", second ? "collection" : "paste", given);
    if (!given.isAddress) closeDialog();
    if (collection.warnings[0]) tell(sentence(collection.warnings[0]), true);
    if (first?.legends.length) trouble.value = { text: null, legends: first.legends, retry };
    else if (second) dialog.value = "levels";
    if (settings.value.mode === "draw" && !first?.error) adjust({ mode: "solve" });
  } catch (cause) {
    if (SokosolveError.from(cause).code === "not-loaded") throw cause;
    trouble.value = { text: explain(cause), legends: SokosolveError.from(cause).legends, retry };
    dialog.value = "open";
  }
}

/** Takes a link, moves for the level on the board, or levels. */
export function paste(text: string, legend?: string) {
  enqueue(async () => {
    const link = readLink(text);
    if (link) return read(link.text, link);
    const mayBeMoves = isPlayable(diagram.value) && !legend && !text.includes("#");
    const made = mayBeMoves
      ? await referee.call("play", [diagram.value.text, { moves: text }])
      : null;
    if (made?.error === null && made.steps.length) {
      closeDialog();
      return openLevel(diagram.value.text, "paste", { moves: text });
    }
    await read(text, { legend });
    if (made?.error && /^[lurd\s]+$/i.test(text) && !trouble.value) {
      tell(
        `Those moves do not fit the last level (${made.error}). This is the smallest level that they solve.`,
        true,
      );
    }
  });
}

export function openFile(file: File, legend?: string) {
  enqueue(async () => read(new Uint8Array(await file.arrayBuffer()), { name: file.name, legend }));
}

/**
 * Shows the first work. A reload returns to the work that the tab showed, whatever the address says:
 * Chromium reloads an older address, without its state, if the address changes at that moment.
 */
export function openPage() {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  openAddress(arrival?.type === "reload" ? load("shown") : history.state);
}

/** Shows the stored work with this id, or the address's level, or the last work, or the first level. */
export function openAddress(id: unknown) {
  const works = load("works") ?? [];
  const known = works.find((it) => it.id === id);
  // Until a link has been read, a reload is to try the link again.
  store("shown", known?.id);
  let link: Linked | undefined;
  try {
    link = known ? undefined : readLink(location.href);
  } catch (cause) {
    tell(explain(cause), true);
  }
  const last = known ?? works[0];
  if (!diagram.value.text) {
    if (link) work.value = newWork(sketch(link.text, link.title ?? null), "paste");
    else if (last) work.value = last;
  }
  enqueueOpening(async () => {
    const stored = load("shelf");
    if (stored) shelf.value = { ...stored, index: load("index") ?? 0 };
    else shelve(await referee.call("read", [starter]), "Starter");
    if (link) await read(link.text, { ...link, isAddress: true });
    else if (last) await resume(last);
    // A link that holds no level leaves its message over a level that works.
    if (!diagram.value.text && work.value.source !== "drawing") await openFirst(last);
  });
}

async function openFirst(last: Work | undefined) {
  const { levels } = await referee.call("read", [starter]);
  const index = levels.findIndex((entry) => entry.title === FIRST_TITLE);
  if (last) await resume(last);
  else {
    await openLevel(levels[index]?.text ?? "", "collection");
    if (shelf.value?.levels[index]?.title === FIRST_TITLE) shelf.value = { ...shelf.value, index };
    store("index", shelf.value?.index);
  }
}

/** Stores the work, and updates the address, soon after each change and when the page is left. */
export function keepWork() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  effect(() => {
    if (!work.value.diagram.text && work.value.source !== "drawing") return;
    // Safari allows a hundred changes of address in thirty seconds.
    timer ??= setTimeout(() => {
      timer = undefined;
      save();
      enqueue(() => showAddress(shared.value));
    }, 400);
  });
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
}
