import { useRef } from "react";
import { namesakeWarnings } from "../../../src/rules/records/namesakes.ts";
import { UNSAVED_ETAG, wordsFor } from "../../../src/rules/records/words.ts";
import { isSameName } from "../../../src/rules/spreadsheets/spelling.ts";
import { api } from "../api/client.ts";
import { type Saved, send } from "./record-kind.ts";

type Noun = { noun: string; plural?: string };

export async function readAll<Row>(kind: Noun): Promise<Row[]> {
  const rows: unknown[] = [];
  for await (const row of api.each(`list${wordsFor(kind).listTitle}` as "listAliases", {})) rows.push(row);
  return rows as Row[];
}

/** A warning if another record already has this new or changed name. */
export async function warnOfNamesake<Row extends object = { name: string }>(
  kind: Noun,
  name: string,
  before?: string,
  nameOf = (row: Row) => String("name" in row && row.name),
): Promise<string[]> {
  if (before !== undefined && isSameName(before, name)) return [];
  return namesakeWarnings(kind.noun, name, (await readAll<Row>(kind)).map(nameOf)).map(
    ({ message }) => message,
  );
}

/** For records that are saved under their names: `save` replaces only one that `warn` has told of. */
export function useReplace<Row extends Saved>(
  kind: Noun,
  nameOf: (row: Row) => string,
): { warn(...names: string[]): Promise<string[]>; save(fields: Partial<Row>): Promise<Row> } {
  const replaced = useRef<Row[]>([]);
  return {
    async warn(...names) {
      const rows = names.length > 0 ? await readAll<Row>(kind) : [];
      replaced.current = rows.filter((row) => names.some((name) => isSameName(nameOf(row), name)));
      return replaced.current.map((row) => `This replaces the ${kind.noun} “${nameOf(row)}”.`);
    },
    save(fields) {
      const twin = replaced.current.find((row) => isSameName(nameOf(row), nameOf(fields as Row)));
      return send(kind, "save", fields, twin?.etag ?? UNSAVED_ETAG);
    },
  };
}
