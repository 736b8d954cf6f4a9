import { Command, type Option } from "commander";

const OFF = /^(0|false|no|off)$/i;

/** A command whose every option is an environment variable too: `--database-url` is `ASSAY_DATABASE_URL`. */
export class AssayCommand extends Command {
  override createCommand(name?: string): Command {
    return new AssayCommand(name);
  }

  override addOption(option: Option): this {
    const name = option.envVar ?? `ASSAY_${option.name().replaceAll("-", "_").toUpperCase()}`;
    const value = process.env[name];
    // Commander takes any value as "on", so that ASSAY_DEMO=false would start the demo.
    const unset = value === "" || (!option.required && OFF.test(value ?? ""));
    option.envVar = unset ? undefined : name;
    return super.addOption(option);
  }
}
