import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { PAGES } from "./src/pages.ts";

/** Compressed once here, so that the server only has to send the smaller file. */
const precompress: Plugin = {
  name: "precompress",
  async writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css|svg)$/.test(name))) {
      const bytes = await readFile(join(dir, name));
      await writeFile(join(dir, `${name}.gz`), gzipSync(bytes));
      await writeFile(join(dir, `${name}.br`), brotliCompressSync(bytes));
    }
  },
};

/** Tells the server at which addresses to hand out the console. */
const addresses: Plugin = {
  name: "addresses",
  generateBundle() {
    const source = JSON.stringify(PAGES.map(({ path }) => path));
    this.emitFile({ type: "asset", fileName: "addresses.json", source });
  },
};

/** Large, and only for the pages that draw a barcode or a QR code. */
const CODES = /orders\/codes\.tsx|node_modules\/(jsbarcode|qrcode|dijkstrajs)\//;

export default defineConfig({
  plugins: [react(), precompress, addresses],
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    // One style sheet, so that a page looks the same whichever pages were opened before it.
    cssCodeSplit: false,
    chunkSizeWarningLimit: 700,
    // What many pages share comes as one file, not as dozens of small ones.
    rolldownOptions: {
      output: {
        codeSplitting: { groups: [{ name: "shared", minShareCount: 3, test: (id) => !CODES.test(id) }] },
      },
    },
    license: { fileName: "licenses.md" },
  },
  // `npx vite console` reloads on every edit, and leaves the rest to a running `assay serve`.
  server: { proxy: { "^/(v0|files|c|docs)(/|$)": "http://127.0.0.1:8080" } },
});
