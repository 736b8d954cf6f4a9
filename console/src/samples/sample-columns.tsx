import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { totalText } from "../../../src/rules/samples/list-cells.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { ClientName } from "../clients/client-name.tsx";
import { FileButton } from "../ui/button.tsx";
import { actionsColumn, type Column, rowLink } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { StillToCome } from "./own-tests.tsx";
import { DueDate, dueDay, SampleState } from "./sample-state.tsx";
import { type AnySummary, isLabSample } from "./use-sample.ts";

const COLUMNS = {
  sample: {
    header: "Sample",
    cell: (sample) => (
      <>
        {rowLink(`/samples/${sample.id}`, sample.name)}
        <small className="figures">{sample.former_id ?? sample.id}</small>
        {isLabSample(sample) && !sample.date_published && !sample.suspended && dueDay(sample) && (
          <small className="phone-only">
            Due <DueDate sample={sample} />
          </small>
        )}
      </>
    ),
  },
  client: { header: "Client", desktopOnly: true, cell: (sample) => <ClientName id={sample.client_id} /> },
  type: {
    header: "Type and tests",
    desktopOnly: true,
    cell: ({ type_name, test_packages }) => (
      <>
        {type_name}
        <small>{test_packages.map(({ name }) => name).join(", ")}</small>
      </>
    ),
  },
  location: { header: "Kept in", cell: (sample) => isLabSample(sample) && sample.location },
  batch: { header: "Batch", desktopOnly: true, cell: (sample) => sample.batch_id },
  thc: {
    header: "Total THC",
    desktopOnly: true,
    align: "right",
    cell: (sample) => total(sample, "total_thc"),
  },
  cbd: {
    header: "Total CBD",
    desktopOnly: true,
    align: "right",
    cell: (sample) => total(sample, "total_cbd"),
  },
  due: { header: "Due", desktopOnly: true, cell: (sample) => <DueDate sample={sample} /> },
  published: {
    header: "Published",
    desktopOnly: true,
    cell: ({ date_published }) => date_published && <Time dateOnly value={date_published} />,
  },
  causes: {
    header: "Why",
    desktopOnly: true,
    cell: (sample) =>
      isLabSample(sample) &&
      sample.reissue_causes.map(({ message }) => <small key={message}>{withFieldLabels(message)}</small>),
  },
  state: {
    header: "Status",
    cell: (sample) => (
      <>
        <SampleState sample={sample} />
        {!isLabSample(sample) && <StillToCome sample={sample} />}
      </>
    ),
  },
  certificate: actionsColumn<AnySummary>(
    ({ id, coa, suspended }) =>
      coa &&
      !suspended && (
        <FileButton
          small
          variant="ghost"
          icon={Download}
          url={coa.url}
          download
          aria-label={`Download the certificate of ${id}`}
        />
      ),
    "Certificate",
  ),
} satisfies Record<string, Column<AnySummary>>;

export function sampleColumns(...names: (keyof typeof COLUMNS)[]): Column<AnySummary>[] {
  return names.map((name) => COLUMNS[name]);
}

function total({ lab_data }: AnySummary, name: string): ReactNode {
  return <span className="nowrap">{totalText(lab_data?.categories.cannabinoids?.totals, name)}</span>;
}
