// Tests the package as `npm pack` makes it, installed in a project of its own.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import type * as Package from "../src/package/index.js";
import { HALL, LARGE, ROOM, STARTER } from "./levels.js";
import { serve } from "./server.js";

let project: string;
let sokosolve: typeof Package;

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8" });

test.beforeAll(async () => {
  project = mkdtempSync(join(tmpdir(), "sokosolve-"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  writeFileSync(join(project, "all.js"), 'export * from "sokosolve";');
  const packed = run("npm", "pack", "--silent", "--ignore-scripts", resolve(".")).trim();
  run("npm", "install", "--offline", "--no-audit", `./${packed}`);
  sokosolve = (await import(pathToFileURL(join(project, "all.js")).href)) as typeof Package;
});

test.afterAll(() => {
  rmSync(project, { recursive: true });
});

test("solve answers with the fields of solving", async () => {
  expect(await sokosolve.solve(HALL, { metric: "moves", timeLimit: 1000, first: false })).toEqual({
    ...{ file: "-", level: 1, title: null, status: "solved", solution: "rRR", moves: 3, pushes: 2 },
    ...{ metric: "moves", proven: "primary", lower_bound: 3, error: null },
    ...{ seconds: expect.any(Number), nodes: expect.any(Number) },
  });
});

test("a level that starts solved needs a push, as in the program", async () => {
  expect(await sokosolve.solve("#####\n#@* #\n#####")).toMatchObject({ status: "unsolvable" });
});

test("the node counts equal the native ones", async () => {
  const { levels, runs } = JSON.parse(readFileSync("../tests/node_counts.json", "utf8")) as {
    levels: Record<string, string>;
    runs: {
      level: string;
      options: { node_limit: number };
      nodes: number;
      cost: number[] | null;
    }[];
  };
  expect(runs.length).toBeGreaterThan(0);
  for (const { level, options, nodes, cost } of runs) {
    const { node_limit: maxNodes, ...rest } = options;
    const found = await sokosolve.solve(levels[level] ?? "", { maxNodes, ...rest });
    expect
      .soft([found.nodes, found.moves, found.pushes], `${level} ${JSON.stringify(options)}`)
      .toEqual([nodes, ...(cost ?? [null, null])]);
  }
});

test("every other function answers", async () => {
  const { analyze, check, diagram, draw, generate, hint, optimize, play } = sokosolve;
  const { reachable, read, render, review, route, verify, write } = sokosolve;
  expect(await optimize(HALL, "rlrRR")).toMatchObject({ solution: "rRR", given_moves: 5 });
  expect(await hint(ROOM.split("\n"), { after: "Ru" })).toMatchObject({ hint: "dR" });
  expect(await check(ROOM, { after: "RurDlu", explain: true })).toMatchObject({
    status: "dead",
    lost_with: 4,
  });
  expect(await verify(HALL, "rRu")).toMatchObject({ status: "illegal", step: 3 });
  expect((await analyze(HALL)).cells.dead_squares).toEqual([[1, 1]]);
  expect((await review(ROOM)).spare_floor).toContainEqual([1, 1]);
  expect(await route(ROOM, { box: [2, 2], to: [4, 2] })).toMatchObject({ solution: "RR" });
  expect(await reachable(HALL)).toHaveLength(2);
  expect(await render(HALL)).toMatch(/^<svg/);
  expect((await read(STARTER)).levels).toHaveLength(12);
  expect((await draw(await diagram(HALL))).rows.join("\n")).toBe(HALL);
  expect((await play(HALL, { moves: "rr" })).steps[1]).toEqual({
    move: "R",
    to: [3, 1],
    box: [4, 1],
  });
  expect(await write(HALL, { moves: "rrr" })).toContain("Solution 3/2\nrRR");
  const [made] = (await generate(1, { size: "7x7", boxes: 2, seed: 1 })).levels;
  expect(await verify(made?.board ?? "", made?.solution ?? "")).toMatchObject({ status: "solves" });
});

test("the page has the colours of the pictures", async () => {
  const picture = await sokosolve.render("########\n#+$* $.#\n########");
  const styles = ["picture", "style"]
    .map((name) => readFileSync(`src/page/${name}.css`, "utf8"))
    .join();
  const colours = picture.match(/#[0-9a-f]{6}\b/g) ?? ["no colours"];
  expect(colours.filter((colour) => !styles.includes(colour))).toEqual([]);
});

test("faulty input is refused with a code", async () => {
  await expect(sokosolve.solve("#####\n#@$.#\n## ##")).rejects.toMatchObject({
    name: "SokosolveError",
    code: "invalid-level",
    position: [2, 2],
  });
  await expect(sokosolve.solve(HALL, { after: "u" })).rejects.toMatchObject({
    code: "illegal-moves",
  });
  await expect(sokosolve.solve(HALL, { speed: 1 } as object)).rejects.toMatchObject({
    code: "bad-request",
  });
  await expect(sokosolve.read("\ud800 prose")).rejects.toBeInstanceOf(sokosolve.SokosolveError);
});

test("a search reports its progress, runs beside another, and can be ended", async () => {
  const stop = new AbortController();
  const onProgress = ({ solution }: Package.Result) => {
    if (solution) stop.abort();
  };
  const large = sokosolve.solve(LARGE, { metric: "moves", signal: stop.signal, onProgress });
  expect((await sokosolve.solve(HALL)).solution).toBe("rRR");
  expect(stop.signal.aborted).toBe(false);
  expect(await large).toMatchObject({ status: "solved", proven: "none" });
});

test("an allocation that the host refuses is an error, and the next call works", () => {
  // A search may outlast a refusal, so the text alone is larger than the host allows.
  const script = `import { solve } from "sokosolve";
    const text = ${JSON.stringify(HALL)} + "\\n; a note".repeat(2_000_000);
    await solve(text).catch((error) => console.log(error.code, error.message));
    console.log((await solve(${JSON.stringify(HALL)})).solution);`;
  const output = run(
    process.execPath,
    "--wasm-max-mem-pages=200",
    "--input-type=module",
    "-e",
    script,
  );
  expect(output).toBe("crashed out of memory\nrRR\n");
});

test("the examples in the docs have the right types, and print what they say", () => {
  const examples = [...readFileSync("../docs/web.md", "utf8").matchAll(/```js\n([^`]+)```/g)];
  const source = examples.map(([, code]) => code).join("");
  writeFileSync(join(project, "example.ts"), source);
  run(resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "example.ts");
  const promised = [...source.matchAll(/^console\.log.* \/\/ (.*\n)/gm)].map(([, line]) => line);
  expect(promised.length).toBeGreaterThan(0);
  expect(run(process.execPath, "example.js")).toBe(promised.join(""));
});

test("it runs in a browser, without a bundler", async ({ page }) => {
  const script = `import { solve } from "./node_modules/sokosolve/lib/index.js";
    document.title = (await solve(${JSON.stringify(HALL)})).solution;`;
  writeFileSync(join(project, "index.html"), `<script type="module">${script}</script>`);
  const site = await serve(project);
  await page.goto(site.url);
  await expect(page).toHaveTitle("rRR");
  site.close();
});

test("its version is the crate's", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
  expect(readFileSync("../Cargo.toml", "utf8")).toContain(
    `name = "sokosolve"\nversion = "${version}"`,
  );
});
