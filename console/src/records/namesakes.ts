import { useRef } from "react";
import { UNSAVED_ETAG, wordsFor } from "../../../src/rules/record-words.ts";
import { isSameName, namesakeWarnings } from "../../../src/rules/samples/namesakes.ts";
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
  return namesakeWarnings(kind.noun, name, (await readAll<Row>(kind)).map(nameOf)).map(({ message }) => message);
}

/** For a record that is saved under its name: `save` replaces only the one that `warn` has told of. */
export function useReplace<Row extends Saved>(
  kind: Noun,
  nameOf: (row: Row) => string,
): { warn(name: string): Promise<string[]>; save(fields: object): Promise<Row> } {
  const replaced = useRef<Row>(undefined);
  return {
    async warn(name) {
      const twin = (await readAll<Row>(kind)).find((row) => isSameName(nameOf(row), name));
      replaced.current = twin;
      return twin ? [`This replaces the ${kind.noun} “${nameOf(twin)}”.`] : [];
    },
    save: (fields) => send(kind, "save", fields, replaced.current?.etag ?? UNSAVED_ETAG),
  };
}
