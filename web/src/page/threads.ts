// Workers that run the package. Ending a worker stops its job at once, and frees its memory.

import startDecoder, { decompress } from "brotli-dec-wasm/web";
import decoderUrl from "brotli-dec-wasm/web/bg.wasm?url";
import { SokosolveError } from "../package/error.js";
import engineUrl from "../package/sokosolve.wasm?brotli";
import type { Result } from "../package/types.js";
import type { Functions, Order, Reply } from "./worker.js";
// The worker's code is part of the page's, so that starting one needs no network.
import PackageWorker from "./worker.js?worker&inline";

/** A quarter of the device's memory, where the browser tells it, in bytes. */
function searchMemory() {
  const guess = matchMedia("(pointer: coarse)").matches ? 2 : 4;
  const gibibytes = (navigator as { deviceMemory?: number }).deviceMemory ?? guess;
  return Math.floor((Math.min(gibibytes, 8) / 4) * 2 ** 30);
}

async function download(url: string) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Fetches the engine, once. After a failure, the next call tries again. */
export function loadEngine() {
  return (compiled ??= (async () => {
    try {
      const [engine, decoder] = await Promise.all([download(engineUrl), download(decoderUrl)]);
      await startDecoder({ module_or_path: decoder });
      return await WebAssembly.compile(decompress(engine) as Uint8Array<ArrayBuffer>);
    } catch (cause) {
      compiled = undefined;
      const { message } = SokosolveError.from(cause);
      throw new SokosolveError(`the solver could not be loaded (${message})`, "not-loaded");
    }
  })());
}

interface Job {
  resolve: (answer: never) => void;
  reject: (error: SokosolveError) => void;
  onProgress: ((result: Result) => void) | undefined;
}

export class Thread {
  #worker: Worker | undefined;
  #jobs = new Map<number, Job>();
  #lastId = 0;

  call<Name extends keyof Functions>(
    name: Name,
    args: Parameters<Functions[Name]>,
    onProgress?: (result: Result) => void,
  ): Promise<Awaited<ReturnType<Functions[Name]>>> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#jobs.set(id, { resolve, reject, onProgress });
      const send = (module: WebAssembly.Module) => {
        if (this.#jobs.has(id)) this.#start(module).postMessage({ id, name, args } satisfies Order);
      };
      loadEngine()
        .then(send)
        .catch((cause: unknown) => {
          this.end(SokosolveError.from(cause));
        });
    });
  }

  /** Ends the jobs that are running, if any. An idle worker stays, with what it has learnt. */
  stop() {
    if (this.#jobs.size) this.end();
  }

  /** Ends the worker. Its jobs fail with this error. */
  end(error = new SokosolveError("stopped", "stopped")) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const job of this.#jobs.values()) job.reject(error);
    this.#jobs.clear();
  }

  #start(module: WebAssembly.Module) {
    if (this.#worker) return this.#worker;
    const worker = (this.#worker = new PackageWorker());
    worker.postMessage({ module, memory: searchMemory() } satisfies Order);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.end(SokosolveError.from(event.message || "no cause given"));
    };
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      const job = this.#jobs.get(reply.id);
      if ("progress" in reply) return job?.onProgress?.(reply.progress);
      this.#jobs.delete(reply.id);
      if ("answer" in reply) return job?.resolve(reply.answer as never);
      const { message, code, legends } = reply.error;
      return job?.reject(new SokosolveError(message, code, legends));
    };
    return worker;
  }
}

/** For what takes no search: reading, drawing and playing. It is never stopped. */
export const referee = new Thread();
