import type { Command } from "commander";
import { operatorOf } from "../platform/actor.ts";
import { id, type Options, print, storeCommand, usingStore } from "./options.ts";
import { readOptions } from "./read-options.ts";

export function registerLabCommands(program: Command): void {
  const lab = program.command("lab").description("manage labs");

  storeCommand(lab, "create", "add a lab")
    .requiredOption("--name <name>", "the lab's name")
    .requiredOption("--code <code>", "2 to 10 letters or digits, which its order ids carry")
    .option("--regulator <state>", "the two letters of the state that it reports to")
    .option("--time-zone <zone>", "an IANA time zone", "UTC")
    .action(create);

  storeCommand(lab, "list", "list the labs").action(list);

  storeCommand(lab, "confirm-restore", "say that a lab has put right what a restore lost")
    .argument("<id>", "the lab's id", id)
    .action(confirm);

  for (const [name, enabled, description] of [
    ["disable", false, "shut out a lab and its clients"],
    ["enable", true, "let a disabled lab in again"],
  ] as const) {
    storeCommand(lab, name, description)
      .argument("<id>", "the lab's id", id)
      .action((labId: number, options: Options) => setEnabled(labId, enabled, options));
  }
}

async function create(
  options: Options & { name: string; code: string; regulator?: string; timeZone: string },
): Promise<void> {
  const { createLab, labCode } = await import("../lab/accounts/labs.ts");
  const { labProfile, labProfileSchema, labSettings } = await import("../lab/accounts/profile.ts");
  const schema = labProfileSchema.partial().extend({ name: labProfileSchema.shape.name, code: labCode });
  const { name, regulator, timeZone: time_zone } = options;
  const { code, ...profile } = readOptions(schema, { name, code: options.code, regulator, time_zone });

  const row = await usingStore(options, ({ writer }) => createLab(writer, code, profile));
  print(options.json, { lab: { id: row.id, code, ...labProfile(row), ...labSettings(row) } }, [
    `Created lab ${row.id} (${code}). Give it a key with: assay key create --lab ${row.id}`,
  ]);
}

async function list(options: Options): Promise<void> {
  const { labProfile } = await import("../lab/accounts/profile.ts");
  const rows = await usingStore(options, ({ database }) =>
    database.read.selectFrom("labs").selectAll().orderBy("id").execute(),
  );
  const labs = rows.map((row) => ({
    id: row.id,
    code: row.code,
    name: labProfile(row).name,
    enabled: row.enabled === 1,
  }));
  const lines = labs.map((lab) => `${lab.id}\t${lab.code}\t${lab.name}${lab.enabled ? "" : " (disabled)"}`);
  print(options.json, { labs }, lines.length > 0 ? lines : ["There is no lab yet."]);
}

async function setEnabled(labId: number, enabled: boolean, options: Options): Promise<void> {
  const { setLabEnabled } = await import("../lab/accounts/labs.ts");
  await usingStore(options, ({ writer }) =>
    writer.write(operatorOf(labId), (change) => setLabEnabled(change, enabled)),
  );
  print(options.json, { id: labId, enabled }, [`Lab ${labId} is ${enabled ? "enabled" : "disabled"}.`]);
}

async function confirm(labId: number, options: Options): Promise<void> {
  const { confirmRestore } = await import("../lab/recovery/after-restore.ts");
  await usingStore(options, ({ writer }) => writer.write(operatorOf(labId), confirmRestore));
  print(options.json, { id: labId }, [
    `Lab ${labId} sends its messages and vouches for its certificates again.`,
  ]);
}
