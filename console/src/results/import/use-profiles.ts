import type { ImportProfile } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";

/** Several parts of an import ask for them in turn, and one read serves them all. */
export function useProfiles(): ImportProfile[] {
  return useApi("listImportProfiles", {}, { staleTime: 60_000 }).data?.import_profiles ?? [];
}
