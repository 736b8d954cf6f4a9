import { type Command, Option } from "commander";
import { operatorOf } from "../platform/actor.ts";
import { acrossLabs } from "../platform/database/scoped.ts";
import type { Work } from "../platform/writer/change.ts";
import { id, listOption, type Options, print, storeCommand, usingStore } from "./options.ts";
import { type OwnerOptions, ownerOf, withOwnerOptions } from "./owner.ts";
import { readOptions } from "./read-options.ts";

interface EditOptions extends Options {
  signsAs?: string;
}

interface CreateOptions extends EditOptions, OwnerOptions {
  name?: string;
  signing: boolean;
  readOnly?: boolean;
  allowFrom: string[];
}

export function registerKeyCommands(program: Command): void {
  const key = program.command("key").description("manage API keys");

  withOwnerOptions(storeCommand(key, "create", "make a key, and print its secret once"))
    .option("--name <name>", "what the key is for")
    .option("--no-signing", "do not require signed requests")
    .option("--read-only", "refuse every write")
    .addOption(listOption("--allow-from <cidr>", "an address range that may use the key"))
    .addOption(signsAsOption())
    .action(create);

  storeCommand(key, "edit", 'change whose signature a key may print; "" for nobody\'s')
    .argument("<id>", "the key's id", id)
    .addOption(signsAsOption().makeOptionMandatory())
    .action(edit);

  storeCommand(key, "revoke", "revoke a key permanently").argument("<id>", "the key's id", id).action(revoke);
}

/** Repeatable, and not split at commas, which names have. */
function signsAsOption(): Option {
  return new Option(
    "--signs-as <name>",
    "a signatory whose stored signature its results may print",
  ).argParser((name: string, earlier?: string) => (earlier ? `${earlier}\n${name}` : name));
}

async function create(options: CreateOptions): Promise<void> {
  const { createKey, keySettingsSchema } = await import("../lab/accounts/keys.ts");
  const { name, signing, readOnly: read_only, allowFrom: allow_from, signsAs: signs_as } = options;
  const settings = readOptions(keySettingsSchema, { name, signing, read_only, allow_from, signs_as });

  const { row, api_key, api_secret } = await usingStore(options, async ({ database, vault, writer }) => {
    const { labId, clientId } = await ownerOf(database.read, options);
    return writer.write(operatorOf(labId), (change) => createKey(change, vault, clientId, settings));
  });
  print(options.json, { id: row.id, api_key, api_secret }, [
    `Created key ${row.id}. Keep these now; they are not shown again.`,
    `ASSAY_API_KEY=${api_key}`,
    `ASSAY_API_SECRET=${api_secret}`,
  ]);
}

async function edit(keyId: number, options: EditOptions): Promise<void> {
  const { editKey, keySettingsSchema } = await import("../lab/accounts/keys.ts");
  const settings = readOptions(keySettingsSchema, { signs_as: options.signsAs });
  const { signs_as } = await changeKey(keyId, options, (change) => editKey(change, keyId, settings));
  print(options.json, { id: keyId, signs_as }, [
    `Key ${keyId} signs as ${signs_as?.replaceAll("\n", " and ") ?? "nobody"}.`,
  ]);
}

async function revoke(keyId: number, options: Options): Promise<void> {
  const { revokeKey } = await import("../lab/accounts/keys.ts");
  await changeKey(keyId, options, (change) => revokeKey(change, keyId));
  print(options.json, { id: keyId, revoked: true }, [`Key ${keyId} is revoked.`]);
}

async function changeKey<T>(keyId: number, options: Options, work: Work<T>): Promise<T> {
  return usingStore(options, async ({ database, writer }) => {
    const key = await acrossLabs(database.read)
      .selectFrom("api_keys")
      .select("lab_id")
      .where("id", "=", keyId)
      .executeTakeFirst();
    if (!key) throw new Error(`There is no key ${keyId}. Check the id.`);
    return writer.write(operatorOf(key.lab_id), work);
  });
}
