import { type Caller, operatorOf } from "../actor.ts";
import { notFound } from "../api-error.ts";
import type { Database, Db } from "../database/database.ts";
import { prepared } from "../database/prepared.ts";
import { acrossLabs } from "../database/scoped.ts";
import type { Vault } from "../secrets/vault.ts";
import { appendEntries, type Noted } from "./audit-chain.ts";
import type { AuditNote } from "./audit-note.ts";
import type { Change, Guard, LabEvent, Settler, Subscriber, Work } from "./change.ts";
import { createGroupCommit } from "./group-commit.ts";
import type { LabRow } from "./tables.ts";

/** The one way to change a lab's records: under the lab's lock, with audit entries and events, durably. */
export interface Writer {
  write<T>(caller: Caller, work: Work<T>): Promise<T>;
  /** Runs the write in a transaction that is rolled back, for `validate_only`. */
  dryRun<T>(caller: Caller, work: Work<T>): Promise<T>;
  /** A lab's first change, which has no row to lock until `insert` has made it. */
  createLab<T>(insert: (db: Db) => Promise<LabRow>, work: Work<T>): Promise<T>;
}

/** What the features add to every change. */
interface Hooks {
  settle: Settler;
  subscribers: readonly Subscriber[];
  nameSubjects(change: Change, notes: readonly AuditNote[]): Promise<Noted["notes"]>;
}

export function createWriter(
  database: Database,
  vault: Vault,
  { settle, subscribers, nameSubjects }: Hooks,
  clock: () => Date = () => new Date(),
): Writer {
  const commit = createGroupCommit(database, openGroup);
  const isPostgres = database.dialect === "postgres";
  const lockLab = prepared((db, { id }: { id: number }) => {
    const query = db.selectFrom("labs").selectAll().where("id", "=", id);
    return isPostgres ? query.forNoKeyUpdate() : query;
  });

  /** The changes of one transaction lock each lab once, and their audit entries are written together. */
  function openGroup(db: Db) {
    const locked = new Map<number, { lab: LabRow; changes: Noted[] }>();
    return {
      async apply<T>(caller: Caller, work: Work<T>): Promise<T> {
        const earlier = locked.get(caller.labId);
        let lab = earlier?.lab ?? (await lockLab(db, { id: caller.labId }))[0];
        if (!lab) throw notFound("lab");
        const notes: AuditNote[] = [];
        const events: LabEvent[] = [];
        const guards: Guard[] = [];
        const touched = new Set<string>();
        const change: Change = {
          db,
          lab,
          labId: lab.id,
          clientId: caller.clientId,
          actor: caller.actor,
          now: clock().toISOString(),
          audit: (note) => notes.push(note),
          emit: (event) => events.push(event),
          guard: (check) => guards.push(check),
          touch: (id) => touched.add(id),
          async settle() {
            if (touched.size === 0) return false;
            await settle(change, touched);
            return true;
          },
          async updateLab(columns) {
            const update = acrossLabs(db).updateTable("labs").set(columns).where("id", "=", caller.labId);
            lab = await update.returningAll().executeTakeFirstOrThrow();
            return lab;
          },
        };
        const result = await work(change);
        // Subscribers may touch records, and emit events of their own.
        for (let told = 0; touched.size > 0 || told < events.length; ) {
          await change.settle();
          const emitted = events.slice(told);
          told = events.length;
          for (const subscriber of subscribers) await subscriber(change, emitted);
        }
        for (const check of guards) check(events);
        const named = await nameSubjects({ ...change, lab }, notes);
        // Recorded only now, since rolling back a failed change also releases its lock.
        const changes = [...(earlier?.changes ?? []), { actor: change.actor, now: change.now, notes: named }];
        locked.set(caller.labId, { lab, changes });
        return result;
      },
      async finish(): Promise<void> {
        for (const { lab, changes } of locked.values()) await appendEntries(db, vault, lab, changes);
      },
    };
  }

  function write<T>(caller: Caller, work: Work<T>): Promise<T> {
    // SQLite has one writer for all labs, and its transaction is the lock.
    return commit(isPostgres ? caller.labId : 0, (group) => group.apply(caller, work));
  }

  function dryRun<T>(caller: Caller, work: Work<T>): Promise<T> {
    const rolledBack = new Error("A dry run is always rolled back.");
    let result: T;
    return write(caller, async (change) => {
      result = await work(change);
      throw rolledBack;
    }).catch((error: unknown) => (error === rolledBack ? result : Promise.reject(error)));
  }

  return {
    write,
    dryRun,
    createLab: (insert, work) =>
      database.transaction(async (db) => {
        const group = openGroup(db);
        const result = await group.apply(operatorOf((await insert(db)).id), work);
        await group.finish();
        return result;
      }),
  };
}
