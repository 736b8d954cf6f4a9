import { type Command, InvalidArgumentError, Option } from "commander";
import { ASSAY_CATEGORIES } from "../rules/catalog/category-names.ts";
import { withConnectionOptions } from "./connection.ts";
import type { ImportFlags } from "./results/import.ts";
import type { ReadFlags } from "./results/read-flags.ts";

const FILE = "CSV, text, .xlsx or .xls, or a run's folder or zip";

export function registerResultsCommands(program: Command): void {
  const results = program.command("results").description("read spreadsheets and instrument exports");

  withReadOptions(results.command("convert"))
    .description("print one sample's test_results JSON; needs no server")
    .argument("<file>", FILE)
    .action(async (file: string, flags: ReadFlags) => {
      const { convert } = await import("./results/convert.ts");
      await convert(file, flags);
    });

  withConnectionOptions(withReadOptions(results.command("import")))
    .description("match the files' samples on a server, show what would change, and submit it as drafts")
    .argument("<file...>", FILE)
    .option("--profile <name>", "a profile that the lab has saved; without it, one is found by its headings")
    .option("--keep-withdrawn", "for a withdrawn sample, merge over the withdrawn results")
    .option("--batch <id>", "the analytical batch that the files are of; by default, their samples' latest")
    .option("--reason <text>", "why controls that the batch has already were run again")
    .option("--rerun-of <ids>", "the ids of the CCVs or other controls that were, with commas between")
    .option(
      "--keep-controls",
      "let a rerun whose own controls were left out rest on the batch's earlier ones",
    )
    .option("-y, --yes", "submit without asking")
    .option("--dry-run", "show what would be submitted, and stop")
    .option("--partial", "submit the samples that are ready although others have problems")
    .action(async (files: string[], flags: ImportFlags) => {
      const { importFiles } = await import("./results/import.ts");
      await importFiles(files, flags);
    });
}

function withReadOptions(command: Command): Command {
  return withTableOptions(command)
    .option("--category <category>", "for rows that state none, such as pesticides", category)
    .option("--sample <id>", "read only this sample, or name the sample of a file that names none")
    .option(
      "--preparation <file>",
      "each sample's mass, extract volume and dilution; --units is then the vial's",
    )
    .option("--final-concentrations", "an instrument's figures are already those of the product")
    .option("--no-final-concentrations", "they are the vial's, and need the batch's worksheet")
    .option("--nominal-dilution <fold>", "the dilution that the method's LODs allow for")
    .option(
      "--prefer <mass or mode>",
      "which to read where an element has several; may be repeated",
      collect,
    );
}

/** What can be said of any table of results, whether or not an instrument wrote it. */
export function withTableOptions(command: Command): Command {
  return command
    .option("--units <units>", "for figures that state none")
    .addOption(
      new Option("--decimal-mark <mark>", "settles figures such as 1,234").choices(["point", "comma"]),
    )
    .addOption(
      new Option("--date-order <order>", "settles dates such as 03/04/2026").choices([
        "month_first",
        "day_first",
      ]),
    )
    .option("--words <word=meaning>", "a word of the lab's own, as in NQ=<LOQ; may be repeated", collect)
    .option("--alias <name=compound>", "what a printed name means; may be repeated", collect)
    .option("--skip <name>", "a sample, file, well, analyte or column to leave out; may be repeated", collect)
    .addOption(
      new Option("--hidden <action>", "for a workbook's hidden rows and columns").choices(["read", "skip"]),
    )
    .option("--encoding <name>", "of a text file, in place of the detected one");
}

function category(given: string): string {
  const name = given.trim().toLowerCase().replaceAll(" ", "_");
  if (ASSAY_CATEGORIES.some((known) => known === name)) return name;
  throw new InvalidArgumentError(`Use one of ${ASSAY_CATEGORIES.join(", ")}.`);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
