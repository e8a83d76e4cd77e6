// Short messages, and the running of actions whose failure is to become one.

import { signal } from "@preact/signals";
import { SokosolveError } from "../package/error.js";

export const notice = signal<{ text: string; isError: boolean } | null>(null);
let fading: ReturnType<typeof setTimeout> | undefined;

/** Shows a message for a moment. An error stays until it is dismissed. */
export function tell(text: string, isError = false) {
  notice.value = { text, isError };
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => (notice.value = null), 3000);
}

/** The engine's messages are clauses. This makes a sentence of one. */
export const sentence = (text: string) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

export const count = (number: number, noun: string, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function explain(cause: unknown) {
  const { code, message } = SokosolveError.from(cause);
  if (code !== "crashed") return sentence(message);
  return `The solver broke down, perhaps for lack of memory (${message}). Your work is kept, and you can go on.`;
}

/** Runs an action, and tells of its failure. Being stopped is no failure. */
export async function attempt(action: () => unknown) {
  try {
    await action();
  } catch (cause) {
    if (SokosolveError.from(cause).code !== "stopped") tell(explain(cause), true);
  }
}

let queue = Promise.resolve();

/** Runs an action after those before it, so that quick key presses each see the last one's result. */
export function enqueue(action: () => unknown) {
  queue = queue.then(() =>
    attempt(async () => {
      await settle();
      await action();
    }),
  );
}

let opening: (() => unknown) | undefined;

/** Enqueues the action that all others depend on. If the engine fails to load, the next retries it. */
export function enqueueOpening(action: () => unknown) {
  opening = action;
  enqueue(() => undefined);
}

async function settle() {
  const action = opening;
  opening = undefined;
  try {
    await action?.();
  } catch (cause) {
    if (SokosolveError.from(cause).code === "not-loaded") opening ??= action;
    throw cause;
  }
}
