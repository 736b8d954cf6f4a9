import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { BUILT_IN_CATALOG, createCatalog } from "../../../src/rules/catalog/catalog.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import { withSums } from "../../../src/rules/catalog/sums.ts";
import { api } from "../api/client.ts";
import { useAll } from "../api/queries.ts";
import { useSession } from "../api/session.ts";

/** The built-in compounds, those that the operator has added, and the lab's sums. */
export function useCatalog(): UseQueryResult<Catalog> {
  const sums = useAll("listSums", {}, { enabled: useSession().isLab, staleTime: 60_000 }).data;
  return useQuery({
    queryKey: ["catalog"],
    queryFn: readCatalog,
    select: useCallback((shared: Catalog) => withSums(shared, sums ?? []), [sums]),
    staleTime: "static",
    structuralSharing: false,
  });
}

async function readCatalog(): Promise<Catalog> {
  const { compounds } = await api.listCompounds();
  const added = compounds.filter(
    ({ name, is_synonym }) => !is_synonym && BUILT_IN_CATALOG.find(name)?.name !== name,
  );
  return createCatalog(
    added.map(({ name, display_name, category, other_categories }) => ({
      name,
      displayName: display_name,
      category,
      otherCategories: other_categories,
      synonyms: compounds.filter((each) => each.synonym_for_compound_name === name).map((each) => each.name),
    })),
  );
}
