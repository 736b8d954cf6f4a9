import type { Command } from "commander";

export function registerCompoundCommands(_program: Command): void {}
