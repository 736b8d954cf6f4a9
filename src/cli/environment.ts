import type { Command } from "commander";

const OFF = /^(0|false|no|off)?$/i;

/** Makes every option of every command an environment variable too: `--database-url` is `ASSAY_DATABASE_URL`. */
export function readOptionsFromEnvironment(command: Command): void {
  for (const option of command.options) {
    if (option.long === "--version") continue;
    const name = option.envVar ?? `ASSAY_${option.name().replaceAll("-", "_").toUpperCase()}`;
    const value = process.env[name];
    // Commander takes any value as "on", so that ASSAY_DEMO=false would start the demo.
    const takesNoValue = !option.required;
    const unset = value === "" || (value !== undefined && takesNoValue && OFF.test(value));
    option.envVar = unset ? undefined : name;
  }
  command.commands.forEach(readOptionsFromEnvironment);
}
