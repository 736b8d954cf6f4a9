import type { ReactNode } from "react";
import { FAILED, PASSED } from "../../../src/rules/results/statuses.ts";
import { api, type Filing } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useSample } from "../samples/use-sample.ts";
import { Verdict } from "../ui/badge.tsx";
import { LinkButton } from "../ui/button.tsx";
import { changedFrom } from "../ui/changed.ts";
import { TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { Messages } from "../ui/messages.tsx";
import { Notice } from "../ui/notice.tsx";
import { Card, Facts } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { FilingActions } from "./filing-actions.tsx";
import { FilingState, TimeLeft } from "./filing-state.tsx";

const COLUMNS: Column<Filing["rows"][number]>[] = [
  { header: "Test name", cell: (row) => row.LabTestTypeName },
  { header: "Quantity", align: "right", cell: (row) => row.Quantity },
  { header: "Passed", cell: (row) => <Verdict status={row.Passed ? PASSED : FAILED} /> },
  { header: "Notes", cell: (row) => row.Notes },
];

export function FilingPage(): ReactNode {
  const query = useApi("getFiling", { sample_id: useSample().sample.id }, { refetchInterval: 3000 });
  return <Loaded query={query}>{({ filing }) => <FilingView filing={filing} />}</Loaded>;
}

function FilingView({ filing }: { filing: Filing }): ReactNode {
  const { state, message, blockers, rows, date_due, date_filed, result_date } = filing;
  const mayGive = useSession().can("results.publish") && state !== "queued" && state !== "filed";
  const isMappingAtFault = blockers.some(({ code }) => code.endsWith("_mapping"));
  return (
    <div className="stack">
      <Card title="Filing in Metrc" actions={<FilingActions filing={filing} />}>
        <Facts
          facts={[
            ["Status", <FilingState key="state" filing={filing} />],
            ["Tag", filing.regulator_sample_id],
            ["Version", filing.version],
            ["Result date", result_date && <Time value={result_date} />],
            ["Deadline", state !== "filed" && date_due && <TimeLeft due={date_due} />],
            ["Filed", date_filed && <Time value={date_filed} />],
            ["Sent to", filing.base_url],
            ["Note", filing.note],
            ["CSV", filing.csv_downloaded && "Downloaded"],
          ]}
        />
      </Card>
      {message && (
        <Notice tone={state === "refused" ? "fail" : state === "needs_person" ? "caution" : "info"}>
          {message}
        </Notice>
      )}
      <Messages tone="caution" title="What Metrc answered" messages={filing.warnings} />
      <Messages
        tone="caution"
        title="What stops the filing"
        action={
          isMappingAtFault && (
            <LinkButton small to="/settings/metrc">
              Mappings
            </LinkButton>
          )
        }
        messages={blockers.map((blocker) => blocker.message)}
      />
      {mayGive && filing.quantities.length > 0 && <Quantities key={filing.version} filing={filing} />}
      {rows.length > 0 && (
        <Card title="Results as Metrc gets them" flush>
          <Table
            stacks
            label="Results as Metrc gets them"
            columns={COLUMNS}
            rows={rows.toSorted((a, b) => Number(a.Passed) - Number(b.Passed))}
            rowKey={(row) => row.LabTestTypeName}
          />
        </Card>
      )}
    </div>
  );
}

function Quantities({ filing: { sample_id, quantities } }: { filing: Filing }): ReactNode {
  function save(values: FormValues) {
    const stored = Object.fromEntries(quantities.map(({ name, quantity }) => [name, quantity]));
    const entered = Object.fromEntries(
      quantities.map(({ name }) => [name, values.optional(`quantities.${name}`)]),
    );
    return api.giveFilingQuantities({
      sample_id,
      quantities: changedFrom(stored, entered) as typeof entered,
    });
  }

  return (
    <Card
      title="Numbers to file"
      description="Metrc takes only numbers, with up to 4 decimals. Give each in its name's unit, as your state asks. The verdict stays as published."
    >
      <Form submit="Save numbers" success="Saved" action={save}>
        <div className="fields">
          {quantities.map(({ name, quantity }) => (
            <TextField
              // A new key shows the number that a colleague has given.
              key={`${name} ${quantity}`}
              name={`quantities.${name}`}
              label={name}
              inputMode="decimal"
              defaultValue={quantity ?? ""}
            />
          ))}
        </div>
      </Form>
    </Card>
  );
}
