// Loads the WebAssembly module, and passes JSON to it. src/bindings/wasm.rs is the other side.

import { SokosolveError } from "./error.js";
import type { Cell, Configuration } from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  reserve: (length: number) => number;
  call: (length: number) => void;
}

interface Refusal {
  error: string;
  code: string;
  status?: string;
  legends?: string[];
  position?: Cell;
}

/** Sends one call to an instance of the module, and returns its answer. It throws a refusal. */
export type Engine = (call: object, bytes?: Uint8Array) => unknown;

const configuration: Configuration = {};
let loading: Promise<Engine> | undefined;

/** Changes where the engine comes from, or its memory. Runs that have begun are not affected. */
export function configure(change: Configuration) {
  Object.assign(configuration, change);
  loading = undefined;
}

async function compile() {
  const url = new URL("./sokosolve.wasm", import.meta.url);
  const node = (globalThis as Partial<typeof globalThis>).process;
  if (node && url.protocol === "file:") {
    return WebAssembly.compile(node.getBuiltinModule("node:fs").readFileSync(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function instantiate(): Promise<Engine> {
  let [said, crash] = ["", undefined as SokosolveError | undefined];
  // An address past 2 GiB arrives as a negative number.
  const view = (at: number, length: number) =>
    new Uint8Array(exports.memory.buffer, at >>> 0, length >>> 0);
  const host = {
    now: () => performance.now(),
    reply: (at: number, length: number) => (said = new TextDecoder().decode(view(at, length))),
  };
  const instance = await WebAssembly.instantiate((configuration.module ??= await compile()), {
    host,
  });
  const exports = instance.exports as unknown as Exports;

  const engine: Engine = (call, bytes = new Uint8Array()) => {
    if (crash) throw crash;
    const wellFormed = (_: string, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value;
    const json = new TextEncoder().encode(JSON.stringify(call, wellFormed));
    try {
      said = "";
      const input = view(exports.reserve(json.length + bytes.length), json.length + bytes.length);
      input.set(json);
      input.set(bytes, json.length);
      exports.call(json.length);
    } catch (cause) {
      // Nothing unwinds in the module, so the next function gets a new instance. A panic has left
      // its message; a refused allocation traps without one.
      loading = undefined;
      const isSilent =
        cause instanceof WebAssembly.RuntimeError && cause.message.includes("unreachable");
      throw (crash = SokosolveError.from(said || (isSilent ? "out of memory" : cause)));
    }
    const answer = JSON.parse(said) as Partial<Refusal> | null;
    // A verdict that moves are illegal has a code too, but is an answer.
    if (!answer?.code || answer.status === "illegal") return answer;
    throw new SokosolveError(answer.error ?? "", answer.code, answer.legends, answer.position);
  };
  if (configuration.memory !== undefined) engine({ configure: { memory: configuration.memory } });
  return engine;
}

/** The instance that all functions share. After a failure to load it, the next call tries again. */
export function load() {
  return (loading ??= instantiate().catch((cause: unknown) => {
    loading = undefined;
    throw cause;
  }));
}
