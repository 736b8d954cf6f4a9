import { type Command, InvalidArgumentError, Option } from "commander";
import { ASSAY_CATEGORIES } from "../catalog/category-names.ts";
import type { ReadFlags } from "./results/read-flags.ts";

export function registerResultsCommands(program: Command): void {
  const results = program.command("results").description("read spreadsheets and instrument exports");

  withReadOptions(results.command("convert"))
    .description("print one sample's test_results JSON; needs no server")
    .argument("<file>", "CSV, TSV or .xlsx")
    .action(async (file: string, flags: ReadFlags) => {
      const { convert } = await import("./results/convert.ts");
      await convert(file, flags);
    });
}

function withReadOptions(command: Command): Command {
  const options = [
    new Option("--category <category>", "for rows that state none")
      .choices(ASSAY_CATEGORIES)
      .argParser(category),
    new Option("--units <units>", "for figures that state none; with --preparation, those of the vial"),
    new Option("--sample <id>", "read only this sample, or name the sample of a file that names none"),
    new Option("--preparation <file>", "each sample's mass, extract volume and dilution"),
    new Option("--decimal-mark <mark>", "settles figures such as 1,234").choices(["point", "comma"]),
  ];
  for (const option of options) {
    command.addOption(option.env(`ASSAY_${option.name().toUpperCase().replaceAll("-", "_")}`));
  }
  return command
    .option("--final-concentrations", "an instrument's figures are already those of the product")
    .option("--alias <name=compound>", "what a printed name means; may be repeated", collect)
    .option("--skip <name>", "a sample, data file or analyte to leave out; may be repeated", collect);
}

function category(given: string): string {
  const name = given.trim().toLowerCase().replaceAll(" ", "_");
  if (ASSAY_CATEGORIES.some((known) => known === name)) return name;
  throw new InvalidArgumentError(`Use one of ${ASSAY_CATEGORIES.join(", ")}.`);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
