import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidFields, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { toFlag, toJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { CHAIN_START } from "../../platform/writer/audit-chain.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Writer } from "../../platform/writer/writer.ts";
import type { LabSettings } from "../../rules/lab-settings.ts";
import type { CustomFieldNames } from "../../rules/samples/custom-fields.ts";
import { customFields, type LabProfile, labProfile, labSettings } from "./profile.ts";

export const labCode = z
  .string()
  .regex(/^[A-Za-z0-9]{2,10}$/, "Use 2 to 10 letters or digits, such as ABC.")
  .toUpperCase();

export function createLab(
  writer: Writer,
  code: string,
  profile: Partial<LabProfile> & { name: string },
): Promise<LabRow> {
  async function insert(db: Db): Promise<LabRow> {
    const lab = await db
      .insertInto("labs")
      .values({
        code,
        enabled: 1,
        order_count: 0,
        sample_count: 0,
        rules_version: 0,
        audit_count: 0,
        audit_head: CHAIN_START,
        audit_seal: "",
        created_at: new Date().toISOString(),
        settings: toJson(settingsFor(profile.regulator)),
        profile: toJson(profile),
        files: toJson([]),
      })
      .onConflict((conflict) => conflict.column("code").doNothing())
      .returningAll()
      .executeTakeFirst();
    if (!lab) throw invalidFields({ code: [`Another lab has the code ${code}. Choose a different one.`] });
    return lab;
  }

  return writer.createLab(insert, async (change) => {
    change.audit({
      action: "lab.created",
      id: change.labId,
      changes: changesBetween({}, { code, ...profile }),
    });
    return change.lab;
  });
}

const selectLab = prepared((db, { id }: { id: number }) =>
  db.selectFrom("labs").selectAll().where("id", "=", id),
);

export async function getLab(db: Db, { labId }: Scope): Promise<LabRow> {
  const [lab] = await selectLab(db, { id: labId });
  if (!lab) throw notFound("lab");
  return lab;
}

export async function editLab(
  change: Change,
  sent: Partial<LabProfile & LabSettings & { custom_fields: CustomFieldNames }>,
): Promise<LabRow> {
  const profile = labProfile(change.lab);
  const settings = { ...labSettings(change.lab), custom_fields: customFields(change.lab) };
  const edit = { ...(sent.regulator !== profile.regulator && settingsFor(sent.regulator)), ...sent };
  const changes = changesBetween({ ...profile, ...settings }, edit);
  if (isEmpty(changes)) return change.lab;

  change.audit({ action: "lab.edited", id: change.labId, changes });
  await noteRulesChanged(change);
  if (changes.release_after_filing) change.emit({ type: "lab.hold_rules_changed", of: {} });
  if (changes.holidays) change.emit({ type: "lab.holidays_changed", holidays: edit.holidays ?? [] });
  return change.updateLab({
    profile: toJson(overlay(profile, edit)),
    settings: toJson(overlay(settings, edit)),
  });
}

/** What a lab starts with when it begins to report to this state. California must have a result before the client. */
function settingsFor(regulator: string | null | undefined): Partial<LabSettings> {
  return regulator === "ca" ? { release_after_filing: true } : {};
}

function overlay<T extends object>(record: T, edit: object): T {
  return { ...record, ...Object.fromEntries(Object.entries(edit).filter(([name]) => name in record)) };
}

export async function setLabEnabled(change: Change, enabled: boolean): Promise<void> {
  if (change.lab.enabled === toFlag(enabled)) return;
  await change.updateLab({ enabled: toFlag(enabled) });
  change.audit({ action: enabled ? "lab.enabled" : "lab.disabled", id: change.labId });
}

/** For any change to what results are judged by, so that a submission under way is judged again. */
export async function noteRulesChanged(change: Change): Promise<void> {
  await change.updateLab((row) => ({ rules_version: row("rules_version", "+", 1) }));
}
