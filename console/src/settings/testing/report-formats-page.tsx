import { FileText, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../../src/rules/catalog/category-names.ts";
import { STARTING_FORMATS } from "../../../../src/rules/states/starting-formats.ts";
import { api, type ReportFormat } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import { warnOfNamesake } from "../../records/namesakes.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordTable } from "../../records/record-table.tsx";
import { useRecordActions } from "../../records/use-record-actions.tsx";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { SelectField, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import type { Column } from "../../ui/table.tsx";

const FORMATS: RecordKind<ReportFormat> = {
  noun: "report format",
  permission: "settings.manage",
  fields: [
    { name: "name", label: "Name" },
    { name: "heading", label: "Heading", column: { desktopOnly: true } },
  ],
  pathOf: ({ id }) => `/settings/formats/${id}`,
};

const COLUMNS: Column<ReportFormat>[] = [
  {
    header: "Dry weight",
    cell: ({ assays }) =>
      ASSAY_CATEGORIES.flatMap((name) => (assays[name]?.basis === "dry" ? CATEGORIES[name].title : [])).join(
        ", ",
      ),
  },
  { header: "Version", align: "right", desktopOnly: true, cell: ({ version }) => version },
];

export function ReportFormatsPage(): ReactNode {
  const mayEdit = useSession().can(FORMATS.permission);
  const actions = useRecordActions(FORMATS);
  const navigate = useNavigate();
  const { dialog, show, close } = useDialog();

  const add = (): void =>
    show(
      <FormDialog
        title="New report format"
        submit="Create report format"
        action={create}
        warn={(values) => warnOfNamesake(FORMATS, values.text("name"))}
        onDone={({ report_format }) => navigate(String(report_format.id))}
        onClose={close}
      >
        <TextField name="name" label="Name" required />
        <SelectField
          name="source"
          label="Start from"
          hint="A state's is a starting point. Check it against the rule in force."
          blank="Nothing"
          options={STARTING_FORMATS.map(({ name }) => ({ value: name, label: name }))}
        />
      </FormDialog>,
    );

  return (
    <Page
      title="Report formats"
      description="Units, digits, dry weight and wording, set once. A format applies through the test packages that name it."
      actions={
        mayEdit && (
          <Button variant="primary" icon={Plus} onClick={add}>
            New report format
          </Button>
        )
      }
    >
      <RecordTable
        kind={FORMATS}
        title="Report formats"
        columns={COLUMNS}
        actions={actions}
        empty={
          <Empty icon={FileText} title="No report formats">
            Until there is one, results are reported as they were sent.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}

function create(values: FormValues): Promise<{ report_format: ReportFormat }> {
  const source = STARTING_FORMATS.find(({ name }) => name === values.text("source"));
  return api.createReportFormat({ ...source, name: values.text("name") });
}
