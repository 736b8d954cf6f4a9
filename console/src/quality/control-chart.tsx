import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { KINDS } from "../../../src/rules/qc/kinds.ts";
import { isSameLevel } from "../../../src/rules/qc/levels.ts";
import { BASELINE_POINTS, WESTGARD_RULES } from "../../../src/rules/qc/westgard.ts";
import { decimal } from "../../../src/rules/results/fraction.ts";
import { api, type ChartPoint, type ControlChart, type ExcludedPoint, type Method } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { Chart, type Plot } from "../charts/chart.tsx";
import { useDisplayName } from "../settings/testing/compounds.tsx";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { useDialog } from "../ui/hooks/use-dialog.ts";
import { Card } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { actionsColumn, type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { namingEntries } from "./list-errors.ts";
import { ChartedDialog } from "./run-dialogs.tsx";

interface Props {
  method: Method;
  chart: ControlChart;
}

const STATES = {
  within: { label: "In control", color: "var(--accent)", symbol: "circle" },
  warning: { label: "Warning", color: "var(--caution)", symbol: "triangle" },
  violation: { label: "Westgard violation", color: "var(--fail)", symbol: "diamond" },
} as const;

const LIMIT_LABELS = { mean: "Mean", sd: "Standard deviation" };

type Point = Omit<ChartPoint, "violations">;

const COLUMNS: Column<Point>[] = [
  {
    header: "Batch",
    cell: ({ batch_id, batch_name }) => <Link to={`/batches/${batch_id}`}>Batch {batch_name}</Link>,
  },
  { header: "Tested", desktopOnly: true, cell: ({ date }) => date && <Time value={date} /> },
  { header: "Value", align: "right", cell: ({ value }) => value },
];

const RULES: Column<ChartPoint> = {
  header: "Rules",
  cell: ({ violations }) => violations.map((name) => `${name}: ${WESTGARD_RULES[name].meaning}`).join(". "),
};

const EXCLUSION: Column<ExcludedPoint> = {
  header: "Left out",
  cell: ({ exclusion: { reason, by } }) => `${reason} (${by})`,
};

/** A Levey-Jennings chart, and below it the points that complete a rule. */
export function ControlChartCard({ method, chart }: Props): ReactNode {
  const { can } = useSession();
  const { dialog, show, close } = useDialog();
  const title = `${KINDS[chart.kind].title}: ${useDisplayName()(chart.compound)}`;
  if (chart.points.length + chart.excluded.length === 0)
    return <Empty icon={ChartLine} title="This control has no results for this compound" />;
  const marked = chart.points.filter(({ violations }) => violations.length > 0);
  const actions = (charted: boolean): Column<Point>[] => {
    const cell = (point: Point) => (
      <Button small onClick={() => show(<ChartedDialog {...{ point, charted }} onClose={close} />)}>
        {charted ? "Put back…" : "Leave out…"}
      </Button>
    );
    return can("results.submit") ? [actionsColumn(cell)] : [];
  };
  const table = (label: string, rows: ChartPoint[]) => (
    <Table
      {...{ label, rows }}
      columns={[...COLUMNS, RULES, ...actions(false)]}
      rowKey={(point) => point.control_id}
    />
  );
  const fix = can("settings.manage") && (
    <Button small onClick={() => show(<LimitsDialog {...{ method, chart }} onClose={close} />)}>
      Set the limits
    </Button>
  );
  return (
    <Card title={title} description={baselineInWords(chart)} actions={fix}>
      <div className="stack">
        <Chart
          label={`${title}, ${counted(chart.points.length, "run")}, of which ${marked.length} complete a Westgard rule.`}
          legend={Object.values(STATES)}
          options={(plot) => leveyJennings(plot, chart)}
          table={table("Every point", chart.points)}
        />
        {marked.length > 0 && table("Points that complete a Westgard rule", [...marked].reverse())}
        {chart.excluded.length > 0 && (
          <Table
            label="Left out"
            columns={[...COLUMNS, EXCLUSION, ...actions(true)]}
            rows={chart.excluded}
            rowKey={(point) => point.control_id}
          />
        )}
      </div>
      {dialog}
    </Card>
  );
}

function baselineInWords({
  mean,
  sd,
  units,
  baseline,
  baseline_points: count,
  bounds,
}: ControlChart): string {
  const allowed = bounds.high ? ` The method allows ${bounds.low ?? 0} to ${bounds.high} ${units}.` : "";
  if (mean === null) return `The limits need two points.${allowed}`;
  const provisional = count < BASELINE_POINTS ? `, until there are ${BASELINE_POINTS}` : "";
  const source =
    baseline === "fixed" ? "fixed by the lab" : `from the first ${count} points (n − 1)${provisional}`;
  return `Mean ${mean} ${units} and SD ${sd}, ${source}.${allowed}`;
}

function stateOf({ violations }: ChartPoint) {
  if (violations.length === 0) return STATES.within;
  return violations.every((name) => WESTGARD_RULES[name].warning) ? STATES.warning : STATES.violation;
}

function leveyJennings(plot: Plot, { points, mean, sd, units }: ControlChart) {
  const runs = points.map((point, at) => ({
    ...point,
    ...stateOf(point),
    x: at + 1,
    y: Number(point.value),
  }));
  const lines = (mean === null ? [] : [-3, -2, -1, 0, 1, 2, 3]).map((z) => ({
    y: Number(mean) + z * Number(sd),
    text: z === 0 ? "Mean" : `${z > 0 ? "+" : "−"}${Math.abs(z)} SD`,
    stroke: ["var(--text)", "var(--line)", "var(--caution)", "var(--fail)"][Math.abs(z)],
  }));
  return {
    height: 320,
    marginRight: 52,
    marginBottom: 40,
    x: {
      label: "Run, oldest first",
      tickFormat: (run: number) => (Number.isInteger(run) ? String(run) : ""),
      inset: 12,
    },
    y: { label: units, nice: true },
    marks: [
      plot.ruleY(lines, { y: "y", stroke: "stroke", strokeOpacity: 0.7 }),
      plot.text(lines, { y: "y", text: "text", frameAnchor: "right", textAnchor: "start", dx: 6 }),
      plot.line(runs, { x: "x", y: "y", stroke: "var(--line-strong)" }),
      plot.dot(runs, {
        x: "x",
        y: "y",
        r: 4.5,
        fill: "color",
        symbol: "symbol",
        href: ({ batch_id }) => `/batches/${batch_id}`,
        title: ({ batch_name, value, violations }) =>
          [`Batch ${batch_name}: ${value} ${units}`, ...violations].join(", "),
      }),
    ],
  };
}

function LimitsDialog({
  method,
  chart: { compound, kind, ...chart },
  onClose,
}: Props & { onClose(): void }): ReactNode {
  function save(values: FormValues) {
    const level = (chart.levels.length > 1 && chart.level) || undefined;
    const isOwn = (other?: string) =>
      other && chart.level ? isSameLevel(decimal(other), decimal(chart.level)) : !level;
    const others = method.chart_limits.filter(
      (limit) => limit.compound !== compound || limit.kind !== kind || !isOwn(limit.level),
    );
    const [mean, sd] = [values.text("mean"), values.text("sd")];
    if (!mean !== !sd) throw new Error("Give both the mean and the standard deviation, or neither.");
    const chart_limits = mean ? [...others, { compound, kind, level, mean, sd }] : others;
    return api
      .editMethod({ id: method.id, chart_limits }, { ifMatch: method.etag })
      .catch(namingEntries({ chart_limits: { names: [], labels: LIMIT_LABELS } }));
  }
  return (
    <FormDialog
      title="Set the chart's limits"
      description={`Leave both empty to take them from the first ${BASELINE_POINTS} points.`}
      submit="Save"
      success="Saved"
      action={save}
      onClose={onClose}
    >
      <div className="fields">
        <TextField
          name="mean"
          label={`${LIMIT_LABELS.mean} (${chart.units})`}
          defaultValue={chart.mean ?? ""}
        />
        <TextField name="sd" label={LIMIT_LABELS.sd} defaultValue={chart.sd ?? ""} />
      </div>
    </FormDialog>
  );
}
