// Runs in the sandbox that `createRenderer` makes.
import { type Parcel, pack, unpack } from "./parcel.ts";
import type { Dossier, PackedRenderJob, Proof, RenderJob } from "./render-job.ts";
import { createRenderPdf } from "./render-pdf.ts";

const render = createRenderPdf(JSON.parse(process.env.FONT_DIRS ?? "[]"));

async function unpacked(job: PackedRenderJob): Promise<RenderJob> {
  const files = new Map<string, Uint8Array>();
  for (const [sha256, parcel] of job.files) files.set(sha256, await unpack(parcel));
  return { ...job, files };
}

export async function work(
  job: PackedRenderJob | Proof | Dossier,
): Promise<{ pdf: Parcel; warnings: string[] }> {
  const { pdf, warnings } = await render("files" in job ? await unpacked(job) : job);
  return { pdf: await pack(pdf), warnings };
}
