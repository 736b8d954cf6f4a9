import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { TEST_TYPES, type TestType } from "../../../src/rules/catalog/test-types.ts";
import { TEST_STATES } from "../../../src/rules/samples/test-progress.ts";
import type { Test } from "../api/client.ts";
import { useApi, usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientName } from "../clients/client-name.tsx";
import { PriorityBadge } from "../orders/priority.tsx";
import { BulkActions } from "../samples/bulk/bulk-actions.tsx";
import { LinkButton } from "../ui/button.tsx";
import { SelectField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { SelectionBar, useSelection } from "../ui/selection.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, PagedTable, rowLink } from "../ui/table.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Time } from "../ui/time.tsx";
import { STATE_LABELS, TEST_COLUMNS } from "./test-state.tsx";

const REFRESH_MS = 30_000;
const OPEN_STATES = TEST_STATES.filter((state) => state !== "published");

const COLUMNS: Column<Test>[] = [
  {
    header: "Sample",
    cell: ({ sample_id, sample_name, priority_name }) => (
      <>
        {rowLink(`/samples/${sample_id}`, sample_name)} <PriorityBadge name={priority_name} />
        <small className="figures">{sample_id}</small>
      </>
    ),
  },
  { header: "Client", desktopOnly: true, cell: (test) => <ClientName id={test.client_id} /> },
  {
    header: "Received",
    desktopOnly: true,
    cell: ({ date_received: day }) => (day ? <Time value={day} /> : <span className="muted">Not yet</span>),
  },
  TEST_COLUMNS.due,
  TEST_COLUMNS.state,
];

/** Each assay's pending tests, earliest due date first. */
export function BacklogPage(): ReactNode {
  const address = useAddress();
  const asked = TEST_TYPES.find(({ id }) => String(id) === address.get("test"));
  return (
    <Page title="Backlog" description="Each assay's unpublished tests, with what is due first at the top.">
      <Loaded query={useApi("countBacklog", {}, { refetchInterval: REFRESH_MS })}>
        {({ backlog }) => {
          const countOf = (type: TestType) => backlog.find(({ test_type_id }) => test_type_id === type.id);
          const types = TEST_TYPES.filter((type) => type === asked || countOf(type));
          const current = asked ?? types[0];
          if (!current)
            return <Empty title="No test is waiting">Tests are here from when they are ordered.</Empty>;
          const tabs = types.map((type) => {
            const { count = 0, overdue = 0 } = countOf(type) ?? {};
            const to = address.with({ test: String(type.id) });
            return {
              to,
              label: type.name,
              current: type === current,
              count: overdue ? `${count}, ${overdue} overdue` : count,
            };
          });
          return (
            <>
              <Tabs label="Assays" tabs={tabs} />
              <AssayBacklog key={current.id} type={current} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function AssayBacklog({ type }: { type: TestType }): ReactNode {
  const address = useAddress();
  const { can } = useSession();
  const state = OPEN_STATES.find((each) => each === address.get("state"));
  const filters = { backlog: true, test_type_id: type.id, state };
  const pages = usePages("listTests", filters, { keepPrevious: true, refetchInterval: REFRESH_MS });
  const selection = useSelection(pages.data ?? [], (test) => test.sample_id);
  const ids = selection.chosen.map((test) => test.sample_id);
  return (
    <>
      <div className="fields">
        <SelectField
          name="state"
          label="Status"
          blank="Any"
          options={OPEN_STATES.map((value) => ({ value, label: STATE_LABELS[value] }))}
          value={state ?? ""}
          onChange={({ target }) => address.set({ state: target.value })}
        />
      </div>
      <SelectionBar selection={selection}>
        <BulkActions ids={ids} category={type.category} onDone={() => selection.chooseAll(false)} />
        {ids.length > 0 && can("results.submit") && (
          <LinkButton small icon={Layers} to={`/batches/new?test_type_id=${type.id}&samples=${ids.join()}`}>
            Make a batch
          </LinkButton>
        )}
      </SelectionBar>
      <PagedTable
        label={`${type.name} backlog`}
        pages={pages}
        columns={[selection.column, ...COLUMNS]}
        rowKey={(test) => test.sample_id}
        empty={<Empty title="Nothing is waiting here" />}
      />
    </>
  );
}
