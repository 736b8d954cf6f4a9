// Installs and builds whatever is missing or out of date. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCES = ["src", "console", "scripts", "tsconfig.json", "package-lock.json"];
const INSTALLED = "node_modules/.package-lock.json";
/** The build's last product. */
const BUILT = "dist/console/index.html";

/**
 * When a file, or the newest file in a folder, was changed; 0 if there is none.
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(0, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}

/** @param {string} command */
function run(command) {
  console.error(`> ${command}`);
  // Output goes to standard error, since `npm pack` prints its result on the other.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const canBuild = () => existsSync("node_modules/typescript");
const duringInstall = process.argv.includes("--build-only");

if (!duringInstall && (!canBuild() || changedAt("package-lock.json") > changedAt(INSTALLED) + 1000)) {
  run("npm ci --include=dev");
}
if (canBuild() && Math.max(...SOURCES.map(changedAt)) > changedAt(BUILT)) run("npm run build");
