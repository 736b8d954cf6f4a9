import type { ReactNode } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { compareResults } from "../../../src/rules/results/compare.ts";
import { differenceLabel, submittedText } from "../../../src/rules/results/labels.ts";
import { COMPLETED } from "../../../src/rules/results/statuses.ts";
import { CLIENT_FIELDS } from "../../../src/rules/samples/fields.ts";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import type { Difference, Results, Sample } from "../api/client.ts";
import { useAll, useApi } from "../api/queries.ts";
import { fieldLabel, valueText } from "../audit/wording.ts";
import { Verdict } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

/** What publishing would change for the client: results, and the details that a certificate prints. */
export function Changes({ sample, judgedAgain }: { sample: Sample; judgedAgain: Results | null }): ReactNode {
  const query = useApi("listVersions", { sample_id: sample.id });
  return (
    <Loaded query={query}>
      {({ versions: [last] }) => {
        if (!last) return null;
        const [from, to] = [last.revision, sample.lab_data_draft?.revision];
        const title = `Changes since version ${last.version}${last.state === "withdrawn" ? " (withdrawn)" : ""}`;
        return (
          <Card title={title}>
            {judgedAgain && !to ? (
              <ReissueChanges from={sample.lab_data} to={judgedAgain} />
            ) : from && to ? (
              <ResultChanges sampleId={sample.id} {...{ from, to }} />
            ) : (
              <p className="muted">{to ? "That version had no results." : "No new results."}</p>
            )}
            <DetailChanges sampleId={sample.id} />
          </Card>
        );
      }}
    </Loaded>
  );
}

/** How the results of a reissue differ from the published ones. */
export function ReissueChanges({ from, to }: { from: Results | null; to: Results }): ReactNode {
  return <Differences heading="Reissue" differences={compareResults(from, to)} />;
}

function Differences({ heading, differences }: { heading: string; differences: Difference[] }): ReactNode {
  if (differences.length === 0)
    return <p className="muted">The {heading.toLowerCase()} holds the same results.</p>;
  const columns: Column<Difference>[] = [
    { header: "What", cell: (difference) => <Subject {...difference} /> },
    { header: "Published", cell: ({ from }) => <Side side={from} /> },
    { header: heading, cell: ({ to }) => <Side side={to} /> },
  ];
  return (
    <Table
      label="Changed results"
      columns={columns}
      rows={differences}
      rowKey={(row) => `${row.category} ${row.name}`}
    />
  );
}

function ResultChanges({ sampleId, from, to }: { sampleId: string; from: number; to: number }): ReactNode {
  return (
    <Loaded query={useApi("compareRevisions", { sample_id: sampleId, from, to })}>
      {({ differences }) => <Differences heading="Draft" differences={differences} />}
    </Loaded>
  );
}

function DetailChanges({ sampleId }: { sampleId: string }): ReactNode {
  return (
    <Loaded query={useAll("listSampleAuditEntries", { sample_id: sampleId })}>
      {(entries) => {
        const since = entries.slice(
          0,
          entries.findIndex(({ action }) => action === "sample.published"),
        );
        const edits = since
          .filter(({ action }) => action === "sample.edited")
          .flatMap(({ changes }) => Object.entries(changes));
        // Entries come newest first, and a map keeps the last of each key.
        const [oldest, newest] = [new Map(edits), new Map(edits.toReversed())];
        return [...newest].map(([field, { to }]) => {
          const from = oldest.get(field)?.from;
          return (
            Object.hasOwn(CLIENT_FIELDS, field) &&
            from !== to && (
              <p key={field}>
                <span className="muted">{fieldLabel(field)}:</span> {valueText(field, from)} →{" "}
                {valueText(field, to)}
              </p>
            )
          );
        });
      }}
    </Loaded>
  );
}

function Subject({ category, display_name, change, fields }: Difference): ReactNode {
  const assay = category ? CATEGORIES[category].title : "The sample";
  const details = change === "changed" ? fields.filter(addsToColumns) : [];
  return (
    <>
      {display_name ?? <strong>{assay}</strong>}
      {details.map(({ field, from, to }) => (
        <small key={field}>
          {differenceLabel(field)}: {submittedText(field, from) || "none"} →{" "}
          {submittedText(field, to) || "none"}
        </small>
      ))}
    </>
  );
}

/** A value as entered may differ in digits that the certificate rounds away, and a portion with the counts alone. */
function addsToColumns({ field, from, to }: Difference["fields"][number]): boolean {
  if (["value", "per_serving.text", "per_container.text"].includes(field))
    return from !== null && to !== null;
  return !/^(status|finding)$|\.(text|units)$/.test(field);
}

function Side({ side }: { side: Difference["from"] }): ReactNode {
  if (!side) return <span className="muted">Not there</span>;
  const { text, units, status } = side;
  return (
    <div className="row">
      {text && <span className="nowrap figures">{figureText({ text, units: units ?? "" })}</span>}
      {(!text || status !== COMPLETED) && <Verdict status={status} />}
    </div>
  );
}
