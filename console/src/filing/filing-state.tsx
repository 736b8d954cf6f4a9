import type { ReactNode } from "react";
import type { FilingSummary } from "../api/client.ts";
import { Badge } from "../ui/badge.tsx";
import { counted } from "../ui/counted.ts";
import { Time } from "../ui/time.tsx";

const STATES = {
  not_filed: { tone: "neutral", label: "Not filed" },
  queued: { tone: "info", label: "Queued" },
  filed: { tone: "pass", label: "Filed" },
  refused: { tone: "fail", label: "Refused" },
  needs_person: { tone: "caution", label: "Needs attention" },
} as const;

export function FilingState({ filing: { state, blockers, sandbox } }: { filing: FilingSummary }): ReactNode {
  if (state === "not_filed" && blockers.length > 0) return <Badge tone="caution">Blocked</Badge>;
  if (state === "filed" && sandbox) return <Badge tone="caution">In a sandbox</Badge>;
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

export function TimeLeft({ due }: { due: string }): ReactNode {
  const minutes = Math.round((Date.parse(due) - Date.now()) / 60_000);
  const span = spanOf(Math.abs(minutes));
  return (
    <>
      <span className={minutes < 0 ? "overdue nowrap" : "nowrap"}>
        {minutes < 0 ? `${span} late` : `${span} left`}
      </span>{" "}
      <small className="nowrap">
        <Time value={due} />
      </small>
    </>
  );
}

function spanOf(minutes: number): string {
  if (minutes < 120) return counted(minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? counted(hours, "hour") : counted(Math.floor(hours / 24), "day");
}
