import { type ReactNode, useState } from "react";
import { api, type Input, type Output } from "../../api/client.ts";
import { useAction } from "../../api/queries.ts";
import { type Meanings, SettleNames } from "../../results/settle-names.tsx";
import { useCatalog } from "../../results/use-catalog.ts";
import { Button, LinkButton } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { type Option, SelectField, TextField } from "../../ui/fields.tsx";
import {
  DATE_ORDERS,
  DECIMAL_MARKS,
  HIDDEN_ROWS,
  ListFileField,
  ListNotes,
  usePreview,
} from "../../ui/files/list-file.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { MovingInPreview } from "./moving-in-preview.tsx";

type Outcome = Output<"importHistory">;
type Choices = Pick<Input<"importHistory">, "date_order" | "decimal_mark" | "units" | "hidden">;

const CHOICES: readonly { name: keyof Choices; label: string; options: readonly Option[] }[] = [
  { name: "date_order", label: "Date order", options: DATE_ORDERS },
  { name: "decimal_mark", label: "Decimal mark", options: DECIMAL_MARKS },
  {
    name: "units",
    label: "Units",
    options: ["%", "mg/g", "ppm", "ppb"].map((value) => ({ value, label: value })),
  },
  { name: "hidden", label: "Hidden rows", options: HIDDEN_ROWS },
];

export function MovingInPage(): ReactNode {
  const [file, setFile] = useState<File>();
  const [certificates, setCertificates] = useState<File>();
  const [choices, setChoices] = useState<Choices>({});
  const [meanings, setMeanings] = useState<Meanings>(new Map());
  const [skipped, setSkipped] = useState("");
  const options = {
    ...choices,
    aliases: Object.fromEntries([...meanings].flatMap(([printed, name]) => (name ? [[printed, name]] : []))),
    skip: [
      ...[...meanings].flatMap(([printed, name]) => (name ? [] : printed)),
      ...skipped.split(";").flatMap((name) => name.trim() || []),
    ],
  };
  const inputs = { ...options, zip: [certificates?.name, certificates?.size, certificates?.lastModified] };
  const send = (table: File, submit: boolean) =>
    api.importHistory({ file: table, certificates, ...options, submit });
  const preview = usePreview(file, inputs, (table) => send(table, false));
  const [last, setLast] = useState<{ previewed: Outcome; stored: Outcome }>();
  const store = useAction(async (previewed: Outcome) => {
    if (file) setLast({ previewed, stored: await send(file, true) });
  });

  const withPreview = (previewed: Outcome): ReactNode =>
    last?.previewed === previewed ? (
      <Imported outcome={last.stored} />
    ) : (
      <>
        <ListNotes notes={previewed} />
        <UnknownNames
          names={previewed.unknown_names}
          onSettled={(more) => setMeanings(new Map([...meanings, ...more]))}
        />
        <MovingInPreview outcome={previewed} />
        <Notice
          title={`${previewed.counts.imported} of ${counted(previewed.counts.samples, "sample")} can go in`}
          action={
            <Button
              variant="primary"
              disabled={previewed.counts.imported === 0}
              busy={store.isPending}
              onClick={() => store.mutate(previewed)}
            >
              Import {counted(previewed.counts.imported, "sample")}
            </Button>
          }
        >
          {describe(previewed)} An imported sample cannot be edited, only withdrawn.
        </Notice>
      </>
    );

  return (
    <Page
      title="Moving in"
      description="Bring along the samples, results and certificates of a former system."
    >
      <Card
        title="Files"
        description="Up to 1,000 samples at a time. For more, the operator runs assay history import."
      >
        <div className="fields">
          <ListFileField
            hint="A row for each result or each sample, under headings such as Client, License, Sample ID, Sample Name, Type, Date Received, Date Published, Status, Analyte, Result and Units."
            onFile={setFile}
          />
          <TextField
            wide
            name="certificates"
            type="file"
            label="Certificates"
            accept=".zip"
            hint="A zip of up to 25 MiB. Each PDF has its sample's id in its name, or is named in a Certificate column."
            onChange={({ target }) => setCertificates(target.files?.[0])}
          />
          {CHOICES.map(({ name, label, options }) => (
            <SelectField
              key={name}
              name={name}
              label={label}
              blank="As the file shows"
              options={options}
              onChange={({ target }) => setChoices({ ...choices, [name]: target.value || undefined })}
            />
          ))}
          <TextField
            wide
            name="skip"
            label="Skip"
            hint="Samples, columns, analytes or sheets to leave out, with semicolons between them."
            onBlur={({ target }) => setSkipped(target.value)}
          />
        </div>
      </Card>
      {file && <Loaded query={preview}>{withPreview}</Loaded>}
    </Page>
  );
}

function UnknownNames(props: {
  names: Outcome["unknown_names"];
  onSettled(meanings: Meanings): void;
}): ReactNode {
  const catalog = useCatalog().data;
  if (!catalog || props.names.length === 0) return null;
  return (
    <Card title="Unknown names">
      <SettleNames {...props} catalog={catalog} />
    </Card>
  );
}

function Imported({ outcome }: { outcome: Outcome }): ReactNode {
  return (
    <>
      <Notice
        tone="pass"
        title={`Imported ${counted(outcome.counts.imported, "sample")}`}
        action={
          <LinkButton small to="/samples">
            Open the samples
          </LinkButton>
        }
      >
        {describe(outcome)}
      </Notice>
      <ListNotes notes={outcome} />
    </>
  );
}

function describe({ counts: { certificates, skipped, refused } }: Outcome): string {
  return `With a certificate: ${certificates}. Skipped: ${skipped}. Kept out by a problem: ${refused}.`;
}
