import { sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

interface LabFile {
  signatory_name?: string;
  person_id?: number | undefined;
}

export const signatures: Migration = {
  name: "017-signatures",
  async up(db) {
    await runStatements(
      db,
      `alter table api_keys add column signs_as text;
      alter table samples drop column typed_signatories`,
    );
    // A signature image goes to the lab's one person of its name.
    const labs = await sql<{ id: number; files: string }>`select id, files from labs`.execute(db);
    for (const lab of labs.rows) {
      const staff = await sql<{ id: number; name: string }>`
        select id, name from people where lab_id = ${lab.id} and client_id is null`.execute(db);
      const files: LabFile[] = JSON.parse(lab.files);
      for (const file of files) {
        const bearers = staff.rows.filter(({ name }) => name.trim() === file.signatory_name);
        if (bearers.length === 1) file.person_id = bearers[0]?.id;
      }
      await sql`update labs set files = ${JSON.stringify(files)} where id = ${lab.id}`.execute(db);
    }
  },
};
