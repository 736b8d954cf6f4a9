import { isDeepStrictEqual } from "node:util";
import { fromJson, toJson } from "../../../../platform/database/json.ts";
import { readIntact } from "../../../../platform/files/read-intact.ts";
import type { Services } from "../../../../platform/services.ts";
import { compareHeld, type HeldRow } from "../../../../rules/states/metrc/compare.ts";
import { getPublication } from "../../../samples/publications.ts";
import { getSampleRow } from "../../../samples/sample-rows.ts";
import type { SampleRow } from "../../../samples/tables.ts";
import { isOverturned, reissueCauses } from "../../state-facts.ts";
import type { Metrc } from "../api/client.ts";
import { MetrcError } from "../api/transport.ts";
import type { FilingFacts } from "../filing-rows.ts";
import { planFiling } from "../plan.ts";
import type { Outgoing } from "../tables.ts";
import type { Progress } from "./progress.ts";

const MAX_PDF_BYTES = 5_000_000;

/** Metrc does not yet show what was sent. Reading again may help. */
export class NotYet extends Error {}

/** Going on could file something twice or wrongly. */
export class NeedsPerson extends Error {
  readonly columns: Partial<FilingFacts>;

  constructor(message: string, columns: Partial<FilingFacts> = {}) {
    super(message);
    this.columns = columns;
  }
}

interface FilingAttempt {
  services: Services;
  metrc: Metrc;
  sample: Pick<SampleRow, "lab_id" | "id">;
  outgoing: Outgoing;
  progress: Progress;
  signal: AbortSignal;
}

/** Records, attaches and releases. It starts from what Metrc holds, so it can be run again after a stop at any point. */
export async function sendFiling(attempt: FilingAttempt): Promise<void> {
  const { metrc, outgoing, progress } = attempt;
  const { filing } = progress;
  const readHolding = async () => compareHeld(outgoing.rows, await metrc.results(outgoing.tag));

  let holding = await readHolding();
  if (holding.found === "none" && filing.step === null) {
    await record(attempt, holding.others);
    holding = await readHolding();
  }
  if (holding.found === "different" || holding.found === "twice") {
    const { name, quantity, passed, isOwn } = holding.row;
    const held = `${quantity}, ${passed ? "passed" : "failed"}${isOwn ? "" : ", from another lab"}`;
    const what = holding.found === "twice" ? `${name} twice` : `a different result for ${name} (${held})`;
    throw new NeedsPerson(`Metrc already holds ${what}. Only Metrc's support can change that.`);
  }
  if (holding.found === "some" && filing.step === null) {
    throw new NeedsPerson(
      "Metrc already holds some of these results and not the others. Complete them in Metrc.",
    );
  }
  if (holding.found !== "all") {
    const sent =
      filing.step === "recording"
        ? "The results were sent, and no answer confirmed it"
        : "Metrc took the results";
    throw new NotYet(
      [`${sent}, but it does not show them all.`, ...fromJson(filing.warnings).slice(0, 1)].join(" "),
    );
  }

  if (filing.step === null || filing.step === "recording")
    await progress.step("recorded", { sent_version: outgoing.version });
  await progress.confirm(async (change) => {
    const sample = await getSampleRow(change.db, change, attempt.sample.id);
    if (isOverturned(await reissueCauses(change.db, change.lab, sample)))
      throw new NeedsPerson("Metrc holds the results, but their certificate no longer stands.");
  });
  await attach(attempt, holding.rows);
  if (holding.rows.some(({ released }) => !released)) {
    await metrc
      .release(outgoing.tag)
      .catch((error) => stopIfRefused(error, "The results are recorded, but not released."));
  }
  await progress.end("filed", null);
}

async function record(attempt: FilingAttempt, others: readonly HeldRow[]): Promise<void> {
  const { services, metrc, sample, outgoing, progress, signal } = attempt;
  const { sent_version, step_at, beside_others } = progress.filing;
  if (others[0] && !beside_others) {
    const message = `Metrc already holds results for this package under other names, such as ${others[0].name}. Send the filing again to add these beside them.`;
    throw new NeedsPerson(message, { beside_others: 1 });
  }
  // Fail now if the certificate cannot be attached, because recording results cannot be undone.
  await certificateOf(attempt);
  const catalog = await services.catalog.current();
  if (signal.aborted) throw new NotYet("The server was stopping.");

  await progress.step(
    "recording",
    { sent_version: outgoing.version, warnings: toJson([]) },
    async (change) => {
      const plan = await planFiling(change, await getSampleRow(change.db, change, sample.id), catalog);
      if (isDeepStrictEqual(plan.outgoing, outgoing)) return;
      const cause = plan.blockers[0]?.message ?? "Its rows changed while it was queued.";
      throw new NeedsPerson(`It was not sent. ${cause}`);
    },
  );
  const warnings = await metrc.record(outgoing).catch(async (error: unknown) => {
    if (!(error instanceof MetrcError)) throw error;
    // The attempts that follow only read, and would otherwise have nothing to say of the cause.
    if (error.kind === "unknown") await progress.step("recording", { warnings: toJson([error.message]) });
    else await progress.step(null, { sent_version, step_at });
    throw error;
  });
  await progress.step("recorded", { warnings: toJson(warnings) });
}

async function attach(attempt: FilingAttempt, rows: readonly HeldRow[]): Promise<void> {
  const { metrc, progress } = attempt;
  const [first] = rows;
  const { step } = progress.filing;
  const certificate =
    step === "attached" || rows.some(({ hasDocument }) => hasDocument) ? null : await certificateOf(attempt);
  if (!first || !certificate) return;

  if (step !== "attaching") await progress.step("attaching");
  try {
    await metrc.attach(first.resultId, certificate.filename, certificate.pdf);
  } catch (error) {
    // California refuses a second document, so after a lost answer a refusal may mean that the first arrived.
    if (step === "attaching") throw error;
    stopIfRefused(error, "The results are recorded, but the certificate is not attached.", {
      step: "recorded",
    });
  }
  await progress.step("attached");
}

/** Null for a version that was published without one. */
async function certificateOf({
  services,
  sample,
  outgoing,
}: FilingAttempt): Promise<{ filename: string; pdf: Buffer } | null> {
  const sha256 = await services.certificates.published(sample, outgoing.version);
  const { coa_filename } = await getPublication(services.database.read, sample, outgoing.version, [
    "coa_filename",
  ]);
  if (!sha256 || !coa_filename) return null;
  const pdf = await readIntact(services.files, sha256);
  if (typeof pdf === "string")
    throw new NeedsPerson(`The certificate's file is ${pdf}. Restore it from a backup.`);
  if (pdf.length > MAX_PDF_BYTES) {
    throw new NeedsPerson(
      "The certificate is larger than the 5 MB that Metrc takes. Publish it with smaller additions.",
    );
  }
  return { filename: coa_filename, pdf };
}

function stopIfRefused(error: unknown, standing: string, columns?: Partial<FilingFacts>): never {
  const isFinal = error instanceof MetrcError && (error.kind === "refused" || error.kind === "denied");
  throw isFinal ? new NeedsPerson(`${standing} ${error.message}`, columns) : error;
}
