import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** The npm scripts that run tests bring the build up to date first. Run any other way, tests use the source. */
export const IS_BUILT = ["test", "torture", "bench"].includes(process.env.npm_lifecycle_event ?? "");

/** Node's arguments for the `assay` command. */
export const ASSAY = IS_BUILT
  ? [path("../../dist/cli/main.js")]
  : ["--import", path("../../node_modules/tsx/dist/loader.mjs"), path("../../src/cli/main.ts")];

interface Launch {
  env?: Record<string, string>;
  cwd?: string;
  input?: string;
}

function launch(args: string[], { env, cwd, input }: Launch) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ASSAY_"));
  const child = spawn(process.execPath, [...ASSAY, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ASSAY_BACKUP_TO: "off", ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output.stdout += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    output.stderr += text;
  });
  child.stdin.on("error", () => {}).end(input);
  const exited = once(child, "close").then(([code]) => code as number | null);
  return { child, output, exited };
}

/** Runs a command to its end. */
export async function assay(args: string[], options: Launch = {}) {
  const { output, exited } = launch(args, options);
  return { code: await exited, ...output };
}

export interface Serving {
  url: string;
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  /** Gives the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts `assay serve` as a process, on a free port unless `args` name one. */
export async function serve(args: string[], options: Launch = {}): Promise<Serving> {
  const { child, output, exited } = launch(["serve", "--port", "0", ...args], options);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const [, address] = /listening on (\S+)\n/.exec(output.stdout) ?? [];
      if (address) resolve(address);
    });
    void exited.then((code) => reject(new Error(`assay serve ended with ${code}: ${output.stderr}`)));
  });
  return {
    url,
    child,
    output,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}
