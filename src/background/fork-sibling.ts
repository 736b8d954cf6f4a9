import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Runs the module `name` that lies beside `parent` (an `import.meta.url`) in a process of its own, from the
 * sources and from the build alike. It reads what strangers send, so it is not handed the server's secrets.
 */
export function forkSibling(
  parent: string,
  name: string,
  args: string[] = [],
  nodeOptions: string[] = [],
): ChildProcess {
  const ending = extname(parent);
  const loader =
    ending === ".ts" ? ["--import", pathToFileURL(createRequire(parent).resolve("tsx")).href] : [];
  return fork(new URL(`./${name}${ending}`, parent), args, {
    execArgv: [...loader, ...nodeOptions],
    env: { SystemRoot: process.env.SystemRoot, TMPDIR: process.env.TMPDIR },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
}
