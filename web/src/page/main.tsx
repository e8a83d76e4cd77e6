// Starts the page. The board is drawn at once, and whatever needs the engine waits in a queue.

import { effect } from "@preact/signals";
import { render } from "preact";
import { diagram } from "./game.js";
import { onKeyDown } from "./keys.js";
import { keepWork, openAddress, openFile, openPage, paste } from "./opening.js";
import "./style.css";
import { loadEngine } from "./threads.js";
import { App } from "./view/App.js";

function receive(event: Event, data: DataTransfer | null) {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  const isForField =
    event.target instanceof Element && event.target.matches("textarea, input:not([type])");
  if (text && isForField) return;
  event.preventDefault();
  if (text) paste(text);
  else if (file) openFile(file);
}

openPage();
keepWork();
render(<App />, document.body);

addEventListener("keydown", onKeyDown);
addEventListener("hashchange", () => openAddress(history.state));
addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());

effect(() => {
  document.title = `${diagram.value.title ?? "Sokoban solver"} · sokosolve`;
});

// The service worker waits for the engine, to copy it from the browser's cache. Only a page that is
// served securely can have one; without it, the page still works offline until it is reloaded.
loadEngine()
  .then(() => navigator.serviceWorker.register("./offline.js"))
  .catch(() => undefined);
