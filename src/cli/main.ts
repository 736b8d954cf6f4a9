#!/usr/bin/env node
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { explain } from "../platform/explain.ts";
import { registerApiCommand } from "./api-command.ts";
import { AssayCommand } from "./assay-command.ts";
import { registerAuditCommands } from "./audit-commands.ts";
import { registerBackupCommands } from "./backup-commands.ts";
import { registerCompoundCommands } from "./compound-commands.ts";
import { registerFileCommands } from "./file-commands.ts";
import { registerHistoryCommands } from "./history-commands.ts";
import { registerKeyCommands } from "./key-commands.ts";
import { registerLabCommands } from "./lab-commands.ts";
import { registerResultsCommands } from "./results-commands.ts";
import { registerServeCommand } from "./serve-command.ts";
import { registerUserCommands } from "./user-commands.ts";

// On a machine with memory to spare, V8 would let garbage pile up to four times the live heap.
setFlagsFromString("--heap-growing-percent=15");

const { version, description } = createRequire(import.meta.url)("../../package.json");

const program = new AssayCommand("assay")
  .description(description)
  .version(version)
  .configureOutput({ outputError: (text, write) => write(`${text.trim().replaceAll("\n", " ")}\n`) });

registerServeCommand(program);
registerLabCommands(program);
registerKeyCommands(program);
registerUserCommands(program);
registerCompoundCommands(program);
registerResultsCommands(program);
registerHistoryCommands(program);
registerApiCommand(program);
registerAuditCommands(program);
registerBackupCommands(program);
registerFileCommands(program);

let running = program;
program.hook("preAction", (_program, command) => {
  running = command;
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${explain(error, running.opts())}`);
  process.exitCode = 1;
}
