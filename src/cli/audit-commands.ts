import { type Command, InvalidArgumentError } from "commander";
import type { LabReport } from "../lab/audit/verify.ts";
import type { KnownHead } from "../lab/audit/verify-chain.ts";
import { id, type Options, print, storeCommand, usingStore } from "./options.ts";

interface VerifyOptions extends Options {
  lab?: number;
  head?: KnownHead;
}

export function registerAuditCommands(program: Command): void {
  const audit = program.command("audit").description("check the audit trail");

  storeCommand(
    audit,
    "verify",
    "name any entry, revision or certificate that was altered or removed in the store",
  )
    .option("--lab <id>", "check this lab alone", id)
    .option(
      "--head <number:hash>",
      "the head of an earlier export, which the lab's trail must still hold",
      knownHead,
    )
    .action(verify);
}

function knownHead(text: string): KnownHead {
  const [, seq, hash] = /^(\d{1,9}):([0-9a-f]{64})$/.exec(text.trim()) ?? [];
  if (!hash) throw new InvalidArgumentError("Copy it from the head column of an export.");
  return { seq: Number(seq), hash };
}

async function verify(options: VerifyOptions): Promise<void> {
  if (options.head && !options.lab) throw new Error("Say with --lab whose head that is.");
  const { verifyTrails } = await import("../lab/audit/verify.ts");
  const { openFileStore } = await import("../platform/files/open-file-store.ts");
  const { filesLocation } = await import("../platform/store.ts");

  const labs = await usingStore(options, async (store) =>
    verifyTrails({ ...store, files: await openFileStore(filesLocation(options)) }, options),
  );
  // An empty store must not be reported as a successful verification.
  if (labs.length === 0) {
    throw new Error(
      `There is no lab ${options.lab ?? "at all"} in this store. Check --data or --database-url.`,
    );
  }
  const ok = labs.every((lab) => lab.problem_count === 0);
  print(options.json, { ok, labs }, labs.flatMap(linesOf));
  if (!ok) process.exitCode = 1;
}

function linesOf({ lab_id, code, entries, head, problems, problem_count }: LabReport): string[] {
  const lab = `Lab ${lab_id} (${code})`;
  if (problem_count === 0) return [`${lab}: intact, ${entries} entries, head ${head}`];
  const unlisted = problem_count - problems.length;
  const lines = unlisted > 0 ? [...problems, `And ${unlisted} more.`] : problems;
  return [`${lab}: NOT intact`, ...lines.map((line) => `  ${line}`)];
}
