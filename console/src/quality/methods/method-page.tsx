import "../quality.css";
import { ChartLine } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { Unit } from "../../../../src/rules/catalog/units.ts";
import { categoryOfTest, WORKSHEET_KINDS } from "../../../../src/rules/qc/method.ts";
import { WORKSHEETS } from "../../../../src/rules/worksheet/kinds.ts";
import { USUAL_RANGE, usualKind } from "../../../../src/rules/worksheet/sheet.ts";
import type { Method } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { warnOfNamesake } from "../../records/namesakes.ts";
import { useEdit } from "../../records/use-edit.ts";
import { useDisplayName } from "../../settings/testing/compounds.tsx";
import { Badge } from "../../ui/badge.tsx";
import { LinkButton } from "../../ui/button.tsx";
import { Checkbox, SelectField, TextField } from "../../ui/fields.tsx";
import { Form, type FormValues } from "../../ui/form.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type CompoundRow, CompoundRows, filledRows } from "../compound-rows.tsx";
import { namingEntries } from "../list-errors.ts";
import { AnalystFields } from "./analyst-fields.tsx";
import { RULE_LABELS, RuleFields } from "./rule-fields.tsx";

const RANGE_COLUMNS = { lod: "LOD", loq: "LOQ", max: "ULOQ", uncertainty_percent: "Uncertainty (%)" };
const PREPARATION = [
  { name: "mass_g", label: "Sample mass (g)" },
  { name: "volume_ml", label: "Extract volume (mL)" },
  { name: "dilution", label: "Dilution (fold)" },
] as const;

const COUNTABLE = { low: "Fewest countable colonies", high: "Most countable colonies" };

export function MethodPage(): ReactNode {
  const query = useApi("getMethod", { id: Number(useParams().id) });
  return (
    <Loaded query={query}>
      {({ method }) => (
        <Page
          title={method.name}
          trail={[{ to: "/settings/methods", label: "Methods" }]}
          badges={<Badge>Version {method.version}</Badge>}
          description="Saving makes a new version. A batch that has QC or results keeps the version that it had."
          actions={
            <LinkButton icon={ChartLine} to={`/batches/charts?method=${method.id}`}>
              Control charts
            </LinkButton>
          }
        >
          <MethodForm key={method.id} method={method} />
        </Page>
      )}
    </Loaded>
  );
}

function MethodForm({ method }: { method: Method }): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  const category = categoryOfTest(method.test_type_id);
  const kinds = WORKSHEET_KINDS.filter((kind) => (WORKSHEETS[kind].category ?? category) === category);
  const displayName = useDisplayName();
  const edit = useEdit("method", method);
  const [rules, setRules] = useState(method.rules);
  const [analytes, setAnalytes] = useState<CompoundRow[]>(method.analytes);
  const [analysts, setAnalysts] = useState(method.authorized_analysts);

  function save(values: FormValues) {
    const [mass_g = "", volume_ml = "", dilution = ""] = PREPARATION.map(({ name }) => values.text(name));
    const [low, high] = [values.text("low"), values.text("high")];
    const hasExtract = (values.optional("worksheet") ?? usualKind(category)) === "preparation";
    const entered = {
      name: values.text("name"),
      max_samples: Number(values.text("max_samples")),
      units: values.optional("units") as Unit | null,
      archived: values.checked("archived"),
      preparation:
        mass_g || volume_ml || dilution
          ? { mass_g, volume_ml: volume_ml || (hasExtract ? "" : "1"), dilution: dilution || "1" }
          : null,
      worksheet: values.optional("worksheet"),
      countable_range:
        low || high ? { low: Number(low || USUAL_RANGE.low), high: Number(high || USUAL_RANGE.high) } : null,
      analytes: filledRows(analytes, RANGE_COLUMNS),
      rules,
      authorized_analysts: analysts,
    };
    return edit(entered, { whole: true }).catch(
      namingEntries({
        rules: { names: rules.map((_, at) => `Rule ${at + 1}`), labels: RULE_LABELS },
        analytes: { names: analytes.map(({ name }) => displayName(name)), labels: RANGE_COLUMNS },
        countable_range: { names: [], labels: COUNTABLE },
      }),
    );
  }

  const fields = (
    <fieldset className="stack" disabled={!mayEdit}>
      <Card title={CATEGORIES[category].title}>
        <div className="fields">
          <TextField required name="name" label="Name" defaultValue={method.name} />
          <TextField
            required
            type="number"
            name="max_samples"
            label="Samples in a batch, at most"
            defaultValue={method.max_samples}
          />
          <SelectField
            name="units"
            label="Unit of LODs"
            hint="And of the amounts added."
            blank="None"
            options={CATEGORIES[category].units.map((value) => ({ value, label: value }))}
            defaultValue={method.units ?? ""}
          />
          <Checkbox
            wide
            name="archived"
            label="Archived"
            hint="No new batch can use it."
            defaultChecked={method.archived}
          />
        </div>
      </Card>
      <Card title="Controls" description="Every kind that is listed is required in each batch.">
        <RuleFields {...{ category, rules }} onChange={setRules} />
      </Card>
      <Card title="Worksheet" description="What is typed in for each sample of a batch.">
        <div className="fields">
          <SelectField
            name="worksheet"
            label="Kind of worksheet"
            blank={`As usual: ${WORKSHEETS[usualKind(category)].title.toLowerCase()}`}
            options={kinds.map((value) => ({ value, label: WORKSHEETS[value].title }))}
            defaultValue={method.worksheet ?? ""}
          />
          {kinds.includes("plate_count") &&
            (["low", "high"] as const).map((name) => (
              <TextField
                key={name}
                type="number"
                name={name}
                label={COUNTABLE[name]}
                placeholder={String(USUAL_RANGE[name])}
                defaultValue={method.countable_range?.[name]}
              />
            ))}
        </div>
      </Card>
      <Card
        title="Nominal preparation"
        description="The worksheet starts from it, and an import scales each sample's LODs by how its own differs."
      >
        <div className="fields">
          {PREPARATION.map((field) => (
            <TextField
              key={field.name}
              inputMode="decimal"
              {...field}
              defaultValue={method.preparation?.[field.name]}
            />
          ))}
        </div>
      </Card>
      <Card title="Limits of detection and uncertainty">
        <CompoundRows
          name="analytes"
          label="Compounds"
          hint="In the product, at the nominal preparation, with the expanded uncertainty in percent of the result. They come before a limit set's."
          category={category}
          columns={RANGE_COLUMNS}
          rows={analytes}
          onChange={setAnalytes}
        />
      </Card>
      <Card
        title="Who may run it"
        description="With nobody listed, anyone may. A batch by someone else holds its samples' Pass."
      >
        <AnalystFields analysts={analysts} onChange={setAnalysts} />
      </Card>
    </fieldset>
  );
  if (!mayEdit) return fields;
  return (
    <Form
      action={save}
      submit="Save"
      success="Saved"
      warn={(values) => warnOfNamesake({ noun: "method" }, values.text("name"), method.name)}
    >
      {fields}
    </Form>
  );
}
