import { invalidFields } from "../../../../platform/api-error.ts";
import { ofLab } from "../../../../platform/database/scoped.ts";
import type { Change } from "../../../../platform/writer/change.ts";
import { comparable, licenseKey } from "../../../../rules/samples/entry-warnings.ts";
import { CANCELED } from "../../../../rules/samples/order-statuses.ts";
import { clients } from "../../../accounts/clients.ts";
import { heldLicenses } from "../../../accounts/licenses.ts";
import type { ManifestRow } from "../tables.ts";

/**
 * The client that has the sender's license. Else one without a license that has the sender's name, or that was
 * given the sender's last manifest. Else a new one.
 */
export async function clientOfSender(
  change: Change,
  { shipper_name, shipper_license: license }: ManifestRow,
  warn: (code: string, message: string) => void,
): Promise<number> {
  const doubt = (cause: string) => invalidFields({ client_id: [`${cause} Choose the client.`] });
  if (!license) throw doubt("The manifest names no sender's license.");
  const name = shipper_name || license;
  const active = (await heldLicenses(change.db, change.labId)).filter(({ inUse }) => inUse);

  const [licensee, twin] = active.filter((each) => comparable(each.license_number) === comparable(license));
  if (twin) throw doubt(`Several clients have the license ${license}.`);
  if (licensee) return licensee.id;

  const licensed = new Set(active.flatMap((each) => (licenseKey(each.license_number) ? each.id : [])));
  const unlicensed = active.filter(({ id }) => !licensed.has(id));
  const lastId = await lastClientOf(change, license);
  const sender = comparable(name);
  const namesakes = unlicensed.filter((each) => comparable(each.name) === sender);
  const known =
    unlicensed.find(({ id }) => id === lastId) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (known) {
    warn("client_without_license", `${known.name} has no license. If it is the sender, give it ${license}.`);
    return known.id;
  }
  // The wrong client would see another's results, so a name that is only alike is left to a person.
  const alike = unlicensed.find((each) => {
    const own = comparable(each.name);
    return own && (own.startsWith(sender) || sender.startsWith(own));
  });
  if (alike) throw doubt(`${name} may be the client ${alike.name}, which has no license.`);

  const company = active.find((each) => comparable(each.name) === sender);
  const advice = company
    ? " A client has that name already. If it is the same company, move the order to it."
    : "";
  warn("new_client", `No active client had the license ${license}, so ${name} was added.${advice}`);
  return (await clients.create(change, { name, license_number: license })).id;
}

/** Which of the client's further licenses the sender has, if one. */
export async function licenseOfSender(
  { db, labId }: Change,
  { shipper_license }: ManifestRow,
  clientId: number,
): Promise<number | null> {
  const own = (await heldLicenses(db, labId)).filter(({ id, inUse }) => id === clientId && inUse);
  return (
    own.find((each) => comparable(each.license_number) === comparable(shipper_license))?.license_id ?? null
  );
}

async function lastClientOf({ db, labId }: Change, license: string): Promise<number | undefined> {
  const last = await ofLab(db, labId)
    .selectFrom("metrc_manifests")
    .innerJoin("orders as o", (join) =>
      join.onRef("o.lab_id", "=", "metrc_manifests.lab_id").onRef("o.id", "=", "metrc_manifests.order_id"),
    )
    .select("o.client_id")
    .where("shipper_license", "=", license)
    .where("o.status_id", "<>", CANCELED)
    .orderBy("metrc_manifests.id", "desc")
    .limit(1)
    .executeTakeFirst();
  return last?.client_id;
}
