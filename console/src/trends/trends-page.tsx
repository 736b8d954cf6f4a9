import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import type { TrendSample } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { Verdict } from "../ui/badge.tsx";
import { counted } from "../ui/counted.ts";
import { SelectField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Card, Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, Paged, rowLink, Table, withNote } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { commonestFirst, type Point, pointsOf, productsOf } from "./series.ts";
import { TrendChart } from "./trend-chart.tsx";

const EVERY_PRODUCT = "All products";

const COLUMNS: Column<Point>[] = [
  {
    header: "Batch",
    cell: ({ sample }) =>
      withNote(
        rowLink(`/samples/${sample.id}`, sample.batch_id ?? sample.former_id ?? sample.id),
        sample.name,
      ),
  },
  { header: "Date", desktopOnly: true, cell: ({ sample }) => <Time dateOnly value={sample.date} /> },
  {
    header: "Result",
    align: "right",
    cell: ({ shown }) => <span className="nowrap">{figureText(shown)}</span>,
  },
  {
    header: "Sample's verdict",
    align: "right",
    cell: ({ sample: { status } }) => <Verdict status={status} />,
  },
];

const NOTHING = (
  <Empty icon={ChartLine} title="Nothing to compare yet">
    Totals appear here as the lab publishes your results.
  </Empty>
);

export function TrendsPage(): ReactNode {
  const pages = usePages("listOwnTrends", { limit: 100 });
  return (
    <Page
      title="Trends"
      description={
        pages.hasNextPage
          ? `Batch by batch, from your newest ${pages.data?.length} published samples`
          : "Your published totals, batch by batch"
      }
    >
      <Paged pages={pages} empty={NOTHING}>
        {(samples) => <Trend samples={samples} />}
      </Paged>
    </Page>
  );
}

function Trend({ samples }: { samples: TrendSample[] }): ReactNode {
  const all = pointsOf(samples);
  const address = useAddress();
  const choose = (name: string, among: string[]): string | undefined =>
    among.find((each) => each === address.get(name)) ?? among[0];
  const products = [...commonestFirst(all, "product"), EVERY_PRODUCT];
  const product = choose("product", products);
  const ofProduct = all.filter((point) => product === EVERY_PRODUCT || point.product === product);
  const measures = commonestFirst(ofProduct, "measure");
  const measure = choose("measure", measures);
  const points = ofProduct.filter((point) => point.measure === measure);
  if (!measure) return NOTHING;
  // Such as a batch above the method's range, for which no total is worked out.
  const absent = [...productsOf(samples).values()].filter((each) => each === product).length - points.length;
  const notDrawn = absent > 0 ? `, and ${absent} more without this total` : "";

  const select = (name: string, label: string, among: string[], value: string | undefined): ReactNode => (
    <SelectField
      {...{ name, label, value }}
      options={among.map((each) => ({ value: each, label: each }))}
      onChange={({ target }) => address.set({ [name]: target.value })}
    />
  );
  return (
    <div className="stack">
      <div className="fields pairs">
        {select("product", "Product", products, product)}
        {select("measure", "Measure", measures, measure)}
      </div>
      <Card title={measure} description={counted(points.length, "sample") + notDrawn}>
        <TrendChart points={points} label={`${measure} by batch. The table below has the figures.`} />
      </Card>
      <Table
        label="Batches"
        columns={COLUMNS}
        rows={points.toReversed()}
        rowKey={({ sample }) => sample.id}
      />
    </div>
  );
}
