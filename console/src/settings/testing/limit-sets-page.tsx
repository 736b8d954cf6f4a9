import { Landmark, Plus, Ruler } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { api, type LimitSet } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { warnOfNamesake } from "../../records/namesakes.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { SelectField, TextField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/form.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable, rowLink } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { LimitPacksDialog } from "./limit-packs-dialog.tsx";

const COLUMNS: Column<LimitSet>[] = [
  {
    header: "Limit set",
    cell: ({ id, name, description, archived, ended }) => (
      <>
        {rowLink(String(id), name)}{" "}
        {archived ? <Badge>Archived</Badge> : ended.length > 0 && <Badge tone="caution">Limits ended</Badge>}
        <small>{description?.split("\n")[0]}</small>
      </>
    ),
  },
  { header: "Entries", align: "right", cell: ({ limits }) => limits.length },
  { header: "Version", align: "right", desktopOnly: true, cell: ({ version }) => version },
  {
    header: "Changed",
    desktopOnly: true,
    cell: ({ last_modified }) => <Time value={last_modified} dateOnly />,
  },
];

export function LimitSetsPage(): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  const sets = usePages("listLimitSets", {});
  const navigate = useNavigate();
  const { dialog, show, close } = useDialog();

  const add = (): void =>
    show(
      <FormDialog
        title="New limit set"
        submit="Create limit set"
        action={create}
        warn={(values) => warnOfNamesake({ noun: "limit set" }, values.text("name"))}
        onDone={({ id }) => navigate(String(id))}
        onClose={close}
      >
        <TextField name="name" label="Name" required />
        <SelectField
          name="source"
          label="Start from"
          hint="Next you can load a spreadsheet, or add limits one by one."
          blank="Nothing"
          options={[
            { value: "example", label: "An example with made-up figures" },
            ...(sets.data ?? []).map(({ id, name }) => ({ value: id, label: `A copy of ${name}` })),
          ]}
        />
      </FormDialog>,
    );

  return (
    <Page
      title="Limit sets"
      description="Action limits, LODs and LOQs, kept in one place. A set applies through the test packages that name it."
      actions={
        mayEdit && (
          <>
            <Button icon={Landmark} onClick={() => show(<LimitPacksDialog onClose={close} />)}>
              Load state or federal limits
            </Button>
            <Button variant="primary" icon={Plus} onClick={add}>
              New limit set
            </Button>
          </>
        )
      }
    >
      <PagedTable
        label="Limit sets"
        pages={sets}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Ruler} title="No limit sets">
            Until there is one, results are judged by the limits sent with them.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}

async function create(values: FormValues): Promise<LimitSet> {
  const { description, limits } = await readSource(values.text("source"));
  return (await api.createLimitSet({ name: values.text("name"), description, limits })).limit_set;
}

async function readSource(source: string): Promise<Pick<LimitSet, "description" | "limits">> {
  if (source === "") return { description: null, limits: [] };
  if (source === "example") return (await api.getExampleLimitSet()).example;
  return (await api.getLimitSet({ id: Number(source) })).limit_set;
}
