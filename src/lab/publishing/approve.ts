import { invalidFields, invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { listed } from "../../rules/results/remarks.ts";
import { signatureOf } from "../accounts/signatories.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import type { Approval } from "../samples/review-schemas.ts";
import { saveSample } from "../samples/sample-rows.ts";
import { frozenFile } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";
import { assayDigest } from "../submissions/approvals.ts";
import { resultsToIssue } from "../submissions/judge-again.ts";
import { requireSecondPerson } from "./authors.ts";
import { keepsSeenAssays } from "./signatures.ts";

const MEANING = "Reviewed and approved for release";

/** Records the acting person's approval of these assays, or of all, as the results now stand. */
export async function approveSample(
  change: Change,
  sample: SampleRow,
  wanted: readonly AssayCategory[] | undefined,
): Promise<SampleRow> {
  const { db, lab, actor, now } = change;
  requireLive(sample);
  const { results = null, differs } = (await resultsToIssue(db, lab, sample)) ?? {};
  const assays = assaysIn(results).map(([category]) => category);
  if (!results || assays.length === 0) {
    throw invalidRequest(`Sample ${sample.id} has no results to approve. Enter results first.`);
  }
  const absent = wanted?.filter((category) => !assays.includes(category)) ?? [];
  if (absent.length > 0) {
    throw invalidFields({ categories: [`The sample has no results for ${listed(absent)}.`] });
  }
  // Publishing would issue other figures than the reviewer has seen.
  if (differs) {
    throw invalidRequest(
      `The results of ${sample.id} no longer fit the sample. Judge them again, then approve.`,
    );
  }
  await requireSecondPerson(change, sample, "approve");

  const person_id = Number(actor.id);
  const asked = assays.filter((category) => !wanted?.length || wanted.includes(category));
  // An approval no longer signs for the whole sample once an assay was taken out, so it is replaced by a new one.
  const standing = fromJson(sample.approvals).filter(
    (old) => old.person_id !== person_id || !asked.includes(old.category) || keepsSeenAssays(old, assays),
  );
  const image = signatureOf(lab, { id: person_id, name: actor.name });
  const signature = image ? frozenFile(image) : null;
  const given = asked
    .filter((category) => !standing.some((old) => old.category === category && old.person_id === person_id))
    .map((category): Approval => {
      const digest = assayDigest(results, category);
      return {
        category,
        person_id,
        name: actor.name,
        date: now,
        meaning: MEANING,
        signature,
        digest,
        seen: assays,
      };
    });
  if (given.length === 0) return sample;

  const digests = Object.fromEntries(given.map(({ category, digest }) => [category, digest]));
  change.audit({
    action: "sample.approved",
    id: sample.id,
    details: { revision: sample.revision_count, meaning: MEANING, categories: Object.keys(digests), digests },
  });
  return saveSample(change, sample, { approvals: toJson([...standing, ...given]) }, "lab");
}
