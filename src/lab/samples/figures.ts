import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { pack } from "../../platform/database/packed.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { originsIn } from "../../rules/results/figures/batches.ts";
import type { FigureSet } from "../../rules/results/figures/figure-set.ts";
import { mapFigures, NO_FIGURES } from "../../rules/results/figures/figure-set.ts";
import { assaysOf, storedPayload } from "../../rules/results/figures/payload.ts";
import { replayFigures } from "../../rules/results/figures/replace.ts";
import { storeFigures } from "../../rules/results/figures/stored.ts";
import { withSubmitters } from "../../rules/results/figures/submitters.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { type PackedFigures, unpackFigures } from "./revision-text.ts";
import { getRevision } from "./revisions.ts";
import type { SampleKey } from "./tables.ts";

const selectFigures = prepared((db, { lab_id, id, revision }: SampleKey & { revision: number }) =>
  ofLab(db, lab_id)
    .selectFrom("revisions")
    .select(["submitted", "figures"])
    .where("sample_id", "=", id)
    .where("revision", "=", revision),
);

export async function readFigures(db: Db, sample: SampleKey, revision: number): Promise<FigureSet> {
  return unpackFigures(await readPackedFigures(db, sample, revision), await readCatalog(db, sample.lab_id));
}

export async function readPackedFigures(
  db: Db,
  { lab_id, id }: SampleKey,
  revision: number,
): Promise<PackedFigures> {
  const [row] = await selectFigures(db, { lab_id, id, revision });
  if (!row) throw notFound("revision");
  const figures = row.figures ?? pack(toJson(storeFigures(await replay(db, { lab_id, id }, revision), true)));
  return { submitted: row.submitted, figures };
}

/** Releases up to 0.17.0 kept no history of figures, and revisions are hashed, so it is worked out from them. */
async function replay(db: Db, sample: SampleKey, last: number): Promise<FigureSet> {
  const catalog = await readCatalog(db, sample.lab_id);
  const columns = ["submitted", "results", "origin", "actor_type", "actor_id"] as const;
  const merges = await mergedRevisions(db, sample);
  let set = NO_FIGURES;
  for (let revision = 1; revision <= last; revision++) {
    const { submitted, origin, actor_type, actor_id, ...row } = await getRevision(
      db,
      sample,
      revision,
      columns,
    );
    const { categories, sample_counts = NO_FIGURES.counts } = fromJson(row.results);
    const arrival = { revision, authors: origin ? [] : [`${actor_type}:${actor_id}`], batches: [] };
    const sent = mapFigures(
      assaysOf(storedPayload(submitted), catalog, (category, info) => originsIn(category, info, arrival)),
      (figure, category) => {
        const batch_id =
          categories[category]?.compounds.find(({ name }) => name === figure.name)?.batch_id ?? null;
        return { ...figure, origin: { ...figure.origin, batch_id } };
      },
    );
    const next = replayFigures(set, sent, arrival, sample_counts, origin !== null || merges.has(revision));
    // A merge was stored like a POST, so each counts as whichever of the two signs less.
    const submission = { ...arrival, replaces: false, names: () => actor_type === "person" };
    set = origin ? { ...set, ...next } : withSubmitters(set, next, submission);
  }
  return set;
}

/** Only the audit trail says which revisions were merges. */
async function mergedRevisions(db: Db, { lab_id, id }: SampleKey): Promise<Set<unknown>> {
  const entries = await ofLab(db, lab_id)
    .selectFrom("audit_entries")
    .select("details")
    .where("subject_type", "=", "sample")
    .where("subject_id", "=", id)
    .where("action", "=", "sample.results_submitted")
    .execute();
  const details = entries.map((entry) => fromJson(entry.details));
  return new Set(details.filter(({ merged }) => merged).map(({ revision }) => revision));
}
