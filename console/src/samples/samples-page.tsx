import { FlaskConical, SearchX, X } from "lucide-react";
import type { ReactNode } from "react";
import { api, type Input } from "../api/client.ts";
import { useApi, usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientName } from "../clients/client-name.tsx";
import { NewOrderButton } from "../orders/new-order-button.tsx";
import { SearchBox } from "../search/search-box.tsx";
import { useLocate } from "../search/use-locate.ts";
import { FirstSteps } from "../shell/first-steps.tsx";
import { LinkButton } from "../ui/button.tsx";
import { ExportButton } from "../ui/files/export-button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { SelectionBar, useSelection } from "../ui/selection.tsx";
import { Empty } from "../ui/states.tsx";
import { PagedTable } from "../ui/table.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { BulkActions } from "./bulk/bulk-actions.tsx";
import { FacetFilters, useFacets } from "./facet-filters.tsx";
import { LetStandButton, NewRulesNotice } from "./let-stand.tsx";
import { CAUSES, QUEUES } from "./queues.ts";
import { sampleColumns } from "./sample-columns.tsx";
import type { AnySummary } from "./use-sample.ts";

type Queue = (typeof QUEUES)[number];

const LAB_COLUMNS = sampleColumns("sample", "client", "type", "batch", "due", "state", "certificate");
const REISSUE_COLUMNS = sampleColumns("sample", "client", "causes", "state");
const STORAGE_COLUMNS = sampleColumns("sample", "client", "location", "published", "state");
const CLIENT_COLUMNS = sampleColumns(
  "sample",
  "type",
  "batch",
  "thc",
  "cbd",
  "published",
  "state",
  "certificate",
);
const REFRESH_MS = 30_000;

/** For a lab, the work queue. For a client, where its certificates are. */
export function SamplesPage(): ReactNode {
  const { isLab } = useSession();
  const address = useAddress();
  const queue = isLab ? QUEUES.find(({ name }) => name === address.get("queue")) : undefined;
  const client_id = (isLab && Number(address.get("client"))) || undefined;
  const isReissues = queue?.name === "needs_reissue";
  const cause = isReissues ? CAUSES.find(({ value }) => value === address.get("cause"))?.value : undefined;
  const location = (isLab && address.get("location")) || undefined;
  const usualColumns = location || queue?.name === "to_dispose" ? STORAGE_COLUMNS : LAB_COLUMNS;
  const narrowing = { q: address.get("q"), client_id, location, ...useFacets() };
  const filters = { ...narrowing, queue: queue?.name, reissue_cause: cause };
  const pages = usePages(isLab ? "listSamples" : "listOwnSamples", filters, {
    keepPrevious: true,
    refetchInterval: REFRESH_MS,
  });
  const selection = useSelection<AnySummary>(pages.data ?? [], ({ id }) => id);
  const actions = (
    <>
      <ExportButton read={() => (isLab ? api.exportSamples(filters) : api.exportOwnSamples(filters))}>
        Export list
      </ExportButton>
      <ExportButton read={() => (isLab ? api.exportResults(filters) : api.exportOwnResults(filters))}>
        Export results
      </ExportButton>
      <ExportButton
        read={() => (isLab ? api.exportCertificates(filters) : api.exportOwnCertificates(filters))}
      >
        Download certificates
      </ExportButton>
      <NewOrderButton />
    </>
  );

  return (
    <Page title="Samples" actions={actions}>
      <FirstSteps />
      {cause !== "new_rules" && <NewRulesNotice />}
      {isLab && <QueueTabs current={queue} filters={narrowing} />}
      <div className="row">
        <SearchBox
          label="Search samples"
          placeholder="Search by id, name or batch"
          onEnter={useLocate((q) => address.with({ q }))}
        />
        {isLab && (
          <input
            key={location}
            className="filter"
            aria-label="Kept in"
            placeholder="Kept in…"
            defaultValue={location}
            onKeyDown={({ key, currentTarget }) =>
              key === "Enter" && address.set({ location: currentTarget.value.trim() || undefined })
            }
          />
        )}
        {isReissues && (
          <select
            aria-label="Cause"
            className="filter"
            value={cause ?? ""}
            onChange={({ target }) => address.set({ cause: target.value || undefined })}
          >
            <option value="">Any cause</option>
            {CAUSES.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
        {client_id && (
          <LinkButton icon={X} to={address.with({ client: undefined })} title="Show every client's samples">
            <span className="clipped">
              <ClientName id={client_id} />
            </span>
          </LinkButton>
        )}
        <FacetFilters />
      </div>
      {isLab && (
        <SelectionBar selection={selection}>
          <LetStandButton chosen={selection.chosen} onDone={() => selection.chooseAll(false)} />
          <BulkActions ids={selection.chosen.map(({ id }) => id)} onDone={() => selection.chooseAll(false)} />
        </SelectionBar>
      )}
      <PagedTable<AnySummary>
        label="Samples"
        pages={pages}
        columns={
          isLab ? [selection.column, ...(isReissues ? REISSUE_COLUMNS : usualColumns)] : CLIENT_COLUMNS
        }
        rowKey={({ id }) => id}
        empty={<NoSamples queue={queue} cause={cause} filters={narrowing} />}
      />
    </Page>
  );
}

function QueueTabs({
  current,
  filters,
}: {
  current: Queue | undefined;
  filters: Input<"countQueues">;
}): ReactNode {
  const address = useAddress();
  const { data } = useApi("countQueues", filters, { keepPrevious: true, refetchInterval: REFRESH_MS });
  const tabs = QUEUES.map(({ name, label }) => ({
    label,
    to: address.with({ queue: name }),
    current: name === current?.name,
    count:
      data && `${data.queues[name].toLocaleString()}${data.queues[name] >= data.counted_up_to ? "+" : ""}`,
  }));
  return (
    <Tabs
      label="Queues"
      tabs={[{ label: "All", to: address.with({ queue: undefined }), current: !current }, ...tabs]}
    />
  );
}

function NoSamples({
  queue,
  cause,
  filters,
}: {
  queue: Queue | undefined;
  cause: string | undefined;
  filters: Input<"countQueues">;
}): ReactNode {
  if (Object.values(filters).some(Boolean)) {
    return (
      <Empty icon={SearchX} title={queue ? "No sample in this queue matches" : "No sample matches"}>
        {filters.q &&
          "A search finds the beginnings of the words in ids, names, strains and batches, and the last digits of an id."}
      </Empty>
    );
  }
  if (cause) return <Empty title="No certificate needs a reissue for this cause" />;
  if (queue) return <Empty title="Nothing in this queue">{queue.empty}</Empty>;
  return (
    <Empty icon={FlaskConical} title="No samples yet">
      Samples come with an order.
    </Empty>
  );
}
