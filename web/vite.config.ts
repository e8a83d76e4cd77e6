import { readFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { defineConfig, transformWithOxc, type Plugin } from "vite";

/**
 * Packs the engine with Brotli, which the page undoes itself: many hosts do not compress WebAssembly,
 * and gzip leaves it over 2 MB. Hosts would act on the extension `.br`, so the file has another.
 */
const packed: Plugin = {
  name: "packed",
  enforce: "pre",
  load(id) {
    if (!id.endsWith("?brotli")) return null;
    const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 23 };
    const source = brotliCompressSync(readFileSync(id.replace("?brotli", "")), { params });
    const file = this.emitFile({ type: "asset", name: "engine.bin", source });
    return `export default import.meta.ROLLUP_FILE_URL_${file};`;
  },
};

/** A worker is handed the engine, so the package's own address of it must not add a plain copy. */
const unreferenced: Plugin = {
  name: "unreferenced",
  enforce: "pre",
  transform: (code) => code.replace('new URL("./sokosolve.wasm"', 'new URL(/* @vite-ignore */ "."'),
};

/** Writes the service worker, with the list of the files that it is to keep. */
const offline: Plugin = {
  name: "offline",
  enforce: "post",
  async generateBundle(_, bundle) {
    const files = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
    const path = "src/offline/offline.ts";
    const { code } = await transformWithOxc(readFileSync(path, "utf8"), path);
    const source = `const FILES = ${JSON.stringify(files)};\n${code.replace(/^export \{\};$/m, "")}`;
    this.emitFile({ type: "asset", fileName: "offline.js", source });
  },
};

/** Ships the licences of the engine and of the crates in it. */
const notices: Plugin = {
  name: "notices",
  generateBundle() {
    for (const fileName of ["LICENSE", "THIRD-PARTY-NOTICES.txt"]) {
      this.emitFile({ type: "asset", fileName, source: readFileSync(`../${fileName}`) });
    }
  },
};

export default defineConfig({
  base: "./",
  build: { modulePreload: false, license: { fileName: "licences.md" } },
  plugins: [packed, offline, notices],
  worker: { plugins: () => [unreferenced] },
});
