export const QUEUES = [
  {
    name: "to_receive",
    label: "To receive",
    empty: "Samples wait here from when they are ordered until they are received.",
  },
  {
    name: "in_progress",
    label: "In progress",
    empty: "Received samples are here until all their tests have results.",
  },
  {
    name: "awaiting_review",
    label: "Awaiting review",
    empty: "Samples with a draft are here until it is published.",
  },
  { name: "overdue", label: "Overdue", empty: "No unpublished sample is past its due date." },
  { name: "failed", label: "Failed", empty: "No sample's newest results are a failure." },
  { name: "needs_reissue", label: "Needs reissue", empty: "Every published certificate matches its sample." },
  {
    name: "held",
    label: "Held",
    empty: "Published results wait here while a hold keeps them from the client.",
  },
  {
    name: "to_dispose",
    label: "To dispose of",
    empty: "Finished samples come here once they have been kept for as long as the lab's settings say.",
  },
] as const;

/** Why a certificate needs a reissue. */
export const CAUSES = [
  { value: "qc_fallen", label: "Suspended: its QC has fallen" },
  { value: "no_longer_passes", label: "Suspended: it would no longer pass" },
  { value: "outdated", label: "A detail or a figure has changed" },
  { value: "new_rules", label: "Marked by an upgrade" },
] as const;
