import { createFairQueue } from "../../../platform/jobs/fair-queue.ts";
import { createSandbox, OverLimit } from "../../../platform/jobs/sandbox.ts";
import type { Extent } from "../../attachments/extent.ts";
import { FORMATS, type Format, formatOf, titlesOf } from "./formats.ts";
import type { work } from "./inspector.ts";

type Verdict = ({ ok: true; format: Format } & Extent) | { ok: false; reason: string };

/** Less memory than rendering gets, so that a file that passes can be rendered too. */
const LIMITS = { maxMemoryBytes: 400 * 1024 * 1024, maxMs: 30_000 };

// The concurrency limit is for the whole process, since all labs share the machine's memory.
const inTurn = createFairQueue(2, { most: 64, what: "uploads of this lab" });

/** Judges a file by its content. Parsing happens in a process of its own, which a bad file may kill. */
export async function inspectUpload(
  path: string,
  accepted: readonly Format[],
  { labId, limits = LIMITS }: { labId?: number; limits?: typeof LIMITS } = {},
): Promise<Verdict> {
  const found = await formatOf(path);
  if (found === "empty") return { ok: false, reason: "The file is empty." };
  const format = accepted.find((candidate) => candidate === found);
  if (!format) {
    const actual =
      found === "png" || found === "jpeg" || found === "pdf" ? `is a ${FORMATS[found].title}` : "is not";
    return {
      ok: false,
      reason: `Upload a ${titlesOf(accepted)} file. Judged by its content, this one ${actual}.`,
    };
  }
  if (format === "text") return { ok: true, format };
  const sandbox = createSandbox<typeof work>(import.meta.url, "inspector", limits);
  const finding = await inTurn(() => sandbox.run({ path, format }, limits.maxMs), labId).catch(
    (error: unknown) => {
      if (!(error instanceof OverLimit)) throw error;
      return { refusal: "The file takes too much time or memory to open. Export a smaller or simpler copy." };
    },
  );
  return "refusal" in finding ? { ok: false, reason: finding.refusal } : { ok: true, format, ...finding };
}
