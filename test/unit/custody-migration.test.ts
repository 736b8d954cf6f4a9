import { sql } from "kysely";
import { expect, test } from "vitest";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

// The kept release has one sample that was received into the fridge, of which 7.5 g are left.
test.each([
  ["7", { gone: 0, location: "Fridge", retained: 1 }],
  ["7.5", { gone: 1, location: null, retained: 0 }],
  [null, { gone: 1, location: null, retained: 0 }],
])(
  "an earlier release's disposal of %s g leaves %j, and its backdated receipt has its day",
  async (weight, expected) => {
    const database = await openRelease("0.17.0");
    const ofSample = sql`(select sample_id from custody_entries where location = 'Fridge')`;
    await database.transaction(async (db) => {
      await sql`update samples set received_on = '2020-01-02' where id = ${ofSample}`.execute(db);
      await sql`insert into custody_entries (lab_id, sample_id, event, at, actor_type, actor_name, weight)
      select lab_id, sample_id, 'disposed', at, actor_type, actor_name, ${weight}
        from custody_entries where location = 'Fridge'`.execute(db);
    });
    await migrate(database);

    const { rows } = await sql`select gone, s.location, retained_since is not null as retained, occurred_at
    from samples s join custody_entries c on c.sample_id = s.id where c.location = 'Fridge'`.execute(
      database.read,
    );
    expect(rows).toEqual([{ ...expected, occurred_at: "2020-01-02" }]);
  },
);
