import { FileSpreadsheet, Plus, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { NewSample, OfferedTestPackage } from "../api/client.ts";
import { useEntryDoubts } from "../samples/desk/entry-doubts.ts";
import { Button } from "../ui/button.tsx";
import { type FormValues, markTyped, valuesOf } from "../ui/form.tsx";
import { ImportSamplesDialog, ReadSamples } from "./import-samples-dialog.tsx";
import { NewSampleCard, readSample, type SampleStart } from "./new-sample-card.tsx";

interface SampleEntry {
  /** Goes inside the form. */
  fields: ReactNode;
  /** Goes beside the form, since it holds one of its own. */
  dialog: ReactNode;
  read(values: FormValues): NewSample[];
  warn(values: FormValues): Promise<string[]>;
}

/** New samples, for a new order or an open one: typed into cards, read from a spreadsheet, or both. */
export function useSampleEntry(packages: OfferedTestPackage[], clientId: number | undefined): SampleEntry {
  const [starts, setStarts] = useState<SampleStart[]>([{ key: 0 }]);
  const [imported, setImported] = useState<NewSample[]>([]);
  const [importingInto, setImportingInto] = useState<HTMLFormElement | null>(null);
  const lastKey = useRef(0);
  const doubtsAbout = useEntryDoubts();
  const read = (values: FormValues) => [...starts.map((_, index) => readSample(values, index)), ...imported];

  /**
   * An order's samples tend to be alike, so a new card starts with the type and tests of the previous one.
   */
  function addCard(form: HTMLFormElement): void {
    const { type_id, test_package_ids } = readSample(valuesOf(form), starts.length - 1);
    setStarts([...starts, { key: ++lastKey.current, type_id, test_package_ids }]);
  }

  /** The spreadsheet's rows replace any card that has no name yet. */
  function takeFile(form: HTMLFormElement, samples: NewSample[]): void {
    setStarts(starts.filter((_, index) => readSample(valuesOf(form), index).name));
    setImported(samples);
    markTyped(form);
  }

  function dropFile(): void {
    setImported([]);
    if (starts.length === 0) setStarts([{ key: ++lastKey.current }]);
  }

  const fields = (
    <>
      {starts.map((start, index) => (
        <NewSampleCard
          key={start.key}
          {...{ start, index, packages, clientId }}
          onRemove={
            starts.length + imported.length > 1
              ? () => setStarts(starts.filter((each) => each !== start))
              : undefined
          }
        />
      ))}
      {imported.length > 0 && <ReadSamples samples={imported} packages={packages} after={starts.length} />}
      <div className="row">
        <Button icon={Plus} onClick={({ currentTarget: { form } }) => form && addCard(form)}>
          Add a sample
        </Button>
        {imported.length > 0 ? (
          <Button icon={Trash2} onClick={dropFile}>
            Remove the spreadsheet's samples
          </Button>
        ) : (
          <Button icon={FileSpreadsheet} onClick={({ currentTarget: { form } }) => setImportingInto(form)}>
            From a spreadsheet
          </Button>
        )}
      </div>
    </>
  );
  const dialog = importingInto && (
    <ImportSamplesDialog
      packages={packages}
      onRead={(samples) => takeFile(importingInto, samples)}
      onClose={() => setImportingInto(null)}
    />
  );
  // If the lab offers no test packages, there is no need to warn that none was chosen.
  const withTests = (sample: NewSample) => ({
    ...sample,
    test_package_ids: packages.length > 0 ? (sample.test_package_ids ?? []) : undefined,
  });
  return { fields, dialog, read, warn: (values) => doubtsAbout(read(values).map(withTests)) };
}

/** A scanner ends each tag with Enter, which must not send a half-written order. */
export function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}
