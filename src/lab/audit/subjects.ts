import type { Selectable } from "kysely";
import { fromJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables, TableWith } from "../../platform/database/tables.ts";
import type { Noted } from "../../platform/writer/audit-chain.ts";
import {
  type AuditNote,
  type NamedSubject,
  type Subject,
  subjectType,
} from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { clientProfile, labProfile } from "../accounts/profile.ts";
import { letterOf, subjectOf } from "../mail/letter.ts";
import { batchName } from "../quality/batch-rows.ts";

type Lookup = (change: Change, id: string | number) => Promise<Subject> | Subject;

/** A record whose row has no client is the lab's. */
function rowOf<Table extends TableWith<"id"> & TableWith<"lab_id">>(
  table: Table,
  nameOf: (row: Selectable<Tables[Table]>) => string,
): Lookup {
  // These tables are all read alike, which their types cannot say.
  const read = prepared((db, { labId, id }: { labId: number; id: string }) =>
    ofLab(db, labId)
      .selectFrom(table as "orders")
      .selectAll()
      .where("id", "=", id),
  );
  return async ({ db, labId }, id) => {
    const [row] = await read(db, { labId, id: id as string });
    return row ? { name: nameOf(row as never), client_id: row.client_id } : { name: `#${id}` };
  };
}

const theLab: Lookup = ({ lab }) => ({ name: labProfile(lab).name });

/** What each kind of subject is called. A record that `defineRecord` declares names itself. */
const SUBJECTS = {
  lab: theLab,
  metrc: theLab,
  person: rowOf("people", ({ name }) => name),
  key: rowOf("api_keys", ({ id, name }) => name ?? `API key ${id}`),
  order: rowOf("orders", ({ id }) => id),
  sample: rowOf("samples", ({ id, fields }) => fromJson(fields).name ?? id),
  batch: rowOf("batches", batchName),
  limit_set: rowOf("limit_sets", ({ name }) => name),
  test_package: rowOf("test_packages", ({ name }) => name),
  manifest: rowOf("metrc_manifests", ({ number, shipper_name }) => `${number} from ${shipper_name}`),
  // The rest of a URL may hold a token.
  webhook: rowOf("webhooks", ({ url }) => new URL(url).origin),
  email: rowOf("deliveries", (row) => subjectOf(letterOf(row))),
};

declare module "../../platform/writer/audit-note.ts" {
  interface KnownSubjects extends Record<keyof typeof SUBJECTS, true> {}
}

const readClient = prepared((db, { labId, id }: { labId: number; id: number }) =>
  ofLab(db, labId).selectFrom("clients").select("profile").where("id", "=", id),
);

/** Each note with its subject as that is called now, and the client whose it is. */
export async function nameSubjects(change: Change, notes: readonly AuditNote[]): Promise<Noted["notes"]> {
  const clients = new Map<number, NamedSubject["client"]>();
  const named: [AuditNote, NamedSubject][] = [];
  for (const note of notes) {
    const { name, client_id: id } =
      note.subject ?? (await SUBJECTS[subjectType(note) as keyof typeof SUBJECTS](change, note.id));
    if (id && !clients.has(id)) {
      const [client] = await readClient(change.db, { labId: change.labId, id });
      clients.set(id, client ? { id, name: clientProfile(client).name } : null);
    }
    named.push([note, { name, client: (id && clients.get(id)) || null }]);
  }
  return named;
}
