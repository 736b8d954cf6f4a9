// Runs in the sandbox that `createRenderer` makes.
import { type Parcel, pack, unpack } from "./parcel.ts";
import type { Dossier, PackedRenderJob, Proof, RenderJob } from "./render-job.ts";
import { createRenderPdf } from "./render-pdf.ts";

const render = createRenderPdf(JSON.parse(process.env.FONT_DIRS ?? "[]"));

/** V8 sees little of a PDF's size, so left to itself it keeps hundreds of them that nothing uses. */
const JOBS_BETWEEN_COLLECTIONS = 25;
let jobs = 0;

async function unpacked(job: PackedRenderJob): Promise<RenderJob> {
  const files = new Map<string, Uint8Array>();
  for (const [sha256, parcel] of job.files) files.set(sha256, await unpack(parcel));
  return { ...job, files };
}

export async function work(
  job: PackedRenderJob | Proof | Dossier,
): Promise<{ pdf: Parcel; warnings: string[] }> {
  if (++jobs % JOBS_BETWEEN_COLLECTIONS === 0) globalThis.gc?.();
  const { pdf, warnings } = await render("files" in job ? await unpacked(job) : job);
  return { pdf: await pack(pdf), warnings };
}
