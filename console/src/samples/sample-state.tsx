import type { ComponentProps, ReactNode } from "react";
import {
  type Mark,
  markText,
  type StateWord,
  stateMarks,
  verdictMarks,
} from "../../../src/rules/samples/list-cells.ts";
import { useToday } from "../api/session.ts";
import { Badge, Suspended, Verdict } from "../ui/badge.tsx";
import { Time } from "../ui/time.tsx";
import { type AnySummary, isLabSample } from "./use-sample.ts";

const TONES: Partial<Record<StateWord, ComponentProps<typeof Badge>["tone"]>> = {
  Preliminary: "caution",
  Incomplete: "caution",
  "With departures": "caution",
  Withdrawn: "caution",
  "Needs reissue": "caution",
  Rejected: "caution",
  Held: "info",
  "Awaiting release": "info",
  "Draft files": "info",
  "In progress": "info",
};

export function SampleState({ sample }: { sample: AnySummary }): ReactNode {
  return <span className="badges">{stateMarks(sample).map(badgeOf)}</span>;
}

export function PublishedVerdict({ sample }: { sample: AnySummary }): ReactNode {
  return verdictMarks(sample).map(badgeOf);
}

function badgeOf(mark: Mark): ReactNode {
  if (typeof mark !== "string") return <Verdict key={markText(mark)} {...mark} />;
  if (mark === "Suspended") return <Suspended key={mark} />;
  return (
    <Badge key={mark} tone={TONES[mark]}>
      {mark}
    </Badge>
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
