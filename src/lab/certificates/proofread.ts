import { setTimeout as sleep } from "node:timers/promises";
import { wholeLab } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { unpack } from "../../platform/database/packed.ts";
import { clientResults } from "../../rules/results/client-results.ts";
import type { Warning } from "../../rules/results/lab-data.ts";
import { getLab } from "../accounts/labs.ts";
import { draftSnapshot } from "../publishing/freeze.ts";
import { resultsIn } from "../samples/revision-text.ts";
import type { PreparedSubmission } from "../submissions/submit.ts";
import { composeCertificate } from "./document/compose.ts";
import { RenderFailure } from "./pdf/render-job.ts";
import type { Renderer } from "./pdf/renderer.ts";

/** All but the Latin, Greek, Cyrillic and signs that the bundled font is known to have. */
export const UNCOMMON = /[^ -~\u00a1-\u00ac\u00ae-\u0148\u014a-\u017fΑ-ΡΣ-Ωα-ωЀ-џ–—‘’“”•…‰€™−≈≤≥]/gu;

/** Each missing character costs a trial render. */
const MOST_CHARACTERS = 100;
const PATIENCE_MS = 5000;

/**
 * Warns of characters that the certificate could not print. Ordinary text skips the renderer, and a
 * submission does not wait for a busy one: rendering the PDF later reports the same in `coa_problems`.
 */
export async function proofread(
  db: Db,
  renderer: Renderer,
  { sample, submission, judgment }: PreparedSubmission,
): Promise<Warning[]> {
  // Most submissions are plain ASCII, which is far quicker to tell than searching the results.
  const isPlain = !submission.merge && isPlainAscii(submission.text);
  const texts = isPlain ? [sample.fields] : [sample.fields, unpack(judgment.packed.results)];
  if (judgment.packed.skip_coa || texts.every((json) => json.search(UNCOMMON) < 0)) return [];

  const lab = await getLab(db, wholeLab(sample.lab_id));
  const shown = clientResults(resultsIn(judgment));
  const certificate = composeCertificate(await draftSnapshot(db, lab, sample, shown), shown);
  const characters = [...new Set(JSON.stringify(certificate).match(UNCOMMON))].slice(0, MOST_CHARACTERS);
  const checked = renderer.proofread(characters.join(" "), sample.lab_id).catch((error: unknown) => {
    if (error instanceof ApiError || error instanceof RenderFailure) return [];
    throw error;
  });
  const messages = await Promise.race([checked, sleep(PATIENCE_MS, [], { ref: false })]);
  return messages.map((message) => ({
    code: "unprintable_character",
    message,
    error_category: null,
    error_field: null,
  }));
}

function isPlainAscii(json: string): boolean {
  return Buffer.byteLength(json) === json.length && !json.includes("\\u");
}
