import { fromJson } from "../../../platform/database/json.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { dayIn } from "../../../rules/dates.ts";
import { compareResults } from "../../../rules/results/compare.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import { differenceLabel, submittedText } from "../../../rules/results/labels.ts";
import { COMPLETED, STATUS_WORDS } from "../../../rules/results/statuses.ts";
import { timeIn, withUnits } from "../../certificates/document/wording.ts";
import type { Table } from "../../certificates/pdf/render-job.ts";
import { getPublication } from "../../samples/publications.ts";
import { readResults } from "../../samples/revisions.ts";
import { type Gathered, MOST_TOLD, type RevisionHead } from "../gather.ts";
import { facts, joined, table } from "./tables.ts";

/** The figures of so many of the newest revisions are printed, since each can fill a page. */
const MOST_COMPARED = 30;

type Difference = ReturnType<typeof compareResults>[number];

export async function revisionTables({ db, lab, zone, sample, revisions }: Gathered): Promise<Table[]> {
  const read = (id: string, revision: number) => readResults(db, { lab_id: lab.id, id }, revision);
  const compared = new Set(revisions.slice(-MOST_COMPARED));
  async function figures(head: RevisionHead): Promise<string> {
    if (!compared.has(head)) return "Its figures are in the folder revisions.";
    const before = head.revision > 1 ? await read(head.sample_id, head.revision - 1) : null;
    return changesText(before, await read(head.sample_id, head.revision)) || "No figure changed.";
  }

  const rows = [];
  for (const head of revisions.slice(-MOST_TOLD)) {
    rows.push([
      joined(
        "\n",
        `Revision ${head.revision}`,
        head.sample_id !== sample.id && head.sample_id,
        timeIn(zone, head.created_at),
      ),
      joined(
        "\n",
        head.actor_name,
        head.origin !== null && `Revision ${head.origin}, judged again`,
        head.source_id !== null && `From import ${head.source_id}`,
      ),
      STATUS_WORDS[head.status],
      await figures(head),
    ]);
  }
  return table(null, { Revision: 19, Who: 16, Verdict: 10, "New and changed figures": 55 }, rows);
}

/** A historic sample has no revision. */
export async function issuedTables({ db, zone, sample }: Gathered): Promise<Table[]> {
  const { date_published, status, client_data } = await getPublication(db, sample, 1, [
    "date_published",
    "status",
    "client_data",
  ]);
  return facts(null, [
    ["Published", dayIn(zone, date_published)],
    ["Verdict", status && STATUS_WORDS[status]],
    ["Figures", client_data && changesText(null, fromJson(client_data))],
  ]);
}

/** A paragraph for each assay. */
function changesText(before: Results | null, after: Results): string {
  const differences = compareResults(before, after);
  const assays = new Set(differences.flatMap(({ category }) => category ?? []));
  const paragraphs = [...assays].map((assay) => {
    const parts = joined(
      "; ",
      ...differences.filter(({ category }) => category === assay).map(differenceText),
    );
    return parts && `${CATEGORIES[assay].title}: ${parts}`;
  });
  return joined("\n", ...paragraphs);
}

function differenceText({ display_name, change, from, to, fields }: Difference): string {
  const [was, is] = [from, to].map(
    (side) =>
      side &&
      joined(
        " ",
        side.text !== null && withUnits({ text: side.text, units: side.units ?? "" }),
        side.status !== COMPLETED && `(${STATUS_WORDS[side.status]})`,
      ),
  );
  if (change === "added") return joined(" ", display_name, display_name !== null && is);
  if (change === "removed") return joined(" ", display_name, was, "removed");
  if (was !== is && display_name !== null) return `${display_name} ${was} → ${is}`;
  const moved = fields
    .filter(({ field }) => field !== "status")
    .map(({ field, ...values }) => {
      const [old, now] = [values.from, values.to].map((value) => submittedText(field, value));
      return `${differenceLabel(field)} ${old ? `${old} → ${now || "none"}` : now}`;
    });
  return joined(", ", display_name, ...moved);
}
