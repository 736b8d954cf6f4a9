import { systemOf } from "../../../../platform/actor.ts";
import { toFlag, toJson } from "../../../../platform/database/json.ts";
import { acrossLabs, ofLab } from "../../../../platform/database/scoped.ts";
import { type BackgroundJob, repeat } from "../../../../platform/jobs/repeat.ts";
import type { Services } from "../../../../platform/services.ts";
import type { ManifestPackage } from "../../../../rules/states/metrc/manifest.ts";
import type { DeliveredPackage, Transfer } from "../api/answers.ts";
import type { Metrc } from "../api/client.ts";
import { MetrcError } from "../api/transport.ts";
import { connect } from "../connection.ts";
import { getSettings } from "../settings.ts";
import type { ManifestRow, SettingsRow } from "../tables.ts";
import { saveManifest } from "./manifests.ts";

const DAY_MS = 24 * 60 * 60_000;
const POLL_MS = 20_000;
const LOOK_BACK_MS = 7 * DAY_MS;
/** Each poll reads nearly a day again, in the same call, since Metrc's reads lag and a clock can be hours out. */
const OVERLAP_MS = DAY_MS - 60 * 60_000;
/** How far the clocks of two servers may differ. A stored time that is further ahead came from a fast clock. */
const SKEW_MS = 60_000;
/** Packages that could not be read are asked for again this often, for a week, a few manifests a poll. */
const RETRY_MS = 2 * 60_000;
const RETRIES_A_POLL = 20;

const iso = (ms: number) => new Date(ms).toISOString();

const UNITS: Record<string, string> = {
  Grams: "g",
  Milligrams: "mg",
  Kilograms: "kg",
  Ounces: "oz",
  Pounds: "lb",
  Milliliters: "mL",
  Each: "each",
};

/** Polls every connected lab, each on one server and none waiting for another. */
export function startPolling(services: Services): BackgroundJob {
  const { database, log } = services;
  const underWay = new Map<number, Promise<unknown>>();

  const job = repeat(log, "manifests", 1000, async (stopping) => {
    const due = await acrossLabs(database.read)
      .selectFrom("metrc_settings")
      .innerJoin("labs", "labs.id", "metrc_settings.lab_id")
      .select(["lab_id", "poll_due_at"])
      .where((eb) =>
        eb("poll_due_at", "<=", iso(Date.now())).or("poll_due_at", ">", iso(Date.now() + POLL_MS + SKEW_MS)),
      )
      .where("labs.enabled", "=", 1)
      .execute();
    for (const { lab_id, poll_due_at } of due.filter(({ lab_id }) => !underWay.has(lab_id))) {
      const { numUpdatedRows } = await database.transaction((db) =>
        ofLab(db, lab_id)
          .updateTable("metrc_settings")
          .set({ poll_due_at: iso(Date.now() + POLL_MS) })
          .where("poll_due_at", "=", poll_due_at)
          .executeTakeFirstOrThrow(),
      );
      if (Number(numUpdatedRows) === 0) continue;
      const poll = pollManifests(services, lab_id, { signal: stopping })
        .catch((err: unknown) =>
          log.error({ err, lab_id }, "reading manifests failed; it will be tried again"),
        )
        .finally(() => underWay.delete(lab_id));
      underWay.set(lab_id, poll);
    }
  });
  return { stop: () => job.stop().then(async () => void (await Promise.all(underWay.values()))) };
}

/** Reads what has changed since the last poll, a day at a time from old to new. A failure is kept for the lab to see. */
export async function pollManifests(
  services: Services,
  labId: number,
  { signal, retryAfterMs = RETRY_MS }: { signal?: AbortSignal; retryAfterMs?: number },
): Promise<void> {
  const { base_url, polled_until } = await getSettings(services.database.read, labId);
  const save = (columns: Partial<SettingsRow>) =>
    services.database.transaction((db) =>
      ofLab(db, labId).updateTable("metrc_settings").set(columns).where("base_url", "=", base_url).execute(),
    );
  const now = Date.now();
  try {
    const metrc = await connect(services, labId, signal);
    const poll = { services, metrc, labId, signal };
    const until = polled_until === null ? null : Date.parse(polled_until);
    const first = until === null || until > now + SKEW_MS ? now - LOOK_BACK_MS : until - OVERLAP_MS;
    // Windows overlap by a minute, since it is not known whether their bounds are inclusive.
    for (let start = first; start < now; start += DAY_MS - 60_000) {
      for (const transfer of await metrc.incoming(start, Math.min(start + DAY_MS, now + SKEW_MS)))
        await keepManifest(poll, transfer);
      await save({ polled_until: iso(Math.min(start + DAY_MS, now)), poll_error: null });
    }
    await retryProblems(poll, now - retryAfterMs);
  } catch (error) {
    if (!(error instanceof MetrcError)) throw error;
    if (!signal?.aborted) await save({ poll_error: error.message });
  }
}

interface Poll {
  services: Services;
  metrc: Metrc;
  labId: number;
  signal: AbortSignal | undefined;
}

async function keepManifest({ services, metrc, labId, signal }: Poll, transfer: Transfer): Promise<void> {
  const key = { base_url: metrc.baseUrl, delivery_id: transfer.DeliveryId };
  const voided = toFlag(transfer.IsVoided === true);
  const known = await ofLab(services.database.read, labId)
    .selectFrom("metrc_manifests")
    .select(["modified_at", "voided"])
    .where((eb) => eb.and(key))
    .executeTakeFirst();
  if (known?.modified_at === transfer.LastModified && known.voided === voided) return;

  const columns = {
    number: transfer.ManifestNumber ?? transfer.DeliveryId,
    shipper_name: transfer.ShipperFacilityName ?? "",
    shipper_license: transfer.ShipperFacilityLicenseNumber ?? "",
    voided,
    modified_at: transfer.LastModified,
    ...(await readPackages(metrc, transfer.DeliveryId, signal)),
  };
  await services.writer.write(systemOf(labId), async (change) => {
    const { id } = await change.db
      .insertInto("metrc_manifests")
      .values({ lab_id: labId, ...key, packages: toJson([]), ...columns })
      .onConflict((conflict) => conflict.columns(["lab_id", "base_url", "delivery_id"]).doUpdateSet(columns))
      .returning("id")
      .executeTakeFirstOrThrow();
    const details = { manifest_number: columns.number, voided: voided === 1 };
    change.audit({ action: known ? "manifest.changed" : "manifest.arrived", id, details });
  });
}

async function retryProblems({ services, metrc, labId, signal }: Poll, readBefore: number): Promise<void> {
  const unread = await ofLab(services.database.read, labId)
    .selectFrom("metrc_manifests")
    .select(["id", "delivery_id"])
    .where((eb) => eb.and({ base_url: metrc.baseUrl, voided: 0 }))
    .where("problem", "is not", null)
    .where("read_at", "<", iso(readBefore))
    .where("modified_at", ">", iso(Date.now() - LOOK_BACK_MS))
    .orderBy("read_at")
    .limit(RETRIES_A_POLL)
    .execute();
  for (const { id, delivery_id } of unread) {
    const columns = await readPackages(metrc, delivery_id, signal);
    await services.database.transaction((db) => saveManifest({ db, labId }, id, columns));
  }
}

/**
 * Some states deny the receiver a manifest's packages, and any one package may answer with an error for good. That
 * becomes the manifest's `problem`, and must not hold up the manifests behind it.
 */
export async function readPackages(
  metrc: Metrc,
  deliveryId: string,
  signal?: AbortSignal,
): Promise<Pick<ManifestRow, "problem" | "read_at"> & Partial<Pick<ManifestRow, "packages">>> {
  const packages: ManifestPackage[] = [];
  const read_at = iso(Date.now());
  let subject = "Its packages";
  try {
    for (const item of await metrc.packagesOf(deliveryId)) {
      subject = `The tests of ${item.PackageLabel}`;
      const batches = await metrc.requiredBatches(item.PackageId);
      packages.push(manifestPackage(item, batches.map((batch) => batch.LabTestBatchName).toSorted()));
    }
  } catch (error) {
    if (!(error instanceof MetrcError) || error.kind === "busy" || signal?.aborted) throw error;
    return { read_at, problem: `${subject} could not be read. ${error.message}` };
  }
  return { read_at, problem: null, packages: toJson(packages) };
}

function manifestPackage(item: DeliveredPackage, test_batches: string[]): ManifestPackage {
  const weight = (amount: number | null | undefined, unit: string | null) =>
    amount ? [amount, unit && (UNITS[unit] ?? unit)].filter(Boolean).join(" ") : null;
  return {
    tag: item.PackageLabel,
    name: item.ItemName ?? item.PackageLabel,
    item_category: item.ItemCategoryName,
    strain: item.ItemStrainName,
    production_batch: item.ProductionBatchNumber ?? item.SourceProductionBatchNumbers,
    source_tags: item.SourcePackageLabels,
    harvests: item.SourceHarvestNames,
    quantity:
      weight(item.ReceivedQuantity, item.ReceivedUnitOfMeasureName) ??
      weight(item.ShippedQuantity, item.ShippedUnitOfMeasureName),
    unit_weight: weight(item.ItemUnitWeight, item.ItemUnitWeightUnitOfMeasureName),
    state: item.ShipmentPackageState ?? "Shipped",
    test_batches,
  };
}
