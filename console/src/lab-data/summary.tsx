import type { ReactNode } from "react";
import { CATEGORIES } from "../../../src/catalog/categories.ts";
import type { LabData, TestType } from "../api/client.ts";
import { Badge, Verdict } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";
import { assaysOf, figureText, isQuantified, rowsOf } from "./results-view.tsx";

const HEADLINES = ["total_thc", "total_cbd", "total_cannabinoids", "total_terpenes"];

/** What a reader looks for first: the verdict and its reasons, the main totals, and how each assay went. */
export function Summary({ data, ordered }: { data: LabData; ordered: TestType[] }): ReactNode {
  const assays = assaysOf(data.categories);
  const totals = assays.flatMap(([, result]) => result.totals).filter(({ name }) => HEADLINES.includes(name));
  const missing = ordered.filter(({ category }) => !data.categories[category]);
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
      actions={<Verdict status={data.status} draft={!data.date_published} />}
    >
      {data.status_reasons?.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      {totals.length > 0 && (
        <dl className="headlines">
          {totals.map(({ name, display_name, report, per_serving }) => (
            <div key={name}>
              <dt>{display_name}</dt>
              <dd>
                <strong>{report.text}</strong> {isQuantified(report) && report.units}
                {per_serving && isQuantified(per_serving) && report.units !== per_serving.units && (
                  <small>{figureText(per_serving)}</small>
                )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      <ul className="assay-verdicts">
        {assays.map(([name, result]) => (
          <li key={name}>
            {CATEGORIES[name].title}
            <Verdict status={result.status} undecided={rowsOf(result).some((row) => row.undecided)} />
          </li>
        ))}
        {missing.map(({ category }) => (
          <li key={category}>
            {CATEGORIES[category].title}
            <Badge tone="caution">No results</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}
