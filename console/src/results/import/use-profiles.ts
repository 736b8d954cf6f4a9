import type { ImportProfile } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";

/** Several parts of an import ask for them in turn, and one read serves them all. */
export function useProfiles(enabled = true): ImportProfile[] {
  return useApi("listImportProfiles", {}, { enabled, staleTime: 60_000 }).data?.import_profiles ?? [];
}
