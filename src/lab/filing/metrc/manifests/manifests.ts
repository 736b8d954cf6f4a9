import type { z } from "zod";
import { invalidFields, invalidRequest, notFound } from "../../../../platform/api-error.ts";
import type { Db } from "../../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../../platform/database/json.ts";
import { ofLab } from "../../../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../../../platform/forms/paging.ts";
import type { Change } from "../../../../platform/writer/change.ts";
import { MAX_NAME_LENGTH } from "../../../../rules/results/caps.ts";
import { suitsType } from "../../../../rules/samples/offers.ts";
import { CANCELED } from "../../../../rules/samples/order-statuses.ts";
import {
  isComing,
  type ManifestPackage,
  manifestChanges,
  packageForBatch,
  sampleTypeOf,
} from "../../../../rules/states/metrc/manifest.ts";
import { offeredPackages } from "../../../methods/test-packages/test-packages.ts";
import { liveWithTags } from "../../../samples/desk/warnings.ts";
import { createOrder } from "../../../samples/orders/create-order.ts";
import { getOrder } from "../../../samples/orders/order-queries.ts";
import { labOrderSchema } from "../../../samples/orders/order-schema.ts";
import type { OrderRow } from "../../../samples/tables.ts";
import { findMappings } from "../mappings.ts";
import type { manifestSchema } from "../schemas.ts";
import type { ManifestRow } from "../tables.ts";
import { clientOfSender, licenseOfSender } from "./sender.ts";

/** "Other Plant Material", for an item whose category says nothing that Assay knows. */
const UNKNOWN_TYPE = 12;

interface Warning {
  code: string;
  message: string;
}

type Manifest = ManifestRow & { order_status_id: number | null };

function manifestsOf(db: Db, labId: number) {
  return ofLab(db, labId)
    .selectFrom("metrc_manifests")
    .selectAll()
    .select((eb) =>
      eb
        .selectFrom("orders")
        .select("status_id")
        .whereRef("orders.lab_id", "=", "metrc_manifests.lab_id")
        .whereRef("orders.id", "=", "metrc_manifests.order_id")
        .as("order_status_id"),
    );
}

/** Null once the order is canceled, so that another can be made. */
export function liveOrderId({ order_id, order_status_id }: Manifest): string | null {
  return order_status_id === CANCELED ? null : order_id;
}

export function manifestView(row: Manifest): z.output<typeof manifestSchema> {
  const { id, shipper_name, shipper_license, problem, order_id, ordered_packages } = row;
  const packages = fromJson(row.packages);
  const changes = ordered_packages ? manifestChanges(fromJson(ordered_packages), packages) : [];
  if (order_id && problem) changes.push("It changed in Metrc, and its packages could not be read again.");
  return {
    id,
    manifest_number: row.number,
    shipper_name,
    shipper_license,
    last_modified: row.modified_at,
    voided: row.voided === 1,
    changed: changes.length > 0,
    changes,
    problem,
    order_id,
    order_canceled: row.order_status_id === CANCELED,
    packages,
  };
}

export function listManifests(
  db: Db,
  labId: number,
  { order_id, ...page }: PageQuery & { order_id?: string | undefined },
): Promise<Page<Manifest>> {
  const all = manifestsOf(db, labId);
  return readPage(
    order_id === undefined ? all : all.where("order_id", "=", order_id),
    "id",
    (row) => row.id,
    page,
  );
}

export function getManifest(db: Db, labId: number, id: number): Promise<Manifest> {
  return manifestsOf(db, labId)
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("manifest"));
}

export async function saveManifest(
  { db, labId }: Pick<Change, "db" | "labId">,
  id: number,
  columns: Partial<ManifestRow>,
): Promise<void> {
  await ofLab(db, labId).updateTable("metrc_manifests").set(columns).where("id", "=", id).execute();
}

/** Gives the manifest's order, making it first if it has none that stands. */
export async function orderManifest(
  change: Change,
  id: number,
  clientId: number | undefined,
): Promise<{ order: OrderRow; warnings: Warning[] }> {
  const manifest = await getManifest(change.db, change.labId, id);
  const made = liveOrderId(manifest);
  if (made) {
    const order = await getOrder(change.db, change, made);
    // A success would say that the chosen client gets the results, when another does.
    if (clientId !== undefined && clientId !== order.client_id)
      throw invalidFields({
        client_id: [
          `The manifest has the order ${made} already, for another client. If that is wrong, change its client.`,
        ],
      });
    return { order, warnings: [] };
  }
  if (manifest.voided) throw invalidRequest(`Manifest ${manifest.number} was voided in Metrc.`);
  if (manifest.problem) throw invalidRequest(`${manifest.problem} Enter the order by hand.`);
  const packages = fromJson(manifest.packages).filter(isComing);
  if (packages.length === 0)
    throw invalidRequest(`No package of manifest ${manifest.number} is coming to the lab.`);

  const warnings = await loggedBefore(change, packages);
  const warn = (code: string, message: string) => void warnings.push({ code, message });
  const client_id = clientId ?? (await clientOfSender(change, manifest, warn));
  const offered = await mappedPackages(change, client_id);
  const samples = packages.map((item) => {
    const type_id = sampleTypeOf(item);
    if (!type_id)
      warn(
        "unknown_type",
        `Check the type of ${item.name}: Metrc has it as ${item.item_category ?? "nothing"}.`,
      );
    if (item.test_batches.length === 0) warn("no_tests", `Metrc lists no tests for ${item.name}.`);
    const suited = offered.filter((each) => suitsType(each, type_id ?? UNKNOWN_TYPE));
    const test_package_ids = item.test_batches.flatMap(
      (batch) =>
        packageForBatch(batch, suited) ??
        warn(
          "unknown_batch",
          `${item.name} needs ${batch}, which matches no single test package. Correct its tests.`,
        ) ??
        [],
    );
    return {
      ...sampleFields(item, manifest),
      type_id: type_id ?? UNKNOWN_TYPE,
      test_package_ids: [...new Set(test_package_ids)],
    };
  });
  const license_id = await licenseOfSender(change, manifest, client_id);
  const sent = labOrderSchema.safeParse({ client_id, license_id, samples });
  if (!sent.success)
    throw invalidRequest(`The manifest does not fit an order. ${sent.error.issues[0]?.message}`);

  const order = await createOrder(change, sent.data);
  await saveManifest(change, id, { order_id: order.id, ordered_packages: toJson(packages) });
  change.audit({
    action: "manifest.ordered",
    id,
    details: { manifest_number: manifest.number, order_id: order.id },
  });
  return { order, warnings };
}

function sampleFields(item: ManifestPackage, manifest: ManifestRow): Record<string, string | null> {
  const fields = {
    name: item.name,
    regulator_sample_id: item.tag,
    strain_name: item.strain,
    manifest_id: manifest.number,
    batch_id: item.production_batch,
    regulator_batch_id: item.source_tags,
    harvest_id: item.harvests,
    sample_size: item.quantity,
    unit_description: item.unit_weight,
  };
  // A blend can list more source tags or harvests than a field holds.
  const fit = (text: string) =>
    text.length > MAX_NAME_LENGTH ? `${[...text].slice(0, MAX_NAME_LENGTH - 1).join("")}…` : text;
  return Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, text && fit(text)]));
}

async function loggedBefore(change: Change, packages: readonly ManifestPackage[]): Promise<Warning[]> {
  const samples = await liveWithTags(
    change,
    packages.map(({ tag }) => tag),
  );
  return samples.map(({ id, regulator_sample_id }) => ({
    code: "duplicate_regulator_id",
    message: `Sample ${id} has the tag ${regulator_sample_id} too.`,
  }));
}

async function mappedPackages({ db, labId }: Change, clientId: number) {
  const mappings = new Map((await findMappings(db, labId)).map((row) => [row.test_package_id, row]));
  const packages = await offeredPackages(db, { labId, clientId }).execute();
  return packages.map(({ id, name, category_ids }) => {
    const mapping = mappings.get(id);
    return {
      id,
      name,
      category_ids: fromJson(category_ids),
      batch: mapping?.batch ?? null,
      testNames: mapping ? fromJson(mapping.tests).map((test) => test.name) : [],
    };
  });
}
