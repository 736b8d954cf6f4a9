import { Ban, KeyRound, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { type ApiKey, api } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { FieldControls, readFields } from "../../records/record-field.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { useDialog } from "../../ui/hooks/use-dialog.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { actionsColumn, type Column, PagedTable } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { ShownOnce } from "../shown-once.tsx";
import { CLIENT_KEY_FIELDS, LAB_KEY_FIELDS } from "./key-fields.ts";
import { useOwner } from "./use-owner.ts";

export function KeysPage(): ReactNode {
  const own = useSession().isLab ? "" : "Own";
  const { client_id, ...owner } = useOwner();
  const keys = usePages(`list${own}Keys`, { client_id });
  const fields = owner.isLab ? LAB_KEY_FIELDS : CLIENT_KEY_FIELDS;
  const { dialog, show, close } = useDialog();

  const create = (): void =>
    show(
      <FormDialog
        title={`New API key for ${owner.name}`}
        submit="Create key"
        action={(values) => api[`create${own}Key`]({ ...readFields(fields, values), client_id })}
        onDone={({ api_key, api_secret }) =>
          show(
            <ShownOnce
              title="Your new key"
              description="Send the key with each request. The secret signs requests, and is never sent."
              secrets={{ "API key": api_key, "API secret": api_secret }}
              onClose={close}
            />,
          )
        }
        onClose={close}
      >
        <FieldControls fields={fields} />
      </FormDialog>,
    );

  const edit = (key: ApiKey): void =>
    show(
      <FormDialog
        title={`Edit ${nameOf(key)}`}
        submit="Save"
        success="Saved"
        action={(values) =>
          api[`edit${own}Key`]({ ...readFields(fields, values), id: key.id }, { ifMatch: key.etag })
        }
        onClose={close}
      >
        <FieldControls fields={fields} record={key} />
      </FormDialog>,
    );

  const revoke = (key: ApiKey): void =>
    show(
      <FormDialog
        title={`Revoke ${nameOf(key)}?`}
        description="Whatever uses this key stops working within a second. This cannot be undone."
        submit="Revoke key"
        success="Revoked"
        danger
        action={() => api[`revoke${own}Key`]({ id: key.id })}
        onClose={close}
      />,
    );

  const columns: Column<ApiKey>[] = [
    {
      header: "Key",
      cell: (key) => (
        <>
          <strong className={key.date_revoked ? "muted" : undefined}>{nameOf(key)}</strong>
          <small>
            <code className="nowrap">{key.hint}…</code>
          </small>
          <small className="phone-only">
            {key.date_last_used ? (
              <>
                Used <Time value={key.date_last_used} dateOnly />
              </>
            ) : (
              "Never used"
            )}
          </small>
        </>
      ),
    },
    { header: "Access", cell: (key) => <Access apiKey={key} /> },
    {
      header: "Last used",
      desktopOnly: true,
      cell: ({ date_last_used: date }) =>
        date ? <Time value={date} /> : <span className="muted">Never</span>,
    },
    { header: "Created", desktopOnly: true, cell: (key) => <Time value={key.date_created} dateOnly /> },
    actionsColumn(
      (key) =>
        !key.date_revoked && (
          <Menu label={`Actions for ${nameOf(key)}`}>
            <MenuItem icon={Pencil} onSelect={() => edit(key)}>
              Edit
            </MenuItem>
            <MenuItem icon={Ban} danger onSelect={() => revoke(key)}>
              Revoke
            </MenuItem>
          </Menu>
        ),
    ),
  ];

  return (
    <Page
      title="API keys"
      trail={owner.trail}
      description={
        <p>
          Programs use these to act for {owner.name}. See the <a href="/docs">API reference</a>.
        </p>
      }
      actions={
        <Button variant="primary" icon={Plus} onClick={create}>
          New key
        </Button>
      }
    >
      <PagedTable
        label="API keys"
        pages={keys}
        columns={columns}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={KeyRound} title="No API keys">
            Make one for each program, so that each can be revoked by itself.
          </Empty>
        }
      />
      {dialog}
    </Page>
  );
}

function nameOf({ id, name }: ApiKey): string {
  return name ?? `API key ${id}`;
}

function Access({
  apiKey: { date_revoked, read_only, signing, allow_from, signs_as },
}: {
  apiKey: ApiKey;
}): ReactNode {
  if (date_revoked)
    return (
      <Badge tone="fail" icon={Ban}>
        Revoked <Time value={date_revoked} dateOnly />
      </Badge>
    );
  return (
    <>
      <div className="row tags">
        <Badge>{read_only ? "Read-only" : "Read and write"}</Badge>
        {signing ? <Badge>Signed</Badge> : <Badge tone="caution">Unsigned</Badge>}
      </div>
      {allow_from.length > 0 && <small>From {allow_from.join(", ")}</small>}
      {signs_as && <small>Signs certificates as {signs_as.replaceAll("\n", " and ")}</small>}
    </>
  );
}
