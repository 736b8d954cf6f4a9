import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: "licenses.md" },
  },
  // `npx vite console` reloads on every edit, and leaves the rest to a running `assay serve`.
  server: { proxy: { "^/(v0|files|c|docs)(/|$)": "http://127.0.0.1:8080" } },
});
