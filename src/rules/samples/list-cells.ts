// What a list says of a sample. The screen and the export both take it from here.

import type { Report, Status } from "../results/lab-data.ts";
import { AT_LEAST, asLeast, isByWeight } from "../results/shown.ts";
import { FAILED, PASSED, STATUS_WORDS } from "../results/statuses.ts";
import { printsAsNumber } from "../results/words.ts";
import { CANCELED, COMPLETED, IN_PROGRESS, PLACED } from "./order-statuses.ts";
import { unfinishedWord } from "./preliminary.ts";

/** A sample as the API lists it. */
type Listed = Parameters<typeof unfinishedWord>[0] & {
  departures: readonly unknown[];
  date_received: string | null;
  date_published: string | null;
  rejection: object | null;
  historic: boolean;
  withdrawn: boolean;
  suspended: boolean;
  awaiting_release: boolean;
  /** Only the lab's view has these. */
  queue?: string | null;
  needs_reissue?: boolean;
  draft_status?: Status | null;
};

export type StateWord =
  | "Suspended"
  | "Published"
  | "Preliminary"
  | "Incomplete"
  | "With departures"
  | "Historic"
  | "Withdrawn"
  | "Needs reissue"
  | "Held"
  | "Awaiting release"
  | "Rejected"
  | "Canceled"
  | "Draft files"
  | "No results"
  | "To receive"
  | "Placed"
  | "In progress";

export type Mark = StateWord | { status: Status; draft: boolean };

export function markText(mark: Mark): string {
  return typeof mark === "string" ? mark : `${mark.draft ? "Draft: " : ""}${STATUS_WORDS[mark.status]}`;
}

/** The published verdict, then what is still to happen. */
export function stateMarks(sample: Listed): Mark[] {
  const marks: (Mark | false | undefined)[] = [
    ...verdictMarks(sample),
    sample.historic && "Historic",
    sample.withdrawn && "Withdrawn",
    sample.needs_reissue && !sample.suspended && "Needs reissue",
    sample.awaiting_release && (sample.queue === undefined ? "Awaiting release" : "Held"),
    progressMark(sample),
  ];
  return marks.flatMap((mark) => mark || []);
}

/** A suspended certificate has no verdict to show. */
export function verdictMarks(sample: Listed): Mark[] {
  if (sample.suspended) return ["Suspended"];
  if (sample.status === null) return sample.date_published ? ["Published"] : [];
  const verdict = unfinishedWord(sample) ?? { status: sample.status, draft: false };
  return sample.departures.length > 0 ? [verdict, "With departures"] : [verdict];
}

export function awaitsReceipt({ order_status_id: status, queue, date_received, rejection }: Listed): boolean {
  // A sample that already has a draft is in another queue.
  return (
    !rejection &&
    (queue === "to_receive" || ((status === PLACED || status === IN_PROGRESS) && !date_received))
  );
}

function progressMark(sample: Listed): Mark | undefined {
  const { order_status_id: status, queue, draft_status } = sample;
  if (sample.rejection) return "Rejected";
  if (status === CANCELED) return "Canceled";
  if (queue === "awaiting_review")
    return draft_status ? { status: draft_status, draft: true } : "Draft files";
  if (sample.date_published || sample.withdrawn || sample.suspended || sample.awaiting_release) return;
  if (status === COMPLETED) return "No results";
  const isLab = queue !== undefined;
  if (isLab && awaitsReceipt(sample)) return "To receive";
  return (status === PLACED && !isLab) || !sample.date_received ? "Placed" : "In progress";
}

/** False for a finding such as ND, which takes no unit. */
export function isAmount({ text }: Pick<Report, "text">): boolean {
  return printsAsNumber({ text: text.replace(AT_LEAST, "") });
}

export function figureText(figure: Pick<Report, "text" | "units">): string {
  return isAmount(figure) ? `${figure.text} ${figure.units}` : figure.text;
}

interface Total {
  name: string;
  status: Status;
  undecided?: unknown;
  report: Report;
  dry_report?: Report | undefined;
  at_least?: true | undefined;
}

/** The total as it was judged. Hemp's limit is on a dry total, which then stands in for it. */
export function totalText(totals: readonly Total[] | undefined, name: string): string | null {
  const forms = [name, `${name}_dry`, `${name}s_dry`].flatMap(
    (form) => totals?.find((each) => each.name === form) ?? [],
  );
  const found =
    forms.find(({ status }) => status === FAILED) ??
    forms.find(({ status, undecided }) => status === PASSED || undecided) ??
    forms.find((each) => each.name === name);
  if (!found) return null;
  const figure = found.dry_report ?? found.report;
  const isDry = found.name !== name || isByWeight(found.dry_report);
  const basis = isDry && isAmount(figure) ? " dry" : "";
  const scope = found.name === "total_thcs_dry" ? " (all THCs)" : "";
  return figureText(found.at_least ? asLeast(figure) : figure) + basis + scope;
}
