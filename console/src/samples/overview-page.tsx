import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { complianceCaution } from "../../../src/rules/samples/fields.ts";
import { CANCELED } from "../../../src/rules/samples/order-statuses.ts";
import type { LabData, Sample } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { SampleTests } from "../backlog/test-state.tsx";
import { Profiles } from "../lab-data/profiles.tsx";
import { ResultsView } from "../lab-data/results-view.tsx";
import { Summary } from "../lab-data/summary.tsx";
import { SampleQuality } from "../quality/sample-quality.tsx";
import { LinkButton } from "../ui/button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty } from "../ui/states.tsx";
import { DeskNotices } from "./desk/desk-actions.tsx";
import { HistoricNotice } from "./historic-notice.tsx";
import { OwnTests } from "./own-tests.tsx";
import { SampleDetails } from "./sample-details.tsx";
import { Certificates, Photos, SampleAttachments } from "./sample-files.tsx";
import { Held, Standing } from "./standing.tsx";
import { isLabSample, useAnySample } from "./use-sample.ts";

export function OverviewPage(): ReactNode {
  const sample = useAnySample();
  const wantsDraft = useAddress().get("show") === "draft";
  const draft = isLabSample(sample) ? sample.lab_data_draft : null;
  const shown = wantsDraft ? (draft ?? sample.lab_data) : (sample.lab_data ?? draft);
  const caution = complianceCaution(sample.purpose);
  return (
    <div className="split continued">
      <div className="stack">
        <DeskNotices />
        <HistoricNotice />
        <Standing
          sample={sample}
          action={
            <LinkButton small to="review">
              Review
            </LinkButton>
          }
        />
        <Held sample={sample} />
        {isLabSample(sample) && <LabNotices sample={sample} shown={shown} />}
        {sample.withdrawn && (
          <Notice tone="caution" title="The lab withdrew this sample's results">
            Do not rely on its earlier certificate, or on any copy of it.
          </Notice>
        )}
        {shown !== draft && (
          <Messages
            tone="caution"
            title="Issued with departures"
            messages={sample.departures.map(({ message }) => message)}
          />
        )}
        {shown && caution && (
          <Notice tone="caution" title="Not for compliance">
            {caution}
          </Notice>
        )}
        {shown ? (
          <>
            <Summary data={shown} sample={sample} />
            <Profiles categories={shown.categories} />
          </>
        ) : (
          <NoResults />
        )}
      </div>
      <div className="stack">
        <SampleDetails />
        <Certificates />
        {isLabSample(sample) ? <SampleTests sample={sample} /> : <OwnTests sample={sample} />}
        {isLabSample(sample) && <SampleQuality sample={sample} />}
        <Photos />
        {isLabSample(sample) && <SampleAttachments id={sample.id} />}
      </div>
      <div className="stack">{shown && <ResultsView categories={shown.categories} />}</div>
    </div>
  );
}

function LabNotices({ sample, shown }: { sample: Sample; shown: LabData | null }): ReactNode {
  const { lab_data: published, lab_data_draft: draft, coa_problems } = sample;
  const link = (to: string, label: string): ReactNode => (
    <LinkButton small to={to}>
      {label}
    </LinkButton>
  );
  return (
    <>
      {draft && shown === draft && (
        <Notice
          tone="caution"
          title="This is a draft"
          action={published ? link("?", "Show published") : link("review", "Review")}
        >
          {published && !sample.suspended && !sample.awaiting_release
            ? `The client still sees version ${published.version}.`
            : "The client sees none of it until it is published."}
        </Notice>
      )}
      {draft && shown !== draft && (
        <Notice title="A newer draft awaits review" action={link("?show=draft", "Show draft")}>
          Below are the {sample.suspended ? "suspended results" : "published results"}.
        </Notice>
      )}
      {coa_problems.map((problem) => (
        <Notice key={problem} tone="caution" title="The certificate has a problem">
          {problem}
        </Notice>
      ))}
    </>
  );
}

function NoResults(): ReactNode {
  const { can } = useSession();
  const { test_types, order_status_id, coa, withdrawn, suspended, rejection, historic } = useAnySample();
  const enter = (
    <LinkButton variant="primary" to="results">
      Enter results
    </LinkButton>
  );
  return (
    <div className="card">
      <Empty
        icon={FlaskConical}
        title={
          coa
            ? "The results are in the certificate"
            : withdrawn || suspended
              ? "No current results"
              : "No results yet"
        }
        action={can("results.submit") && order_status_id !== CANCELED && !rejection && !historic && enter}
      >
        {test_types.length > 0 && `Ordered: ${test_types.map(({ name }) => name).join(", ")}.`}
      </Empty>
    </div>
  );
}
