import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { Unit } from "../../../src/rules/catalog/units.ts";
import { type ControlKind, KINDS } from "../../../src/rules/qc/kinds.ts";
import { categoryOfTest, recurs } from "../../../src/rules/qc/method.ts";
import { FINDINGS } from "../../../src/rules/results/statuses.ts";
import { FINDING_WORDS } from "../../../src/rules/results/words.ts";
import { api, type Batch, type ControlReading } from "../api/client.ts";
import { useDisplayName } from "../settings/testing/compounds.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { type CompoundRow, CompoundRows, filledRows } from "./compound-rows.tsx";
import { namingEntries } from "./list-errors.ts";
import { runOptions } from "./methods/wording.ts";

const FURTHER_COLUMNS = {
  amount: { loq: "LOQ" },
  recovery: { expected: "Expected" },
  rpd: {},
  detection: {},
};

export function ControlDialog({ batch, onClose }: { batch: Batch; onClose(): void }): ReactNode {
  const { method, qc } = batch;
  const displayName = useDisplayName();
  const category = categoryOfTest(batch.test_type_id);
  const kinds = [...new Set(method.rules.map((rule) => rule.kind))];
  const [kind, setKind] = useState(
    kinds.find((each) => !qc.some((run) => run.kind === each)) ?? kinds[0] ?? "blank",
  );
  const known = [...method.analytes, ...qc.flatMap(({ results }) => results)].map(({ name }) => name);
  const [rows, setRows] = useState<CompoundRow[]>([...new Set(known)].map((name) => ({ name })));
  const { measure, hasParent } = KINDS[kind];
  const columns = { value: "Result", ...FURTHER_COLUMNS[measure] };
  const earlier = qc.filter((run) => run.kind === kind && run.rerun_of === null);

  const isRecurring = recurs(method.rules, kind);

  function record(values: FormValues) {
    const results = filledRows(rows, columns).flatMap(({ value, ...row }) =>
      value ? { ...row, ...resultOf(value) } : [],
    );
    const names = results.map(({ name }) => displayName(name));
    return api
      .recordControl({
        id: batch.id,
        kind,
        units: values.text("units") as Unit,
        sample_id: values.optional("sample_id"),
        label: values.optional("label"),
        rerun_of: Number(values.text("rerun_of")) || undefined,
        reason: values.optional("reason") ?? undefined,
        results,
      })
      .catch(namingEntries({ results: { names, labels: columns } }));
  }

  return (
    <FormDialog
      wide
      title="Enter a control"
      submit="Record control"
      success="Recorded"
      action={record}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          name="kind"
          label="Control"
          options={kinds.map((value) => ({ value, label: KINDS[value].title }))}
          value={kind}
          onChange={({ target }) => setKind(target.value as ControlKind)}
        />
        <SelectField
          required
          name="units"
          label="Unit"
          blank="Choose…"
          options={CATEGORIES[category].units.map((value) => ({ value, label: value }))}
          defaultValue={method.units ?? ""}
        />
        {isRecurring && <TextField name="label" label="Label" hint="Its name in the run." />}
        {hasParent && (
          <SelectField
            required
            name="sample_id"
            label="Made from"
            blank="Choose…"
            options={batch.sample_ids.map((value) => ({ value, label: value }))}
          />
        )}
        {earlier.length > 0 && (
          <>
            <SelectField
              key={kind}
              name="rerun_of"
              label="Rerun of"
              blank="None: a further control"
              options={runOptions(qc, earlier)}
              defaultValue={isRecurring ? undefined : earlier.find(({ status }) => status === "failed")?.id}
            />
            <TextField
              wide
              name="reason"
              label="Why was it run again?"
              hint="The first run stays on record."
            />
          </>
        )}
      </div>
      <CompoundRows
        name="results"
        label="Results"
        hint="A result is a number, ND, <LOQ or Detected. An empty LOQ or expected amount is the method's."
        {...{ category, columns, rows }}
        onChange={setRows}
      />
    </FormDialog>
  );
}

function resultOf(typed: string): Pick<ControlReading, "value" | "finding"> {
  const finding = FINDINGS.find((each) => FINDING_WORDS[each].toLowerCase() === typed.toLowerCase());
  return finding ? { finding } : { value: typed };
}
