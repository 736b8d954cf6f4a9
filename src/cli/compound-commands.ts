import type { Command } from "commander";
import { listOption, type Options, print, storeCommand, usingStore } from "./options.ts";
import { readOptions } from "./read-options.ts";

interface AddOptions extends Options {
  name: string;
  category: string;
  displayName?: string;
  synonym: string[];
  otherCategory: string[];
  cas?: string;
  acid?: boolean;
}

export function registerCompoundCommands(program: Command): void {
  const compound = program.command("compound").description("extend the catalog of compounds");

  storeCommand(compound, "add", "list a new compound permanently, for every lab")
    .requiredOption("--name <key>", "the name to submit it by, in lower snake case")
    .requiredOption("--category <category>", "the category that it is tested under")
    .option("--display-name <name>", "what certificates print (default: made from the name)")
    .addOption(listOption("--synonym <key>", "another name to accept for it"))
    .addOption(listOption("--other-category <category>", "a further category that it is tested under"))
    .option("--cas <number>", "its CAS number, which imports then match")
    .option("--acid", "an acidic cannabinoid, which counts × 0.877 in total cannabinoids")
    .action(add);
}

async function add(options: AddOptions): Promise<void> {
  const { addCompound, newCompoundSchema } = await import("../lab/reference/add-compound.ts");
  const {
    name,
    category,
    synonym,
    cas,
    acid,
    displayName: display_name,
    otherCategory: other_category,
  } = options;
  const sent = readOptions(newCompoundSchema, {
    name,
    category,
    display_name,
    synonym,
    other_category,
    cas,
    acid,
  });

  const added = await usingStore(options, ({ database }) => addCompound(database, sent));
  const compound = {
    name,
    display_name: added.displayName,
    category,
    other_categories: added.otherCategories,
    synonyms: added.synonyms,
    cas: added.cas ?? null,
    acid: added.acid ?? false,
  };
  print(options.json, { compound }, [`Added ${added.displayName}. Submit it as ${name} under ${category}.`]);
}
