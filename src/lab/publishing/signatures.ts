import type { Actor } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { CATEGORY_NAMES, type CategoryName } from "../../rules/catalog/category-names.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { NO_FIGURES } from "../../rules/results/figures/figure-set.ts";
import { isWorkOf } from "../../rules/results/figures/submitters.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { labSettings } from "../accounts/profile.ts";
import { keysSigningAs, storedSignatures } from "../accounts/signatories.ts";
import { readFigures } from "../samples/figures.ts";
import { standingRevision } from "../samples/publications.ts";
import type { Approval } from "../samples/review-schemas.ts";
import type { SampleRow } from "../samples/tables.ts";

/**
 * True for each category whose signatory has signed: by publishing, by approving, or through a key that signs in
 * their name. False where they had to and have not. `publisher` is null for a draft.
 */
export async function whoHasSigned(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results | null,
  publisher: Actor | null,
): Promise<Partial<Record<CategoryName, boolean>>> {
  const named = CATEGORY_NAMES.flatMap((category) => {
    const { signatory_name, signature } = results?.categories[category]?.info_fields ?? {};
    const [name, url] = [String(signatory_name ?? "").trim(), String(signature ?? "")];
    return name || url ? { category, name, url } : [];
  });
  const revision = named.length === 0 ? null : await standingRevision(db, sample);
  const figures = revision === null ? NO_FIGURES : await readFigures(db, sample, revision);

  const signed: Partial<Record<CategoryName, boolean>> = {};
  for (const { category, name, url } of named) {
    const stored = storedSignatures(lab).get(name);
    const isTyped = figures.submitters?.[category]?.named_by.some((author) => author.startsWith("person:"));
    // The spec lets a program name a signatory and bring an image. It is the stored one that it cannot help itself to.
    const mustSign = (stored && !url) || isTyped || labSettings(lab).require_approval;
    if (url && !mustSign) continue;

    const signers = [
      ...approversOf(sample, results, category),
      ...(publisher?.type === "person" ? [{ person_id: Number(publisher.id), name: publisher.name }] : []),
    ];
    const hasSigned =
      signers.some((signer) =>
        stored ? signer.person_id === stored.person_id : signer.name.trim() === name,
      ) || isWorkOf(figures, category, await keysSigningAs(db, lab.id, name));
    if (hasSigned || mustSign) signed[category] = hasSigned;
  }
  return signed;
}

/** For `general`, those who have approved every assay, unless one has been taken out since. */
function approversOf(sample: SampleRow, results: Results | null, category: CategoryName): Approval[] {
  const approvals = fromJson(sample.approvals);
  if (category !== "general") return approvals.filter((approval) => approval.category === category);
  const assays = assaysIn(results).map(([name]) => name);
  const hasApproved = (id: number, assay: CategoryName) =>
    approvals.some((approval) => approval.person_id === id && approval.category === assay);
  return approvals.filter(
    (approval) =>
      keepsSeenAssays(approval, assays) && assays.every((assay) => hasApproved(approval.person_id, assay)),
  );
}

/** Whether `assays` still has every assay that the reviewer saw. */
export function keepsSeenAssays({ seen = [] }: Approval, assays: readonly CategoryName[]): boolean {
  return seen.every((assay) => assays.includes(assay));
}
