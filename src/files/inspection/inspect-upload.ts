import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { FORMATS, type Format, formatOf, titlesOf } from "./formats.ts";
import type { Finding, Inspection } from "./inspector.ts";

export type Verdict = { ok: true; format: Format } | { ok: false; reason: string };

const LIMITS = { maxMemoryBytes: 768 * 1024 * 1024, maxMs: 30_000 };
const MAX_AT_ONCE = 2;

const ENDING = extname(import.meta.filename);
const INSPECTOR = new URL(`./inspector${ENDING}`, import.meta.url);

/** Judges a file by its content. Parsing happens in a process of its own, which a bad file may kill. */
export async function inspectUpload(
  path: string,
  accepted: readonly Format[],
  limits = LIMITS,
): Promise<Verdict> {
  const found = await formatOf(path);
  if (found === "empty") return { ok: false, reason: "The file is empty." };
  const format = accepted.find((candidate) => candidate === found);
  if (!format) {
    const actual =
      found === "png" || found === "jpeg" || found === "pdf" ? `is a ${FORMATS[found].title}` : "is not";
    return {
      ok: false,
      reason: `Upload a ${titlesOf(accepted)} file. Judged by its content, this one ${actual}.`,
    };
  }
  if (format === "text") return { ok: true, format };
  const { refusal } = await inTurn(() => runInspector({ path, format, ...limits }));
  return refusal === null ? { ok: true, format } : { ok: false, reason: refusal };
}

async function runInspector(inspection: Inspection): Promise<Finding> {
  const child = fork(INSPECTOR, [JSON.stringify(inspection)], {
    execArgv: ENDING === ".ts" ? ["--import", sourceLoader()] : [],
    // It reads what strangers send, so it is not handed the server's secrets.
    env: { SystemRoot: process.env.SystemRoot, TMPDIR: process.env.TMPDIR },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let finding: Finding | undefined;
  child.on("message", (message: Finding) => {
    finding = message;
  });
  const [exitCode, signal] = await once(child, "close");
  if (finding) return finding;
  if (signal === "SIGKILL" || signal === "SIGABRT" || signal === "SIGSEGV") {
    return { refusal: "The file takes too much time or memory to open. Export a smaller or simpler copy." };
  }
  throw new Error(`The file inspector ended without an answer (${signal ?? `exit code ${exitCode}`}).`);
}

function sourceLoader(): string {
  return pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
}

// Memory is the machine's, so the turns are counted for the whole process.
const waiting: (() => void)[] = [];
let running = 0;

async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  if (running < MAX_AT_ONCE) running += 1;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}
