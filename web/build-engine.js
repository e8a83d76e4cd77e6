// Compiles the engine to src/package/sokosolve.wasm, and copies it to the package in lib/.
// SOKOSOLVE_PROFILE may name another Cargo profile than `web`.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import process from "node:process";

const target = "wasm32-unknown-unknown";
const profile = process.env.SOKOSOLVE_PROFILE ?? "web";
const build = [
  ...[
    "rustc",
    "--lib",
    "--locked",
    "--crate-type=cdylib",
    `--target=${target}`,
    `--profile=${profile}`,
  ],
  ...["--no-default-features", "--features=wasm", "--message-format=json-render-diagnostics"],
];

function cargo() {
  const rustc = spawnSync("rustc", ["--print=target-libdir", `--target=${target}`], {
    encoding: "utf8",
  });
  if (rustc.status === 0 && existsSync(rustc.stdout.trim())) return ["cargo"];
  if (spawnSync("micromamba", ["--version"]).status === 0) {
    return ["bash", "-ec", '. .ci/targets >&2; cargo "$@"', "cargo"];
  }
  process.stderr.write(
    `Rust cannot compile for WebAssembly yet. Run: rustup target add ${target}\n`,
  );
  return process.exit(1);
}

const [command, ...args] = cargo();
const messages = execFileSync(command, [...args, ...build], {
  cwd: "..",
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
  // These replace any flags that the user has for the native processor. The stack is as large as
  // searches have on other systems, or larger.
  env: { ...process.env, RUSTFLAGS: "-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=4194304" },
});
const files = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
const engine = files.findLast((file) => file.endsWith(".wasm"));

mkdirSync("lib", { recursive: true });
for (const folder of ["src/package", "lib"]) copyFileSync(engine, `${folder}/sokosolve.wasm`);
for (const name of ["LICENSE", "THIRD-PARTY-NOTICES.txt"])
  copyFileSync(`../${name}`, `lib/${name}`);
