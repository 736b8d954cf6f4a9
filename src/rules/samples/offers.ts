import { SAMPLE_TYPES } from "../catalog/taxonomy.ts";

// Whom and what a test package is for. An empty list limits nothing.

export function isForClient({ client_ids }: { client_ids: readonly number[] }, clientId: number): boolean {
  return client_ids.length === 0 || client_ids.includes(clientId);
}

export function suitsType(
  { category_ids }: { category_ids: readonly number[] },
  typeId: number | undefined,
): boolean {
  const type = SAMPLE_TYPES.find(({ id }) => id === typeId);
  return !type || category_ids.length === 0 || category_ids.includes(type.category_id);
}
