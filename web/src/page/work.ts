// What the user is working on, and how it is kept in the browser.

import { signal } from "@preact/signals";
import starter from "../../../levels/starter.xsb?raw";
import type { Cell, Diagram, Entry, Metric, Piece, Result } from "../package/types.js";
import { fragmentOf } from "./links.js";
import { tell } from "./notices.js";

/** A level, and all that has been done with it. */
export interface Work {
  id: string;
  diagram: Diagram;
  /** Where the level came from. A drawing is changed in place; any other level is copied first. */
  source: "collection" | "paste" | "drawing";
  /** The steps played, and then those that can be followed or redone. */
  moves: string;
  /** How many of the steps the board shows. */
  at: number;
  /** How many of the steps are the user's own. The rest are a solution to follow. */
  own: number;
  /** The last search, with the moves that it started after and their number. */
  answer: { after: string; moves: number; result: Result } | null;
}

export interface Shelf {
  title: string;
  levels: Entry[];
  /** The place of the level that was opened last. */
  index: number;
}

export interface Settings {
  mode: "solve" | "play" | "draw";
  metric: Metric;
  /** Moves a second. */
  speed: number;
}

interface Stored {
  works: Work[];
  shelf: Omit<Shelf, "index">;
  index: number;
  settings: Settings;
  /** The id of the work that this tab shows. */
  shown: string;
}

const KEPT_WORKS = 60;
/** Browsers refuse addresses that are much longer. */
const LONGEST_ADDRESS = 100_000;
const storageKey = (name: string) => `sokosolve.1.${name}`;
const storageOf = (name: keyof Stored) => (name === "shown" ? sessionStorage : localStorage);

export function load<Name extends keyof Stored>(name: Name) {
  try {
    const text = storageOf(name).getItem(storageKey(name));
    return text ? (JSON.parse(text) as Stored[Name]) : undefined;
  } catch {
    return undefined;
  }
}

/** Stores a value, and says whether the browser took it. */
export function store<Name extends keyof Stored>(name: Name, value: Stored[Name] | undefined) {
  try {
    storageOf(name).setItem(storageKey(name), JSON.stringify(value ?? null));
    return true;
  } catch {
    return false;
  }
}

export function newWork(diagram: Diagram, source: Work["source"]): Work {
  const id = Math.random().toString(36).slice(2);
  return { id, diagram, source, moves: "", at: 0, own: 0, answer: null };
}

/** A rough picture of plain rows, to show until the engine has read them. It has no text. */
export function sketch(text: string, title: string | null): Diagram {
  const rows = text.split("\n", 128).map((row) => row.slice(0, 128));
  const where = (pattern: RegExp) =>
    rows.flatMap((row, y) => [...row.matchAll(pattern)].map(({ index }): Cell => [index, y]));
  const pieces = (pattern: RegExp) => where(pattern).map(([x, y]): Piece => [x, y, 0]);
  const isBetweenWalls = ([x, y]: Cell) =>
    [rows.slice(0, y), rows.slice(y)].every((side) => side.some((row) => row[x] === "#"));
  return {
    tiling: "square",
    walls: where(/#/g),
    floor: where(/(?<=#.*)[^#](?=.*#)/g).filter(isBetweenWalls),
    goals: pieces(/[.*+]/g),
    boxes: pieces(/[$*]/g),
    players: where(/[@+]/g),
    title,
    author: null,
    rows,
    text: "",
    error: null,
    faults: [],
  };
}

export const FIRST_TITLE = "Loading Bay";
const firstRows = starter.replaceAll("\r", "").split(`${FIRST_TITLE}\n\n`)[1]?.split("\n\n")[0];

export const work = signal(newWork(sketch(firstRows ?? "", FIRST_TITLE), "collection"));
export const shelf = signal<Shelf | null>(null);
export const settings = signal<Settings>({
  mode: "solve",
  metric: "pushes-moves",
  speed: 8,
  ...load("settings"),
});

export function update(change: Partial<Work>) {
  work.value = { ...work.peek(), ...change };
}

export function adjust(change: Partial<Settings>) {
  settings.value = { ...settings.peek(), ...change };
  store("settings", settings.peek());
}

let hasWarned = false;
let saved: Work | undefined;

/** Puts the work at the head of those that are stored, which other tabs may have changed. */
export function save() {
  const current = work.peek();
  if (current === saved || (!current.diagram.text && current.source !== "drawing")) return;
  saved = current;
  store("shown", current.id);
  const isWorthKeeping = (it: Work) => it.source !== "collection" || it.moves !== "";
  const isSuperseded = (it: Work) =>
    it.id === current.id ||
    (it.diagram.text === current.diagram.text && it.moves === current.moves);
  const others = (load("works") ?? []).filter((it) => isWorthKeeping(it) && !isSuperseded(it));
  // No drawing is dropped to make room.
  const kept = others.filter((it, place) => place < KEPT_WORKS || it.source === "drawing");
  const works = [current, ...kept];
  // The collection can be opened again, so it is the first to make room.
  const isStored = store("works", works) || (store("shelf", undefined) && store("works", works));
  if (!isStored && !hasWarned) {
    tell(
      "This browser cannot store your work. Copy a link or download the level to keep it.",
      true,
    );
  }
  hasWarned = !isStored;
}

/** Makes the address a link to the work, and notes the work in the tab's history. */
export function showAddress(moves: string) {
  const { id, diagram } = work.peek();
  const fragment = fragmentOf(diagram, moves);
  history.replaceState(
    id,
    "",
    location.pathname + (fragment.length > LONGEST_ADDRESS ? "" : fragment),
  );
}
