import { api, type FilingSummary } from "../api/client.ts";

/** The server files or marks whichever version is published, so this throws unless the person saw that one. */
export async function requireSeenVersion({ sample_id, version }: FilingSummary): Promise<void> {
  const { filing } = await api.getFiling({ sample_id });
  if (filing.version === version) return;
  throw new Error(
    `Stopped at ${sample_id}: it was amended or withdrawn since you opened this. Cancel, and look it over.`,
  );
}
