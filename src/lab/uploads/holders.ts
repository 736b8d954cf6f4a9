import type { Scope } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import type { Change } from "../../platform/writer/change.ts";
import { equipmentName } from "../../rules/qc/equipment-name.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { getLab } from "../accounts/labs.ts";
import type { Attachment } from "../attachments/attachments.ts";
import type { LinkTarget } from "../attachments/links.ts";
import { equipment } from "../methods/equipment/equipment.ts";
import type { EquipmentKind } from "../methods/equipment/tables.ts";
import { etagOf, requireUnchanged } from "../samples/etag.ts";
import { getOrder, saveOrder } from "../samples/orders/order-queries.ts";
import { invalidOrderStatus, requireNotHistoric } from "../samples/orders/status-guards.ts";
import { getSampleRow, saveSample } from "../samples/sample-rows.ts";

/** A record that lists files. The audit trail looks up the name of one that gives none. */
export type Holder = Files &
  (
    | { readonly subject: "sample" | "order" | "lab" | "batch" }
    | { readonly subject: EquipmentKind; readonly name: string }
  );

interface Files {
  readonly id: string | number;
  readonly files: readonly Attachment[];
  target(file: Attachment): LinkTarget;
  /** Throws if the record takes no new file for its client just now. */
  requireOpen?(): void;
  /** Gives what belongs in the answer besides the file. */
  save(change: Change, files: Attachment[], seenBy: "lab" | "both"): Promise<{ [ETAG]?: string }>;
}

export type FindHolder = (db: Db, scope: Scope) => Promise<Holder>;

export function sampleHolder(id: string, ifMatch?: string): FindHolder {
  return async (db, scope) => {
    const sample = await getSampleRow(db, scope, id);
    requireUnchanged(sample, ifMatch);
    return {
      subject: "sample",
      id,
      files: fromJson(sample.files),
      // These links are the lab's, which may open an addition that its client cannot yet.
      target: (file) => ({
        labId: scope.labId,
        kind: "sample_file",
        sampleId: id,
        fileId: file.id,
        archive: true,
      }),
      requireOpen() {
        requireNotHistoric(sample);
        if (sample.order_status_id !== CANCELED) return;
        throw invalidOrderStatus(CANCELED, "Undo the cancellation before uploading files to its samples.");
      },
      async save(change, files, seenBy) {
        return { [ETAG]: etagOf(await saveSample(change, sample, { files: toJson(files) }, seenBy), "lab") };
      },
    };
  };
}

export function orderHolder(id: string): FindHolder {
  return async (db, scope) => ({
    subject: "order",
    id,
    files: fromJson((await getOrder(db, scope, id)).files),
    target: (file) => ({ labId: scope.labId, kind: "order_file", orderId: id, fileId: file.id }),
    async save(change, files, seenBy) {
      await saveOrder(change, id, { files: toJson(files) }, seenBy);
      return {};
    },
  });
}

export function labHolder(): FindHolder {
  return async (db, scope) => ({
    subject: "lab",
    id: scope.labId,
    files: fromJson((await getLab(db, scope)).files),
    target: (file) => ({ labId: scope.labId, kind: "lab_file", fileId: file.id }),
    async save(change, files) {
      await change.updateLab({ files: toJson(files) });
      return {};
    },
  });
}

export function equipmentHolder(kind: EquipmentKind, id: number): FindHolder {
  return async (db, { labId }) => {
    const row = await equipment[kind].get(db, labId, id);
    return {
      subject: kind,
      name: equipmentName(row),
      id,
      files: fromJson(row.files),
      target: (file) => ({ labId, kind: `${kind}_file`, id, fileId: file.id }),
      save: saveFilesIn("equipment", id),
    };
  };
}

/** Leaves the record's ETag as it is, so that a new file refuses nobody's edit or decision. */
export function saveFilesIn(table: "equipment" | "batches", id: number): Holder["save"] {
  return async ({ db, labId }, files) => {
    await ofLab(db, labId)
      .updateTable(table)
      .set({ files: toJson(files) })
      .where("id", "=", id)
      .execute();
    return {};
  };
}
