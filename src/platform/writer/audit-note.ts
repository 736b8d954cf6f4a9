export type Changes = Record<string, { from: unknown; to: unknown }>;

/** What a record is called, and the client whose it is. With none, it is the lab's. */
export interface Subject {
  name: string;
  client_id?: number | null;
}

/** A subject as an entry keeps it. */
export interface NamedSubject {
  name: string;
  client: { id: number; name: string } | null;
}

/**
 * The kinds of subject that the writer can look up. `lab/audit/subjects.ts` lists them.
 * @public
 */
// biome-ignore lint/suspicious/noEmptyInterface: that file fills it
export interface KnownSubjects {}

/**
 * A use case's description of its change. The writer adds who and when, and appends it to the hash chain. `action`
 * is the kind of subject and a past participle: `sample.edited`. A note gives its `subject` if the record is gone,
 * or is of no known kind, or to save reading it again.
 */
export type AuditNote = Facts &
  (
    | { action: `${keyof KnownSubjects}.${string}`; subject?: Subject }
    | { action: `${string}.${string}`; subject: Subject }
  );

interface Facts {
  id: string | number;
  changes?: Changes;
  reason?: string | null | undefined;
  /** Facts that are no change of a field, such as the digest of what was stored. Never a secret. */
  details?: Record<string, unknown>;
}

export function subjectType({ action }: AuditNote): string {
  return action.slice(0, action.indexOf("."));
}

/** The fields of `after` that differ from `before`; absent and null are the same. */
export function changesBetween(before: object, after: object): Changes {
  const old = new Map<string, unknown>(Object.entries(before));
  const changes: Changes = {};
  for (const [field, value] of Object.entries(after)) {
    const [from, to] = [old.get(field) ?? null, value ?? null];
    if (JSON.stringify(from) !== JSON.stringify(to)) changes[field] = { from, to };
  }
  return changes;
}

export function isEmpty(changes: Changes): boolean {
  return Object.keys(changes).length === 0;
}
