import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../rules/catalog/category-names.ts";
import { dayIn } from "../../../rules/dates.ts";
import type { Results, Status } from "../../../rules/results/lab-data.ts";
import { overruledFailures } from "../../../rules/results/shown.ts";
import { FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { reasonsBesides } from "../../../rules/samples/preliminary.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Notice } from "./certificate.ts";
import { lenientLimits, notAssessed } from "./limit-notices.ts";
import { earlierTest, notForCompliance } from "./purpose.ts";
import { untested, VERDICTS } from "./verdicts.ts";
import { flagOf, infoText, present } from "./wording.ts";

type ChangedVerdict = NonNullable<Snapshot["replaces"]>["changed_verdicts"][number];

/** What a reader must know before the figures. */
export function noticesOf(snapshot: Snapshot, results: Results): Notice[] {
  return present([
    notForCompliance(snapshot),
    pending(snapshot, results),
    notAPass(snapshot, results),
    departures(snapshot),
    declarations(results),
    lenientLimits(results),
    thcsLeftOut(results),
    notAssessed(results),
    amendment(snapshot, results),
    afterRestore(snapshot),
    retest(snapshot, results),
  ]);
}

function pending(snapshot: Snapshot, results: Results): Notice | null {
  const titles = snapshot.preliminary
    ? untested(results, snapshot).map((name) => CATEGORIES[name].title)
    : [];
  if (titles.length === 0) return null;
  return { title: "Preliminary results", lines: [`Pending: ${titles.join(", ")}.`], tone: "caution" };
}

function notAPass(snapshot: Snapshot, results: Results): Notice | null {
  const { status, status_reasons } = results;
  const lines = reasonsBesides(snapshot.preliminary ? untested(results, snapshot) : [], status_reasons);
  if (status === PASSED || lines.length === 0) return null;
  return status === FAILED
    ? { title: "Why this sample fails", lines, tone: "fail" }
    : { title: "Why this is not a pass", lines, tone: "neutral" };
}

function thcsLeftOut({ categories }: Results): Notice | null {
  const line = categories.cannabinoids?.left_out;
  return line ? { title: "Other THCs", lines: [line], tone: "caution" } : null;
}

function departures({ departures }: Snapshot): Notice | null {
  const lines = departures.map(({ message }) => message);
  return lines.length > 0 ? { title: "Issued with departures", lines, tone: "caution" } : null;
}

/** Only a version of an earlier release can hide a failure under the lab's own status. */
function declarations({ status, categories }: Results): Notice | null {
  if (status === FAILED) return null;
  const lines = ASSAY_CATEGORIES.flatMap((category) => {
    const result = categories[category];
    const failures = result ? overruledFailures(result) : [];
    if (failures.length === 0) return [];
    const declared = result?.status === PASSED ? "a pass" : "the test completed";
    return `${CATEGORIES[category].title}: the lab declared ${declared} although it fails on ${failures.join(", ")}.`;
  });
  return lines.length > 0 ? { title: "Declared by the lab", lines, tone: "caution" } : null;
}

function amendment(
  { replaces, reason, sample, lab }: Snapshot,
  { categories: { general } }: Results,
): Notice | null {
  const notes = reason === undefined ? infoText(general, "amended_notes") : reason;
  if (!replaces && !flagOf(general?.info_fields.amended) && !infoText(general, "amended_notes")) {
    return notes ? { title: "Reason for issue", lines: [notes], tone: "neutral" } : null;
  }
  const replaced =
    replaces &&
    `Replaces certificate ${sample.id} version ${replaces.version}, issued ${dayIn(lab.time_zone, replaces.date_published)}` +
      (replaces.withdrawn ? " and since withdrawn." : ".");
  const unreleased = replaces?.unreleased;
  const skipped =
    unreleased &&
    (unreleased.from === unreleased.to
      ? `Version ${unreleased.to} was never released.`
      : `Versions ${unreleased.from} to ${unreleased.to} were never released.`);
  if (replaces?.only_adds)
    return {
      title: "Follows an earlier version",
      lines: present([`${replaced} Its results are unchanged.`, skipped, notes]),
      tone: "neutral",
    };
  const changes = replaces?.changed_verdicts.map(describeChange).join("; ");
  const reasons = new Set([...(unreleased?.reasons ?? []), notes]);
  const lines = present([replaced, skipped, ...reasons, changes && `Changed verdicts. ${changes}.`]);
  return {
    title: "Amended certificate",
    lines: lines.length > 0 ? lines : ["The lab has amended these results."],
    tone: "caution",
  };
}

function afterRestore({ after_restore: restore, lab }: Snapshot): Notice | null {
  if (!restore) return null;
  const day = (time: string) => dayIn(lab.time_zone, time);
  const lines = [
    `The lab restored its records on ${day(restore.date_restored)} from a backup of ${day(restore.date_backed_up)}.`,
    "This certificate replaces any earlier one for the sample, even one with the same or a higher version number.",
  ];
  return { title: "Issued from restored records", lines, tone: "neutral" };
}

function describeChange({ category, display_name, from, to, words }: ChangedVerdict): string {
  const subject = display_name ?? (category ? CATEGORIES[category].title : "Sample");
  const label = (status: Status | null) => (status === null ? "not reported" : VERDICTS[status].label);
  return `${subject}: ${words?.[0] ?? label(from)} → ${words?.[1] ?? label(to)}`;
}

function retest(snapshot: Snapshot, { categories: { general } }: Results): Notice | null {
  const sample = infoText(general, "retest_sample_id");
  const id = infoText(general, "retest_id");
  const lines = present([
    ...new Set([...earlierTest(snapshot), sample && `This is a retest of sample ${sample}.`]),
    id && `Retest ID: ${id}`,
  ]);
  return lines.length > 0 ? { title: "Retest", lines, tone: "neutral" } : null;
}
