import type { ReactNode } from "react";
import { distinctRows } from "../../../src/rules/results/assays.ts";
import { FAILED } from "../../../src/rules/results/statuses.ts";
import type { LabData, Results, Sample } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { assaysOf } from "../lab-data/figures.ts";
import { NoLimitRemedy } from "../results/no-limit-remedy.tsx";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { Card } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { useChecks } from "./checks.tsx";
import { LimitTable } from "./limit-table.tsx";

type Judged = Results & Pick<LabData, "revision">;

/** Failures, then undecided results, then warnings. */
export function Attention({ sample, data }: { sample: Sample; data: Judged | null }): ReactNode {
  if (!data?.revision)
    return <Notice title="Files only">The sample has no results, so it gets no verdict.</Notice>;
  return <Findings sampleId={sample.id} data={data} revision={data.revision} />;
}

function Findings({
  sampleId,
  data,
  revision,
}: {
  sampleId: string;
  data: Judged;
  revision: number;
}): ReactNode {
  const query = useApi("getRevision", { sample_id: sampleId, n: revision });
  const all = assaysOf(data.categories).flatMap(([, result]) => distinctRows(result));
  const failing = all.filter((row) => row.status === FAILED || row.label?.status === FAILED);
  const rows = [...new Set([...failing, ...all.filter((row) => row.undecided)])];
  const reasons = data.status_reasons ?? [];
  const { checks = [] } = useChecks([sampleId]);
  const said = new Set([
    ...checks.map(({ message }) => message),
    ...reasons,
    ...rows.map((row) => row.undecided),
  ]);

  return (
    <Loaded query={query}>
      {(read) => {
        const warnings = read.warnings.map(({ message }) => message).filter((message) => !said.has(message));
        if (rows.length + reasons.length + warnings.length === 0) {
          return <Notice tone="pass" title="No failures and no warnings" />;
        }
        return (
          <Card title="Needs attention">
            <Messages
              tone={data.status === FAILED ? "fail" : "caution"}
              title="Why the sample is not a pass"
              messages={reasons}
            >
              <NoLimitRemedy sampleId={sampleId} reasons={reasons} />
            </Messages>
            {rows.length > 0 && <LimitTable label="Failing and undecided results" rows={rows} />}
            <Messages tone="caution" title="Warnings" messages={warnings} />
          </Card>
        );
      }}
    </Loaded>
  );
}
