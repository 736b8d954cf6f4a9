import { createHash } from "node:crypto";
import { fromJson, type Json, toFlag, toJson } from "../../platform/database/json.ts";
import { type Packed, pack, unpack } from "../../platform/database/packed.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import type { FigureSet } from "../../rules/results/figures/figure-set.ts";
import type { Judged } from "../../rules/results/figures/judge-figures.ts";
import { storedPayload } from "../../rules/results/figures/payload.ts";
import { loadFigures, type StoredFigures, storeFigures } from "../../rules/results/figures/stored.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import type { RevisionRow } from "./tables.ts";

/** A revision as it will be stored. It is small, so it is cheap to pass between threads and to keep waiting. */
export interface RevisionText {
  packed: Pick<Tables["revisions"], "submitted" | "figures" | "results" | "skip_coa">;
  digest: string;
}

export function revisionText({ text, set, isAsSent, results, skipCoa }: Judged): RevisionText {
  const figures = toJson(storeFigures(set, isAsSent));
  const whole = { submitted: text, figures, results: toJson(results), skip_coa: toFlag(skipCoa) };
  const packed = { ...whole, submitted: pack(text), figures: pack(figures), results: pack(whole.results) };
  return { packed, digest: revisionDigest(whole) };
}

export function resultsIn({ packed }: RevisionText): Results {
  return fromJson(unpack(packed.results));
}

/** The revision's hash, which the audit trail records so that tampering can be detected. */
export function revisionDigest({
  skip_coa,
  submitted,
  figures,
  results,
}: Pick<RevisionRow, "skip_coa" | "submitted" | "figures" | "results">): string {
  return createHash("sha256")
    .update(`${skip_coa} ${submitted.length} `)
    .update(submitted)
    .update(results)
    .update(figures ?? "")
    .digest("hex");
}

/** A revision's figures, still packed: cheap to read, and to pass to another thread. */
export interface PackedFigures {
  submitted: Packed<string>;
  figures: Packed<Json<StoredFigures>>;
}

export function unpackFigures({ submitted, figures }: PackedFigures, catalog: Catalog): FigureSet {
  return loadFigures(fromJson(unpack(figures)), () => storedPayload(unpack(submitted)), catalog);
}
