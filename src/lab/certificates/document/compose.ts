import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { ASSAY_CATEGORIES, type CategoryName } from "../../../rules/catalog/category-names.ts";
import { dayIn } from "../../../rules/dates.ts";
import { paletteOf } from "../../../rules/palette.ts";
import type { Results } from "../../../rules/results/lab-data.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import { assayOf } from "./assay.ts";
import type { Assay, Certificate } from "./certificate.ts";
import { chartsOf, headlinesOf } from "./highlights.ts";
import { labOf, partiesOf, runningHeadOf, sampleFacts, sampleOf } from "./identity.ts";
import { noticesOf } from "./notices.ts";
import { headingOf } from "./purpose.ts";
import { qualityOf } from "./quality.ts";
import { approvalFacts, approvalsOf, type FetchedSignatures, signatoryOf } from "./signing.ts";
import { statementsOf } from "./statements.ts";
import { NO_RESULTS, PENDING, sampleVerdict } from "./verdicts.ts";
import { present } from "./wording.ts";

const RELEASED_BY = {
  person: (name: string) => `Released by ${name}`,
  key: (name: string) => `Released with the lab's API key “${name}”`,
  operator: () => "Released by the lab's operator",
  system: () => "Released by the lab's system",
};

export function composeCertificate(
  snapshot: Snapshot,
  results: Results,
  fetched: FetchedSignatures = new Map(),
): Certificate {
  const { lab, sample, version, date_published, authorised_by } = snapshot;
  const issued = date_published && dayIn(lab.time_zone, date_published);
  const tested = ASSAY_CATEGORIES.flatMap((category) => {
    const result = results.categories[category];
    return result ? [{ category, result }] : [];
  });
  const signatory = (category: CategoryName) => signatoryOf(snapshot, results, category, fetched);
  const assays = tested.map(({ category, result }) =>
    assayOf(category, result, signatory(category), approvalFacts(snapshot, category)),
  );
  const summary = summaryOf(assays, snapshot);
  const notices = noticesOf(snapshot, results);
  return {
    title: snapshot.preliminary ? "Preliminary Certificate of Analysis" : "Certificate of Analysis",
    id: version === null ? `${sample.id} draft` : `${sample.id} version ${version}`,
    draft: version === null,
    heading: headingOf(snapshot, results),
    issued,
    palette: paletteOf(lab.accent_color),
    lab: labOf(lab),
    sample: sampleOf(sample),
    runningHead: runningHeadOf(sample),
    verdict: sampleVerdict(results, snapshot),
    notices,
    parties: partiesOf(snapshot),
    facts: sampleFacts(snapshot, results, issued),
    summary,
    headlines: headlinesOf(results, sample),
    charts: chartsOf(results, notices, summary.length),
    assays,
    quality: qualityOf(snapshot, results),
    statements: statementsOf(snapshot, results, assays),
    authorization: {
      signatory: signatory("general"),
      approvals: approvalsOf(snapshot),
      lines: authorised_by
        ? [`${RELEASED_BY[authorised_by.type](authorised_by.name)} on ${issued}.`]
        : ["This draft has not been authorized for release."],
    },
    url: snapshot.public_url,
  };
}

/** Every assay that has results or was ordered. */
function summaryOf(assays: Assay[], { test_types, preliminary }: Snapshot): Certificate["summary"] {
  return present(
    ASSAY_CATEGORIES.map((category) => {
      const verdict = assays.find((assay) => assay.category === category)?.verdict;
      const ordered = test_types.some((type) => type.category === category);
      return (
        (verdict || ordered) && {
          title: CATEGORIES[category].title,
          verdict: verdict ?? (preliminary ? PENDING : NO_RESULTS),
        }
      );
    }),
  );
}
