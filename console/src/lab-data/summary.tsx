import type { ReactNode } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import { AT_LEAST, untestedNote } from "../../../src/rules/results/shown.ts";
import { figureText, isAmount } from "../../../src/rules/samples/list-cells.ts";
import { COMPLETED as COMPLETED_ORDER } from "../../../src/rules/samples/order-statuses.ts";
import { reasonsBesides } from "../../../src/rules/samples/preliminary.ts";
import type { LabData, OwnSample, Sample, TotalResult } from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { NoLimitRemedy } from "../results/no-limit-remedy.tsx";
import { PublishedVerdict } from "../samples/sample-state.tsx";
import { isLabSample } from "../samples/use-sample.ts";
import { Badge, Verdict } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";
import { assaysOf, basisOf } from "./figures.ts";
import { AssayVerdict } from "./results-view.tsx";

const HEADLINES = ["total_thc", "total_thc_dry", "total_cbd", "total_cannabinoids", "total_terpenes"];

/** What a reader looks for first: the verdict and its reasons, the main totals, and how each assay went. */
export function Summary({ data, sample }: { data: LabData; sample: Sample | OwnSample }): ReactNode {
  const assays = assaysOf(data.categories);
  const headlines = assays.flatMap(([, result]) =>
    result.totals
      .filter(({ name }) => HEADLINES.includes(name))
      .map((total) => <Headline key={total.name} total={total} basis={basisOf(result)} />),
  );
  const untested = data.categories.cannabinoids && untestedNote(data.categories.cannabinoids);
  const remarks = data.categories.general?.info_fields.footnote;
  const missing = sample.test_types.filter(({ category }) => !data.categories[category]);
  const isPreliminary =
    data.date_published && sample.preliminary && sample.order_status_id !== COMPLETED_ORDER;
  const origin = data.date_published ? (
    <>
      Version {data.version}, published <Time dateOnly value={data.date_published} />
    </>
  ) : (
    <>
      Revision {data.revision}, submitted <Time value={data.date_created} />
    </>
  );
  return (
    <Card
      title="Summary"
      description={origin}
      actions={
        data.date_published ? <PublishedVerdict sample={sample} /> : <Verdict draft status={data.status} />
      }
    >
      {reasonsBesides(isPreliminary ? missing.map(({ category }) => category) : [], data.status_reasons).map(
        (reason) => (
          <p key={reason}>{withFieldLabels(reason)}</p>
        ),
      )}
      {isLabSample(sample) && <NoLimitRemedy sampleId={sample.id} reasons={data.status_reasons} />}
      {headlines.length > 0 && <dl className="headlines">{headlines}</dl>}
      {untested && <p className="muted">{untested}</p>}
      <ul className="assay-verdicts">
        {assays.map(([name, result]) => (
          <li key={name}>
            {CATEGORIES[name].title}
            <AssayVerdict result={result} />
          </li>
        ))}
        {missing.map(({ category }) => (
          <li key={category}>
            {CATEGORIES[category].title}
            {isPreliminary ? <Badge>Pending</Badge> : <Badge tone="caution">No results</Badge>}
          </li>
        ))}
      </ul>
      {remarks && <p className="muted">{remarks}</p>}
    </Card>
  );
}

function Headline({ total, basis }: { total: TotalResult; basis: string | undefined }): ReactNode {
  const { name, display_name, report, per_serving } = total;
  const serving = per_serving && isAmount(per_serving) && per_serving.units !== report.units;
  return (
    <div>
      <dt>{display_name}</dt>
      <dd>
        {report.text.startsWith(AT_LEAST) && AT_LEAST}
        <strong>{report.text.replace(AT_LEAST, "")}</strong> {isAmount(report) && report.units}
        <small>{serving ? figureText(per_serving) : !name.endsWith("_dry") && basis}</small>
      </dd>
    </div>
  );
}
