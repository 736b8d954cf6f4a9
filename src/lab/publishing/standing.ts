import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { changedVerdicts } from "../../rules/results/compare.ts";
import { hasFallen } from "../quality/batch-rows.ts";
import { batchesPublished } from "../quality/batches-behind.ts";
import type { BatchRow } from "../quality/tables.ts";
import { getPublication } from "../samples/publications.ts";
import type { SampleRow } from "../samples/tables.ts";
import { isStale } from "../submissions/context.ts";
import { judgeAgain } from "../submissions/judge-again.ts";
import type { Description } from "./freeze.ts";
import { describeSample, saysTheSame } from "./freeze.ts";

interface Standing {
  /** The batches that it rests on whose QC no longer holds. */
  fallen: BatchRow[];
  /** A reissue would print something else about the sample or its results. */
  isOutdated: boolean;
}

/** Whether the published version still stands, worked out from the records as they are now. */
export async function standingOf(db: Db, lab: LabRow, sample: SampleRow): Promise<Standing> {
  if (sample.published_version === null) return { fallen: [], isOutdated: false };
  const { snapshot, revision } = await getPublication(db, sample, sample.published_version, [
    "snapshot",
    "revision",
  ]);
  return {
    fallen: (await batchesPublished(db, sample)).filter(hasFallen),
    isOutdated:
      !saysTheSame(printedOf(fromJson(snapshot)), printedOf(await describeSample(db, lab, sample))) ||
      (revision !== null && (await judgesOtherwise(db, lab, sample, revision))),
  };
}

/** An input that the certificate does not print, such as the test package, can still change its figures. */
async function judgesOtherwise(db: Db, lab: LabRow, sample: SampleRow, revision: number): Promise<boolean> {
  if (sample.draft_revision === null && !isStale(sample)) return false;
  const { earlier, results, differs } = await judgeAgain(db, lab, sample, "as_judged", { revision });
  // Beside a draft only verdicts count, since the draft's batch may fill in other details.
  return sample.draft_revision === null ? differs : changedVerdicts(earlier, results).length > 0;
}

/** What a certificate prints about the sample itself. A new logo or address does not make it outdated. */
function printedOf({ sample, test_types, photo }: Description): object {
  return { sample: { ...sample, due_date: null }, test_types, photo };
}
