// Runs the package's functions off the page's thread. threads.ts is the other end.

import * as sokosolve from "../package/index.js";

export type Functions = Omit<typeof sokosolve, "SokosolveError" | "configure">;

export type Order =
  | { module: WebAssembly.Module; memory: number }
  | { id: number; name: keyof Functions; args: unknown[] };

export type Reply = { id: number } & (
  | { progress: sokosolve.Result }
  | { answer: unknown }
  | { error: Pick<sokosolve.SokosolveError, "message" | "code" | "legends"> }
);

const reply = (message: Reply) => {
  postMessage(message);
};

addEventListener("message", ({ data: order }: MessageEvent<Order>) => {
  if ("module" in order) {
    sokosolve.configure(order);
    return;
  }
  const { id, name, args } = order;
  if (name === "solve" || name === "optimize") {
    const onProgress = (progress: sokosolve.Result) => {
      reply({ id, progress });
    };
    Object.assign(args.at(-1) as object, { onProgress });
  }
  (sokosolve[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (answer) => {
      reply({ id, answer });
    },
    (error: unknown) => {
      const { message, code, legends } = sokosolve.SokosolveError.from(error);
      reply({ id, error: { message, code, legends } });
    },
  );
});
