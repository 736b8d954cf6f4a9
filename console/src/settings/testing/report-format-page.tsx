import "./report-format.css";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import type { ReportFormat } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { warnOfNamesake } from "../../records/namesakes.ts";
import { RemoveButton } from "../../records/remove-button.tsx";
import { useEdit } from "../../records/use-edit.ts";
import { useCatalog } from "../../results/use-catalog.ts";
import { Field, SelectField, TextArea, TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AssayFormatFields } from "./assay-format-fields.tsx";
import { FormatPreview } from "./format-preview.tsx";

const NOUN = "report format";

export function ReportFormatPage(): ReactNode {
  const catalog = useCatalog();
  return (
    <Loaded query={useApi("getReportFormat", { id: Number(useParams().id) })}>
      {({ report_format: saved }) => (
        <Page
          title={saved.name}
          description={`Version ${saved.version}. A change applies from the next submission, and published certificates stay as they are.`}
        >
          <Loaded query={catalog}>
            {(compounds) => <Editor key={saved.id} saved={saved} catalog={compounds} />}
          </Loaded>
        </Page>
      )}
    </Loaded>
  );
}

function Editor({ saved, catalog }: { saved: ReportFormat; catalog: Catalog }): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  const edit = useEdit(NOUN, saved);
  const [{ name, heading, statement, assays, headline }, setFormat] = useState(saved);
  const change = (fields: Partial<ReportFormat>) => setFormat((format) => ({ ...format, ...fields }));
  const format = { heading, statement, assays, headline };
  const titleOf = (compound: string) => catalog.find(compound)?.displayName ?? compound;

  return (
    <div className="report-format">
      <Card title="Format">
        <fieldset disabled={!mayEdit}>
          <Form
            action={() => edit({ name, ...format })}
            warn={() => warnOfNamesake({ noun: NOUN }, name, saved.name)}
            submit="Save"
            success="Saved"
          >
            <TextField
              name="name"
              label="Name"
              required
              value={name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <TextField
              name="heading"
              label="Heading"
              hint="At the top right of every page."
              maxLength={48}
              value={heading ?? ""}
              onChange={({ target }) => change({ heading: target.value || null })}
            />
            <TextArea
              name="statement"
              label="Statement"
              hint="The lab's attestation, at the end of the certificate."
              maxLength={1000}
              value={statement ?? ""}
              onChange={({ target }) => change({ statement: target.value || null })}
            />
            <Field
              name="headline"
              label="Key results"
              hint="The figures on page one. Without any, the usual ones are shown."
            >
              {(control) => (
                <select
                  {...control}
                  value=""
                  onChange={({ target }) => change({ headline: [...headline, target.value] })}
                >
                  <option value="">Add one…</option>
                  {ASSAY_CATEGORIES.map((category) => (
                    <optgroup key={category} label={CATEGORIES[category].title}>
                      {catalog
                        .inCategory(category)
                        .filter((compound) => !headline.includes(compound.name))
                        .toSorted((a, b) => Number(b.total === true) - Number(a.total === true))
                        .map((compound) => (
                          <option key={compound.name} value={compound.name}>
                            {compound.displayName}
                          </option>
                        ))}
                    </optgroup>
                  ))}
                </select>
              )}
            </Field>
            {headline.length > 0 && (
              <div className="row">
                {headline.map((compound) => (
                  <RemoveButton
                    key={compound}
                    small
                    icon={X}
                    aria-label={`Remove ${titleOf(compound)}`}
                    onRemove={() => change({ headline: headline.filter((other) => other !== compound) })}
                  >
                    {titleOf(compound)}
                  </RemoveButton>
                ))}
              </div>
            )}
            {ASSAY_CATEGORIES.map(
              (category) =>
                assays[category] && (
                  <AssayFormatFields
                    key={category}
                    category={category}
                    format={assays[category]}
                    onChange={(own) => change({ assays: { ...assays, [category]: own } })}
                  />
                ),
            )}
            <SelectField
              name="assays"
              label="Add an assay"
              blank="Choose…"
              value=""
              options={ASSAY_CATEGORIES.filter((category) => !assays[category]).map((value) => ({
                value,
                label: CATEGORIES[value].title,
              }))}
              onChange={({ target }) => change({ assays: { ...assays, [target.value]: {} } })}
            />
          </Form>
        </fieldset>
      </Card>
      {mayEdit && <FormatPreview format={format} />}
    </div>
  );
}
