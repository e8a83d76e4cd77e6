import { readFileSync } from "node:fs";
import { defineConfig, transformWithOxc, type Plugin } from "vite";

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
  plugins: [offline, notices],
});
