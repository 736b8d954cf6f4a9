import { Plus, Tags, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { type Alias, api } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { useDialog } from "../use-dialog.ts";
import { CompoundField, useDisplayName } from "./compounds.tsx";

export function AliasesPage(): ReactNode {
  const mayEdit = useSession().can("results.submit");
  const displayName = useDisplayName();
  const { dialog, show, close } = useDialog();

  const add = (): void =>
    show(
      <FormDialog
        title="New alias"
        description="Saving a name again changes what it means."
        submit="Save alias"
        success="Saved"
        action={(values) =>
          api.saveAlias({ printed: values.text("printed"), compound: values.text("compound") })
        }
        onClose={close}
      >
        <TextField name="printed" label="Name in your files" hint="Letter case does not matter." required />
        <CompoundField name="compound" label="Means" required />
      </FormDialog>,
    );

  const remove = ({ id, printed }: Alias): void =>
    show(
      <FormDialog
        title={`Remove the alias ${printed}?`}
        description="Results that were imported with it stay as they are."
        submit="Remove"
        success="Removed"
        danger
        action={() => api.removeAlias({ id })}
        onClose={close}
      />,
    );

  const columns: Column<Alias>[] = [
    { header: "Name in your files", cell: ({ printed }) => <strong>{printed}</strong> },
    { header: "Means", cell: ({ compound }) => displayName(compound) },
    {
      header: "Actions",
      unlabelled: true,
      align: "right",
      cell: (alias) =>
        mayEdit && (
          <Button
            variant="ghost"
            icon={Trash2}
            aria-label={`Remove ${alias.printed}`}
            onClick={() => remove(alias)}
          />
        ),
    },
  ];

  return (
    <Page
      title="Compound aliases"
      description="What the names in your instruments' files mean. An alias comes before every other rule of matching."
      actions={
        mayEdit && (
          <Button variant="primary" icon={Plus} onClick={add}>
            New alias
          </Button>
        )
      }
    >
      <PagedTable
        label="Aliases"
        pages={usePages("listAliases", {})}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Tags} title="No aliases">
            Common spellings are known already. An alias is for a name of your own.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}
