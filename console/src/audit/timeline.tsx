import "./timeline.css";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { AuditEntry } from "../api/client.ts";
import { type Pages, useAll, usePages } from "../api/queries.ts";
import { ClientName } from "../clients/client-name.tsx";
import { useCatalog } from "../results/use-catalog.ts";
import { Empty } from "../ui/states.tsx";
import { Paged } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { Subject } from "./subject.tsx";
import { actionText, changeRows, detailLines, valueText } from "./wording.ts";

type NamedList =
  "listTestPackages" | "listLimitSets" | "listMethods" | "listReportFormats" | "listPriorities";

const LISTS_OF_IDS = new Map<string, NamedList>([
  ["test_package_ids", "listTestPackages"],
  ["limit_set_ids", "listLimitSets"],
  ["priority_id", "listPriorities"],
  ["method_id", "listMethods"],
  ["report_format_id", "listReportFormats"],
]);
const MOST_CHANGES_UNFOLDED = 3;

export function SampleTimeline({ sampleId }: { sampleId: string }): ReactNode {
  return <Timeline pages={usePages("listSampleAuditEntries", { sample_id: sampleId })} />;
}

/** Entries of the audit trail, newest first. */
export function Timeline({
  pages,
  withSubjects,
}: {
  pages: Pages<AuditEntry>;
  withSubjects?: boolean;
}): ReactNode {
  return (
    <Paged pages={pages} empty={<Empty title="No entries">Nothing in the trail matches.</Empty>}>
      {(entries) => (
        <ol className="timeline">
          {entries.map((entry) => (
            <li key={entry.seq}>
              <div>
                <strong>{actionText(entry)}</strong> {withSubjects && <Subject {...entry} />}
              </div>
              <small>
                {entry.actor.name}
                {entry.actor.type === "key" && !entry.actor.name.startsWith("API key") && " (API key)"} ·{" "}
                <Time value={entry.date_created} />
              </small>
              {entry.reason && <blockquote>{entry.reason}</blockquote>}
              <Details {...entry} />
              <Changes changes={entry.changes} />
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}

function Details({ action, details }: AuditEntry): ReactNode {
  return (
    <>
      {typeof details.batch_id === "number" && (
        <div className="change">
          <span className="muted">Analytical batch: </span>
          <Link to={`/batches/${details.batch_id}`}>#{details.batch_id}</Link>
        </div>
      )}
      {[...new Set(detailLines({ action, details }))].map((line) => (
        <div key={line} className="change">
          {line}
        </div>
      ))}
    </>
  );
}

function Changes({ changes }: Pick<AuditEntry, "changes">): ReactNode {
  const catalog = useCatalog().data;
  const lines = changeRows(changes, catalog).map(({ label, field, from, to }) => (
    <div key={JSON.stringify([label, from, to])} className="change">
      <span className="muted">{label}: </span>
      {from !== null && (
        <>
          <Value field={field} value={from} /> →{" "}
        </>
      )}
      <Value field={field} value={to} />
    </div>
  ));
  if (lines.length <= MOST_CHANGES_UNFOLDED) return lines;
  return (
    <details>
      <summary className="muted">{lines.length} fields</summary>
      {lines}
    </details>
  );
}

/** The trail stores ids, and a person reads names. */
function Value({ field, value }: { field: string; value: unknown }): ReactNode {
  const list = LISTS_OF_IDS.get(field);
  if (list) return <Names {...{ list, field, value }} />;
  return field === "client_id" && typeof value === "number" ? (
    <ClientName id={value} />
  ) : (
    valueText(field, value)
  );
}

function Names({ list, field, value }: { list: NamedList; field: string; value: unknown }): ReactNode {
  const { data, isPending } = useAll(list, {});
  return isPending ? "…" : valueText(field, value, data);
}
