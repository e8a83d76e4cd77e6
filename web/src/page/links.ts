// Links to levels: our own, and those of other players.

import { SokosolveError } from "../package/error.js";
import type { Diagram } from "../package/types.js";

/** What a link holds. The engine reads the text, as it would a paste. */
export interface Linked {
  text: string;
  legend?: string | undefined;
  title?: string | undefined;
  moves?: string | undefined;
}

/** The part of our link from its `#` on. */
export function fragmentOf(diagram: Diagram, moves: string) {
  const isLabelled = [...diagram.boxes, ...diagram.goals].some(([, , label]) => label);
  const isPlain = diagram.tiling === "square" && diagram.players.length < 2 && !isLabelled;
  // A variant needs the keys under its rows.
  const level = isPlain ? diagram.rows.join("|") : diagram.text;
  const fields = Object.entries({ level, title: isPlain ? diagram.title : "", moves });
  const spell = ([name, value]: [string, string | null]) =>
    value ? [`${name}=${encodeURIComponent(value.toWellFormed())}`] : [];
  return `#${fields.flatMap(spell).join("&")}`;
}

const damaged = (cause: string) =>
  new SokosolveError(`the link is damaged: ${cause}`, "unreadable");

/** The level in a link, if it has one. It throws if the link is damaged. */
export function readLink(address: string): Linked | undefined {
  const start = /^(?:https?:|file:)[^?#\s]*[?#](.*)$/.exec(address.trim())?.[1];
  if (start === undefined) return undefined;
  // A plus is a player on a goal, not a space. A fragment may follow a query.
  const fields = new URLSearchParams(start.replace(/#(?=\w+=)/, "&").replaceAll("+", "%2B"));
  const field = (name: string) => fields.getAll(name).at(-1);
  const rowsOf = (text: string) => (text.includes("\n") ? text : text.replaceAll("|", "\n"));
  const decoded = (base64: string) => {
    try {
      return atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    } catch {
      throw damaged("its level is not base64");
    }
  };

  const [level, base64] = [field("level") ?? field("puzzle"), field("base64")];
  const [grid, width, lvl] = [field("grid"), Number(field("w")), field("lvl")];
  if (level) return { text: rowsOf(level), title: field("title"), moves: field("moves") };
  if (base64) return { text: rowsOf(decoded(base64)) };
  if (lvl) return { text: rowsOf(lvl), legend: "H=#,a=@,x=+" };
  if (!grid) return undefined;
  if (!Number.isInteger(width) || width < 1) throw damaged("it has no width");
  const rows = decoded(grid).match(new RegExp(`.{1,${width}}`, "g")) ?? [];
  return { text: rows.join("\n"), legend: "web", title: field("name")?.replaceAll("+", " ") };
}
