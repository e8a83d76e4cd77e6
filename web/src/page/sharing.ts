// Getting a level and its moves out.

import { diagram, shared } from "./game.js";
import { fragmentOf } from "./links.js";
import { enqueue, tell } from "./notices.js";
import { solution } from "./solving.js";
import { referee } from "./threads.js";

export function copy(text: string, name: string) {
  // A page that is not served securely has no clipboard, and a browser may refuse it.
  (async () => navigator.clipboard.writeText(text))().then(
    () => {
      tell(`${name} copied.`);
    },
    () => prompt(`${name}, to copy:`, text),
  );
}

export function copyLink() {
  copy(location.origin + location.pathname + fragmentOf(diagram.value, shared.value), "Link");
}

/** Saves the level as a file, with the best solution or else the game so far. */
export function download() {
  enqueue(async () => {
    const { text, title } = diagram.value;
    const file = await referee.call("write", [text, { moves: solution.value ?? shared.value }]);
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    const name =
      title
        ?.replace(/[^\p{L}\p{N}]+/gu, " ")
        .trim()
        .slice(0, 60) ?? "";
    Object.assign(document.createElement("a"), {
      href,
      download: `${name || "level"}.sok`,
    }).click();
    setTimeout(() => {
      URL.revokeObjectURL(href);
    }, 60_000);
  });
}
