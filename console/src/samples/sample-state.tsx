import type { ReactNode } from "react";
import { CANCELED, COMPLETED, IN_PROGRESS, PLACED } from "../../../src/rules/samples/order-statuses.ts";
import { unfinishedWord } from "../../../src/rules/samples/preliminary.ts";
import type { Sample, SampleSummary } from "../api/client.ts";
import { useToday } from "../api/session.ts";
import { Badge, Suspended, Verdict } from "../ui/badge.tsx";
import { Time } from "../ui/time.tsx";
import { type AnySummary, isLabSample } from "./use-sample.ts";

/** The published verdict, then what is still to happen. */
export function SampleState({ sample }: { sample: AnySummary }): ReactNode {
  return (
    <span className="badges">
      <PublishedVerdict sample={sample} />
      {sample.historic && <Badge>Historic</Badge>}
      {sample.withdrawn && <Badge tone="caution">Withdrawn</Badge>}
      {isLabSample(sample) && sample.needs_reissue && !sample.suspended && (
        <Badge tone="caution">Needs reissue</Badge>
      )}
      {sample.awaiting_release && (
        <Badge tone="info">{isLabSample(sample) ? "Held" : "Awaiting release"}</Badge>
      )}
      <Progress sample={sample} />
    </span>
  );
}

/** A suspended certificate has no verdict to show. */
export function PublishedVerdict({ sample }: { sample: AnySummary }): ReactNode {
  if (sample.suspended) return <Suspended />;
  if (sample.status === null) return sample.date_published && <Badge>Published</Badge>;
  const unfinished = unfinishedWord(sample);
  return (
    <>
      {unfinished ? <Badge tone="caution">{unfinished}</Badge> : <Verdict status={sample.status} />}
      {sample.departures.length > 0 && <Badge tone="caution">With departures</Badge>}
    </>
  );
}

/** The sample's own due date, or for the lab the nearest of its unpublished tests'. */
export function dueDay(sample: AnySummary): string | undefined {
  const open = isLabSample(sample) ? sample.tests.filter(({ state }) => state !== "published") : [];
  return sample.due_date ?? open.flatMap((test) => test.due_date ?? []).sort()[0];
}

export function DueDate({ sample }: { sample: AnySummary }): ReactNode {
  const day = dueDay(sample);
  return (
    day && (
      <Due
        day={day}
        isOpen={
          isLabSample(sample) && sample.queue !== null && (!sample.date_published || sample.preliminary)
        }
      />
    )
  );
}

export function Due({ day, isOpen }: { day: string; isOpen: boolean }): ReactNode {
  const today = useToday();
  return (
    <>
      <Time value={day} />
      {isOpen && day < today && <small className="overdue">Overdue</small>}
    </>
  );
}

export function awaitsReceipt(sample: SampleSummary | Sample): boolean {
  const { order_status_id: status, queue, date_received, rejection } = sample;
  // A sample that already has a draft is in another queue.
  return (
    !rejection &&
    (queue === "to_receive" || ((status === PLACED || status === IN_PROGRESS) && !date_received))
  );
}

function Progress({ sample }: { sample: AnySummary }): ReactNode {
  const status = sample.order_status_id;
  if (sample.rejection) return <Badge tone="caution">Rejected</Badge>;
  if (status === CANCELED) return <Badge>Canceled</Badge>;
  if (isLabSample(sample) && sample.queue === "awaiting_review") {
    return sample.draft_status ? (
      <Verdict draft status={sample.draft_status} />
    ) : (
      <Badge tone="info">Draft files</Badge>
    );
  }
  if (sample.date_published || sample.withdrawn || sample.suspended || sample.awaiting_release) return null;
  if (status === COMPLETED) return <Badge>No results</Badge>;
  if (isLabSample(sample) && awaitsReceipt(sample)) return <Badge>To receive</Badge>;
  if ((status === PLACED && !isLabSample(sample)) || !sample.date_received) return <Badge>Placed</Badge>;
  return <Badge tone="info">In progress</Badge>;
}
