import "./review.css";
import { ClipboardList } from "lucide-react";
import { type ReactNode, useState } from "react";
import { shownVerdict } from "../../../src/rules/results/shown.ts";
import type { Sample } from "../api/client.ts";
import { refresh, useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { SampleTimeline } from "../audit/timeline.tsx";
import { assaysOf } from "../lab-data/figures.ts";
import { SampleQuality } from "../quality/sample-quality.tsx";
import { useSample } from "../samples/use-sample.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Card } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Approvals } from "./approvals.tsx";
import { Attention } from "./attention.tsx";
import { Certificate } from "./certificate.tsx";
import { Changes } from "./changes.tsx";
import { useChecks } from "./checks.tsx";
import { ChecksCard } from "./checks-card.tsx";
import { Decision } from "./decision.tsx";
import { Filing } from "./filing.tsx";
import { AssayAgainstLimits } from "./limit-table.tsx";
import type { Seen } from "./seen.ts";

/** Assays that fail, then those that pass, then those without a verdict. */
const URGENCY = { 2: 0, 1: 1, 3: 2 };

/** Keeps showing the sample as it was when the page opened, so that the reviewer publishes what they saw. */
export function ReviewPage(): ReactNode {
  const live = useSample();
  const [seen, setSeen] = useState<Seen>(live);
  const [isDeciding, setDeciding] = useState(false);
  const { sample } = seen;
  const data = sample.lab_data_draft ?? sample.lab_data;
  const isOutdated = live.etag !== seen.etag;
  const isEmpty = !sample.date_published && !hasDraft(sample);
  // The page was empty, so it can show the new state without the reviewer missing a change.
  if (isOutdated && isEmpty && !isDeciding) setSeen(live);

  const outcome = useChecks([sample.id]).outcomes.get(sample.id);
  const judgedAgain = (!isOutdated && outcome?.judged_again) || null;
  const toIssue = data && judgedAgain ? { ...judgedAgain, revision: data.revision } : data;

  const review = { seen, isOutdated, onDeciding: setDeciding, onDecided: setSeen };

  function showLatest(): void {
    setSeen(live);
    void refresh();
  }

  return (
    <div className="stack">
      {isOutdated && !isDeciding && (
        <Notice
          tone="caution"
          title="The sample has changed since you opened this review"
          action={<Button onClick={showLatest}>Show the latest</Button>}
        >
          Look at the latest before you publish or withdraw.
        </Notice>
      )}
      {isEmpty ? (
        <Nothing sample={sample} />
      ) : (
        <>
          <Decision {...review} isDraft={hasDraft(sample)} />
          <div className="review">
            <div className="stack">
              <ChecksCard {...review} />
              <Attention sample={sample} data={toIssue} />
              <Changes {...{ sample, judgedAgain }} />
              <SampleQuality sample={sample} />
              {data && <Approvals {...review} data={data} />}
              {data && <Filing sampleId={sample.id} />}
            </div>
            <Certificate sample={sample} />
            <div className="stack">
              {judgedAgain && (
                <Notice>
                  These are the results that would be issued, judged by the sample as it is now.
                </Notice>
              )}
              {assaysOf(toIssue?.categories ?? {})
                .toSorted(([, a], [, b]) => URGENCY[shownVerdict(a)] - URGENCY[shownVerdict(b)])
                .map(([name, result]) => (
                  <AssayAgainstLimits key={name} {...{ name, result }} />
                ))}
            </div>
          </div>
        </>
      )}
      <Card title="Audit trail">
        <SampleTimeline sampleId={sample.id} />
      </Card>
    </div>
  );
}

function hasDraft({ lab_data_draft, coa_draft, coa_additions_draft }: Sample): boolean {
  return lab_data_draft !== null || coa_draft !== null || coa_additions_draft.length > 0;
}

function Nothing({ sample }: { sample: Sample }): ReactNode {
  const action = useSession().can("results.submit") && (
    <LinkButton to={`/samples/${sample.id}/results`}>Go to the results</LinkButton>
  );
  return (
    <Loaded query={useApi("listVersions", { sample_id: sample.id })}>
      {({ versions: [last] }) => (
        <Empty
          icon={ClipboardList}
          title={last ? `Version ${last.version} was withdrawn` : "Nothing to review yet"}
          action={action}
        >
          {last
            ? "The client sees no results. Save a new draft to publish again."
            : "Results appear here once a draft is saved."}
        </Empty>
      )}
    </Loaded>
  );
}
