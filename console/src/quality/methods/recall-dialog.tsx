import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { equipmentName } from "../../../../src/rules/qc/equipment-name.ts";
import { api, type Equipment } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { counted } from "../../ui/counted.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { TextArea, TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Paged, Table } from "../../ui/table.tsx";
import { AffectedTable } from "../affected-table.tsx";
import { BATCH_COLUMNS } from "../batches-page.tsx";

interface Props {
  kind: "Instrument" | "Lot";
  item: Equipment;
  onClose(): void;
}

const MORE_BATCHES = "More batches used it than are listed, and only those listed are invalidated.";

/** The batches that used an instrument or a lot, and the certificates that rest on them. */
export function RecallDialog({ kind, item, onClose }: Props): ReactNode {
  const { can } = useSession();
  const navigate = useNavigate();
  const [days, setDays] = useState<{ from?: string; to?: string }>({});
  const certificates = usePages(`listAffectedBy${kind}`, { id: item.id, ...days });
  const batches = usePages("listBatches", {
    [kind === "Lot" ? "lot_id" : "instrument_id"]: item.id,
    ...days,
  });
  const day = (name: "from" | "to", label: string) => (
    <TextField
      type="date"
      {...{ name, label }}
      onChange={({ target }) => setDays({ ...days, [name]: target.value || undefined })}
    />
  );

  const invalidate = (batch_ids: number[]) => (
    <Form
      danger
      submit={`Invalidate ${counted(batch_ids.length, "batch", "batches")}`}
      success="Invalidated"
      warn={() => (batches.hasNextPage ? [MORE_BATCHES] : [])}
      action={(values) =>
        api[`invalidateBatchesOf${kind}`]({ id: item.id, batch_ids, reason: values.text("reason") })
      }
      onDone={() => navigate("/backlog")}
    >
      <TextArea
        required
        name="reason"
        label="What went wrong?"
        rows={2}
        hint="This cannot be undone. Their certificates are suspended, their clients are told, and their samples return to the backlog."
      />
    </Form>
  );
  return (
    <Dialog wide title={`Batches that used ${equipmentName(item)}`} onClose={onClose}>
      <div className="fields">
        {day("from", "Tested from")}
        {day("to", "Tested until")}
      </div>
      <Paged pages={certificates} empty={<AffectedTable rows={[]} />}>
        {(rows) => <AffectedTable rows={rows} />}
      </Paged>
      <Paged pages={batches} empty={<p className="muted">No batch used it.</p>}>
        {(rows) => {
          const standing = rows.flatMap(({ id, status }) => (status === "invalidated" ? [] : id));
          return (
            <div className="stack">
              <Table label="Batches" columns={BATCH_COLUMNS} rows={rows} rowKey={({ id }) => id} />
              {can("results.publish") && standing.length > 0 && invalidate(standing)}
            </div>
          );
        }}
      </Paged>
    </Dialog>
  );
}
