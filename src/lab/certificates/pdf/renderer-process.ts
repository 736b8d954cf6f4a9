import { pack, unpack } from "./parcel.ts";
import type { PackedRenderJob, Proof, RenderJob, Reply } from "./render-job.ts";
import { createRenderPdf } from "./render-pdf.ts";

// The program that `createRenderer` starts. Its arguments are font folders; it ends when its parent does.
const render = createRenderPdf(process.argv.slice(2));

async function unpacked(job: PackedRenderJob): Promise<RenderJob> {
  const files = new Map<string, Uint8Array>();
  for (const [sha256, parcel] of job.files) files.set(sha256, await unpack(parcel));
  return { ...job, files };
}

async function answer(job: PackedRenderJob | Proof) {
  const { pdf, warnings } = await render("text" in job ? job : await unpacked(job));
  return { pdf: await pack(pdf), warnings };
}

process.on("message", async (job: PackedRenderJob | Proof) => {
  const outcome = await answer(job).catch((error: Error) => ({ failure: error.message }));
  const reply: Reply = { ...outcome, memoryBytes: process.memoryUsage.rss() };
  if (process.connected) process.send?.(reply);
});

// A terminal or service manager signals the whole group, and the parent may still be finishing a request.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
