import type { Command } from "commander";
import type { HistoryFlags } from "./history/import.ts";
import { id, withStoreOptions } from "./options.ts";
import { withTableOptions } from "./results-commands.ts";

export function registerHistoryCommands(program: Command): void {
  const history = program.command("history").description("move in from a former system");

  withTableOptions(withStoreOptions(history.command("import")))
    .description("store past samples with their results and certificates, also while serving")
    .argument("<file>", "CSV or text of any size, or a workbook")
    .option("--certificates <dir>", "the folder of the old PDFs")
    .option("--lab <id>", "for this lab, where there are several", id)
    .option("--profile <name>", "a profile that the lab has saved; without it, one is found by its headings")
    .option("--dry-run", "show what would go in, and stop")
    .option("--json", "print JSON")
    .action(async (file: string, flags: HistoryFlags) => {
      const { importFile } = await import("./history/import.ts");
      await importFile(file, flags);
    });
}
