import { wholeLab } from "../../../platform/actor.ts";
import { invalidRequest } from "../../../platform/api-error.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Services } from "../../../platform/services.ts";
import { getLab } from "../../accounts/labs.ts";
import { createMetrc, type Metrc } from "./api/client.ts";
import { MetrcError } from "./api/transport.ts";
import { getSettings, licenseOf, saveSettings } from "./settings.ts";

export const NOT_CONNECTED =
  "Assay is not connected to Metrc. Give its address and both keys in the settings, or file by CSV.";

/** Rejects with a `MetrcError` if the lab has not set the connection up. */
export async function connect(services: Services, labId: number, signal?: AbortSignal): Promise<Metrc> {
  const { database, vault, outbound } = services;
  const settings = await getSettings(database.read, labId);
  const { base_url, sealed_vendor_key, sealed_user_key } = settings;
  if (!base_url || !sealed_vendor_key || !sealed_user_key) throw new MetrcError("denied", NOT_CONNECTED);
  const license = licenseOf(settings, await getLab(database.read, wholeLab(labId)));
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
