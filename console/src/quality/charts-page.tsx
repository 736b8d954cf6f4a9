import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import { KINDS } from "../../../src/rules/qc/kinds.ts";
import { categoryOfTest } from "../../../src/rules/qc/method.ts";
import type { ControlChart, Method } from "../api/client.ts";
import { useAll, useApi } from "../api/queries.ts";
import { CompoundField } from "../settings/testing/compounds.tsx";
import { SelectField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ControlChartCard } from "./control-chart.tsx";

export function ChartsPage(): ReactNode {
  return (
    <Page
      title="Control charts"
      description="Each control's results over time. A Westgard rule warns of a drift, and holds no result."
      trail={[{ to: "/batches", label: "Batches" }]}
    >
      <Loaded query={useAll("listMethods", {})}>{(methods) => <Charts methods={methods} />}</Loaded>
    </Page>
  );
}

function Charts({ methods }: { methods: Method[] }): ReactNode {
  const address = useAddress();
  const method = methods.find(({ id }) => String(id) === address.get("method")) ?? methods.at(-1);
  if (!method) return <Empty icon={ChartLine} title="No method yet" />;
  const compound = address.get("compound") ?? method.analytes[0]?.name;
  const kinds = [...new Set(method.rules.map(({ kind }) => kind))].filter(
    (kind) => KINDS[kind].measure !== "detection",
  );
  const kind =
    [address.get("kind"), "lcs"].flatMap((wanted) => kinds.filter((each) => each === wanted))[0] ?? kinds[0];
  return (
    <>
      <div className="fields">
        <SelectField
          name="method"
          label="Method"
          options={methods.map(({ id, name }) => ({ value: id, label: name }))}
          value={method.id}
          onChange={({ target }) =>
            address.set({ method: target.value, compound: undefined, level: undefined })
          }
        />
        <CompoundField
          name="compound"
          label="Compound"
          category={categoryOfTest(method.test_type_id)}
          value={compound ?? ""}
          onChange={({ target }) => address.set({ compound: target.value, level: undefined })}
        />
        <SelectField
          name="kind"
          label="Control"
          options={kinds.map((value) => ({ value, label: KINDS[value].title }))}
          value={kind ?? ""}
          onChange={({ target }) => address.set({ kind: target.value, level: undefined })}
        />
      </div>
      {kind && compound ? (
        <LoadedChart {...{ method, kind, compound }} />
      ) : (
        <Empty
          icon={ChartLine}
          title={kind ? "Choose a compound" : "This method has no control with a figure"}
        />
      )}
    </>
  );
}

function LoadedChart({
  method,
  ...of
}: {
  method: Method;
  kind: keyof typeof KINDS;
  compound: string;
}): ReactNode {
  const address = useAddress();
  const query = useApi("getControlChart", { id: method.id, ...of, level: address.get("level") ?? undefined });
  const tabsOf = ({ level, levels, level_units }: ControlChart) =>
    levels.map((each) => ({
      to: address.with({ level: each }),
      label: `${each} ${level_units}`,
      current: each === level,
    }));
  return (
    <Loaded query={query}>
      {({ chart }) => (
        <>
          {chart.levels.length > 1 && <Tabs label="Level" tabs={tabsOf(chart)} />}
          <ControlChartCard {...{ method, chart }} />
        </>
      )}
    </Loaded>
  );
}
