import { editLab } from "../lab/accounts/labs.ts";
import { batchHolder } from "../lab/quality/batch-files.ts";
import { recordCustody } from "../lab/samples/custody/record.ts";
import { attach } from "../lab/uploads/attach.ts";
import { equipmentHolder, type FindHolder } from "../lab/uploads/holders.ts";
import { ofLab } from "../platform/database/scoped.ts";
import type { FileStore } from "../platform/files/file-store.ts";
import type { Change } from "../platform/writer/change.ts";
import { madeUpPdf } from "./made-up-pdf.ts";
import { daysAgo, type Step } from "./order-steps.ts";

const RETENTION_DAYS = 60;
const ROUNDS_DAYS_AGO = [170, 140, 110, 80, 50, 20];
const FREEZERS = 3;

/** A monthly round of the freezers, and the lab's private files. */
export function storeroomSteps(store: FileStore): Step[] {
  return [
    { at: daysAgo(175), work: (change) => editLab(change, { retention_days: RETENTION_DAYS }) },
    ...ROUNDS_DAYS_AGO.map((days) => ({ at: daysAgo(days), work: (change: Change) => tidyUp(change, days) })),
    { at: daysAgo(1), work: (change) => keepPapers(change, store) },
  ];
}

async function tidyUp(change: Change, days: number): Promise<void> {
  const kept = ofLab(change.db, change.labId).selectFrom("samples").selectAll();
  const due = daysAgo(days + RETENTION_DAYS).toISOString();
  for (const sample of await kept.where("retained_since", "<=", due).execute())
    await recordCustody(change, sample, { event: "disposed", note: "Rendered unusable, before a witness." });
  const location = `Freezer ${1 + (ROUNDS_DAYS_AGO.indexOf(days) % FREEZERS)}`;
  for (const sample of await kept.where("retained_since", ">", due).where("location", "is", null).execute())
    await recordCustody(change, sample, { event: "moved", location });
}

async function keepPapers(change: Change, store: FileStore): Promise<void> {
  async function keep(findHolder: FindHolder, title: string): Promise<void> {
    const bytes = await madeUpPdf(`${title} (made up)`);
    await attach(change, await findHolder(change.db, change), {
      kind: "attachment",
      filename: `${title}.pdf`,
      sha256: await store.put(bytes),
      content_type: "application/pdf",
      size: bytes.length,
    });
  }
  const lab = ofLab(change.db, change.labId);
  for (const { id, kind } of await lab.selectFrom("equipment").select(["id", "kind"]).execute())
    await keep(equipmentHolder(kind, id), kind === "lot" ? "Supplier's certificate" : "Calibration");
  for (const { id } of await lab
    .selectFrom("batches")
    .select("id")
    .where("status", "=", "accepted")
    .execute())
    await keep(batchHolder(id), "Corrective action");
}
