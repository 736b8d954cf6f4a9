import type { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Vault } from "../../../platform/secrets/vault.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { labProfile } from "../../accounts/profile.ts";
import { isClientWork } from "../../samples/details/purpose.ts";
import { isSameId } from "./api/client.ts";
import { followAddress, openFiling } from "./filing-rows.ts";
import type { MetrcOptions, settingsSchema } from "./schemas.ts";
import type { SettingsRow } from "./tables.ts";

/** A lab that starts filing finds the tagged samples that it published in this time in the queue. */
const LOOK_BACK_MS = 7 * 24 * 60 * 60_000;

const DEFAULT_OPTIONS: MetrcOptions = {
  nd_note: "ND",
  below_loq_note: "<LOQ",
  below_loq_as: "zero",
  deadline_hours: 24,
  deadline_from: "published",
};

const UNSET: Omit<SettingsRow, "lab_id"> = {
  base_url: null,
  license_number: null,
  sealed_vendor_key: null,
  sealed_user_key: null,
  auto_file_since: null,
  paused_until: null,
  poll_due_at: null,
  polled_until: null,
  poll_error: null,
  options: toJson({}),
};

interface SettingsEdit extends Partial<MetrcOptions> {
  base_url?: string | null | undefined;
  license_number?: string | null | undefined;
  vendor_key?: string | null | undefined;
  user_key?: string | null | undefined;
  auto_file?: boolean | undefined;
}

export async function getSettings(db: Db, labId: number): Promise<SettingsRow> {
  const row = await ofLab(db, labId).selectFrom("metrc_settings").selectAll().executeTakeFirst();
  return row ?? { lab_id: labId, ...UNSET };
}

export async function saveSettings(db: Db, labId: number, columns: Partial<SettingsRow>): Promise<void> {
  await ofLab(db, labId).updateTable("metrc_settings").set(columns).execute();
}

export function optionsOf(settings: SettingsRow): MetrcOptions {
  return { ...DEFAULT_OPTIONS, ...fromJson(settings.options) };
}

export function isConnected(
  settings: Pick<SettingsRow, "base_url" | "sealed_vendor_key" | "sealed_user_key">,
): boolean {
  return Boolean(settings.base_url && settings.sealed_vendor_key && settings.sealed_user_key);
}

export function licenseOf(settings: SettingsRow, lab: LabRow): string | null {
  return settings.license_number ?? (labProfile(lab).license_number?.trim() || null);
}

/** Metrc's own addresses say which they are. Behind any other, a license that is not the lab's marks a sandbox. */
export function isSandbox(
  { base_url, license_number }: Pick<SettingsRow, "base_url" | "license_number">,
  ownLicense: string | null,
): boolean {
  const host = URL.parse(base_url ?? "")?.hostname ?? "";
  if (host.endsWith(".metrc.com")) return host.startsWith("sandbox");
  return license_number !== null && !isSameId(ownLicense, license_number);
}

export function settingsView(settings: SettingsRow, lab: LabRow): z.output<typeof settingsSchema> {
  return {
    base_url: settings.base_url,
    connected: isConnected(settings),
    license_number: licenseOf(settings, lab),
    auto_file: settings.auto_file_since !== null,
    ...optionsOf(settings),
    date_polled: settings.polled_until,
    poll_error: settings.poll_error,
  };
}

/** From now on the lab's publications enter the filing queue. */
export async function startUsingMetrc(change: Change): Promise<void> {
  const { db, lab, now } = change;
  if (lab.uses_metrc) return;
  await change.updateLab({ uses_metrc: 1 });
  await db
    .insertInto("metrc_settings")
    .values({ lab_id: lab.id, ...UNSET })
    .execute();
  const recent = await ofLab(db, lab.id)
    .selectFrom("publications")
    .innerJoin("samples as s", (join) =>
      join.onRef("s.lab_id", "=", "publications.lab_id").onRef("s.id", "=", "publications.sample_id"),
    )
    .select("s.id")
    .where("publications.created_at", ">=", new Date(Date.parse(now) - LOOK_BACK_MS).toISOString())
    .whereRef("s.published_version", "=", "publications.version")
    .where("s.regulator_sample_id", "is not", null)
    .where(isClientWork("s"))
    .orderBy("publications.created_at")
    .execute();
  for (const { id } of recent) await openFiling(db, lab.id, id);
}

export async function editSettings(change: Change, vault: Vault, edit: SettingsEdit): Promise<SettingsRow> {
  const before = await getSettings(change.db, change.labId);
  const { base_url = before.base_url, license_number, vendor_key, user_key, auto_file, ...options } = edit;
  const moved = base_url !== before.base_url;
  // Otherwise whoever can edit the address could have the stored keys sent to a server of their own.
  const lacking = (["vendor_key", "user_key"] as const).filter(
    (key) => before[`sealed_${key}`] && edit[key] === undefined,
  );
  if (moved && base_url !== null && lacking.length > 0) {
    throw invalidFields(
      Object.fromEntries(lacking.map((key) => [key, ["Give this key again, since the address changes."]])),
    );
  }
  const sealed = (key: string | null | undefined, stored: string | null) =>
    key === undefined ? (moved ? null : stored) : key && vault.seal(key);
  // A sandbox's license must not follow the lab to the live system.
  const keptLicense = moved && before.base_url !== null ? null : before.license_number;
  const connection = {
    base_url,
    license_number: license_number === undefined ? keptLicense : license_number,
    sealed_vendor_key: sealed(vendor_key, before.sealed_vendor_key),
    sealed_user_key: sealed(user_key, before.sealed_user_key),
  };
  const connected = isConnected(connection);
  if (auto_file && !connected)
    throw invalidFields({ auto_file: ["Give Metrc's address and both keys first."] });

  const shouldAutoFile = connected && (auto_file ?? (!moved && before.auto_file_since !== null));
  const after: SettingsRow = {
    ...before,
    ...connection,
    paused_until: moved ? null : before.paused_until,
    polled_until: moved || connection.license_number !== before.license_number ? null : before.polled_until,
    auto_file_since: shouldAutoFile ? ((moved ? null : before.auto_file_since) ?? change.now) : null,
    poll_due_at: connected ? change.now : null,
    poll_error: null,
    options: toJson({ ...fromJson(before.options), ...options }),
  };
  const changes = changesBetween(
    { ...settingsView(before, change.lab), license_number: before.license_number },
    {
      ...options,
      base_url,
      license_number: after.license_number,
      auto_file: shouldAutoFile,
    },
  );
  const keys = Object.entries({ vendor_key, user_key }).flatMap(([name, key]) =>
    key === undefined ? [] : name,
  );
  if (isEmpty(changes) && keys.length === 0) return before;

  await startUsingMetrc(change);
  await saveSettings(change.db, change.labId, after);
  const filings = moved ? await followAddress(change, base_url) : {};
  change.audit({
    action: "metrc.edited",
    id: change.labId,
    changes,
    details: { ...(keys.length > 0 && { replaced: keys }), ...filings },
  });
  return after;
}
