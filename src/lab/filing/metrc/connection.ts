import { wholeLab } from "../../../platform/actor.ts";
import { invalidRequest } from "../../../platform/api-error.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Services } from "../../../platform/services.ts";
import { getLab } from "../../accounts/labs.ts";
import { labProfile } from "../../accounts/profile.ts";
import { createMetrc, isSameLicense, type Metrc } from "./api/client.ts";
import { MetrcError } from "./api/transport.ts";
import { getSettings, saveSettings } from "./settings.ts";

export const NOT_CONNECTED =
  "Assay is not connected to Metrc. Give its address and both keys in the settings, or file by CSV.";

/** Rejects with a `MetrcError` if the lab has not set the connection up. */
export async function connect(services: Services, labId: number, signal?: AbortSignal): Promise<Metrc> {
  const { database, vault, outbound } = services;
  const { base_url, sealed_vendor_key, sealed_user_key } = await getSettings(database.read, labId);
  if (!base_url || !sealed_vendor_key || !sealed_user_key) throw new MetrcError("denied", NOT_CONNECTED);
  const license = labProfile(await getLab(database.read, wholeLab(labId))).license_number?.trim();
  if (!license) throw new MetrcError("denied", "The lab has no license number. Set one in its profile.");

  const pausedUntil = async () => {
    const query = ofLab(database.read, labId).selectFrom("metrc_settings").select("paused_until");
    return (await query.executeTakeFirstOrThrow()).paused_until;
  };
  const pause = (paused_until: string) =>
    database.transaction((db) => saveSettings(db, labId, { paused_until }));
  const keys = { vendorKey: vault.unseal(sealed_vendor_key), userKey: vault.unseal(sealed_user_key) };
  return createMetrc({ outbound, baseUrl: base_url, ...keys, signal, pausedUntil, pause }, license);
}

/** For a route that calls Metrc while its caller waits. */
export function refuseOnMetrcError(error: unknown): never {
  throw error instanceof MetrcError ? invalidRequest(error.message) : error;
}

/** Reads which facilities the keys open, and changes nothing in Metrc. */
export async function testConnection(
  services: Services,
  labId: number,
): Promise<{ ok: boolean; message: string }> {
  try {
    const metrc = await connect(services, labId);
    const { licenseNumber } = metrc;
    const facilities = await metrc.facilities();
    const own = facilities.find(({ License }) => isSameLicense(License.Number, licenseNumber));
    if (!own)
      return { ok: false, message: `The keys work, but not for the lab's license number, ${licenseNumber}.` };
    return own.FacilityType?.CanTestPackages
      ? { ok: true, message: `Connected to ${own.Name ?? "Metrc"} under license ${licenseNumber}.` }
      : { ok: false, message: `Metrc does not let license ${licenseNumber} record test results.` };
  } catch (error) {
    if (!(error instanceof MetrcError)) throw error;
    return { ok: false, message: error.message };
  }
}
