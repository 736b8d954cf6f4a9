import { type ReactNode, useState } from "react";
import { taxonomyNames } from "../../../src/rules/samples/taxonomy-names.ts";
import type { DateOrder } from "../../../src/rules/spreadsheets/cells/date.ts";
import { api, type NewSample, type OfferedTestPackage } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { PackageChoice } from "../samples/desk/packages.tsx";
import { SampleControls } from "../samples/sample-fields.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import {
  DateOrderField,
  type HiddenChoice,
  HiddenField,
  ListFileField,
  ListNotes,
  usePreview,
} from "../ui/files/list-file.tsx";
import { valuesOf } from "../ui/form.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

interface Props {
  packages: OfferedTestPackage[];
  onRead(samples: NewSample[]): void;
  onClose(): void;
}

export function ImportSamplesDialog({ packages, onRead, onClose }: Props): ReactNode {
  const { isLab } = useSession();
  const [file, setFile] = useState<File>();
  const [defaults, setDefaults] = useState<{ type_id?: number; test_package_ids?: number[] }>({});
  const [date_order, setDateOrder] = useState<DateOrder>();
  const [hidden, setHidden] = useState<HiddenChoice>();
  const options = { ...defaults, date_order, hidden };
  const preview = usePreview(file, options, (file) =>
    isLab ? api.importSamples({ file, ...options }) : api.importOwnSamples({ file, ...options }),
  );
  const asksOrder =
    date_order || preview.data?.problems.some(({ message }) => message.includes('"date order"'));
  const samples = preview.data?.samples ?? [];

  function readDefaults(field: HTMLElement): void {
    const values = valuesOf(field.closest("form") as HTMLFormElement);
    setDefaults({
      type_id: Number(values.text("type_id")) || undefined,
      test_package_ids: values.all("test_package_ids").map(Number),
    });
  }

  async function use(): Promise<void> {
    if (samples.length === 0) throw new Error("No samples have been read yet.");
    onRead(samples);
  }

  return (
    <FormDialog
      wide
      guarded={false}
      title="Samples from a spreadsheet"
      submit={`Use ${counted(samples.length, "sample")}`}
      action={use}
      onClose={onClose}
    >
      <ListFileField
        hint="A row for each sample, under headings such as Name, Type, Strain, Batch, Tag and Tests."
        onFile={(chosen) => {
          setFile(chosen);
          setDateOrder(undefined);
          setHidden(undefined);
        }}
      />
      <details className="folded" onChange={({ currentTarget }) => readDefaults(currentTarget)}>
        <summary>For rows with no type or tests</summary>
        <div className="fields">
          <SampleControls optional names={["type_id"]} defaults={{}} />
          <PackageChoice name="test_package_ids" packages={packages} ordered={[]} />
        </div>
      </details>
      <HiddenField problems={preview.data?.problems} value={hidden} onChange={setHidden} />
      {asksOrder && (
        <DateOrderField
          value={date_order ?? ""}
          onChange={({ target }) => setDateOrder((target.value || undefined) as DateOrder | undefined)}
        />
      )}
      {file && <Loaded query={preview}>{(notes) => <ListNotes notes={notes} />}</Loaded>}
      {samples.length > 0 && <ReadSamples {...{ samples, packages }} />}
    </FormDialog>
  );
}

interface ReadProps {
  samples: NewSample[];
  packages: OfferedTestPackage[];
  /** How many samples of the order come before these. */
  after?: number;
}

export function ReadSamples({ samples, packages, after = 0 }: ReadProps): ReactNode {
  const numberOf = (sample: NewSample): number => after + samples.indexOf(sample) + 1;
  const columns: Column<NewSample>[] = [
    { header: "No.", cell: numberOf },
    { header: "Name", cell: (sample) => sample.name },
    { header: "Type", cell: ({ type_id }) => taxonomyNames({ type_id }).type_name },
    { header: "Batch", cell: (sample) => sample.batch_id },
    { header: "Regulator's id", cell: (sample) => sample.regulator_sample_id },
    {
      header: "Tests",
      cell: ({ test_package_ids: ids }) =>
        packages.flatMap(({ id, name }) => (ids?.includes(id) ? name : [])).join(", "),
    },
  ];
  return <Table label="Samples from the spreadsheet" columns={columns} rows={samples} rowKey={numberOf} />;
}
