import { systemOf } from "../../platform/actor.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";
import { takeTurn } from "../../platform/database/store-settings.ts";
import type { Services } from "../../platform/services.ts";
import { queueLetter } from "../mail/queue-letters.ts";
import { backupStatus } from "./backup-status.ts";

const DAY_MS = 86_400_000;

/** Emails every lab's admins while backups have a problem: daily, or weekly if they only share the disk. */
export async function tellAdmins(services: Services): Promise<void> {
  const { database, writer, mailer } = services;
  const { problems } = await backupStatus(services);
  if (!mailer || problems.length === 0) return;
  const admins = await acrossLabs(database.read)
    .selectFrom("people")
    .innerJoin("labs", "labs.id", "people.lab_id")
    .select(["lab_id", "name", "email"])
    .where("client_id", "is", null)
    .where((eb) => eb.and({ role: "admin", enabled: 1 }))
    .execute();
  const isUrgent = problems.some(({ code }) => code !== "same_disk");
  const [turn, everyMs] = isUrgent ? ["backup_alarm", DAY_MS] : ["backup_reminder", 7 * DAY_MS];
  if (admins.length === 0 || !(await takeTurn(database, turn, everyMs))) return;

  const lines = problems.map(({ message }) => message);
  for (const { lab_id, name, email: address } of admins) {
    await writer.write(systemOf(lab_id), (change) =>
      queueLetter(change, { type: "backups", to: { name, address }, lines }),
    );
  }
}
