import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { historyFromReader } from "../../lab/history/from-reader.ts";
import { importHistory } from "../../lab/history/import-history.ts";
import type { OldCertificate } from "../../lab/history/old-certificates.ts";
import type { Outcome } from "../../lab/history/outcome.ts";
import { aliasesFor } from "../../lab/imports/aliases.ts";
import { profilesFor } from "../../lab/imports/profiles.ts";
import { runReader } from "../../lab/imports/readers.ts";
import { readCatalog } from "../../lab/reference/live-catalog.ts";
import { operatorOf } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { bindFiles } from "../../platform/files/bind-files.ts";
import { openFileStore } from "../../platform/files/open-file-store.ts";
import { MAX_FILE_BYTES } from "../../platform/http/request/form-limits.ts";
import { filesLocation, type StoreOptions } from "../../platform/store.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import {
  type History,
  historyOf,
  MOST_SAMPLES,
  unreadHistory,
} from "../../rules/spreadsheets/history/history.ts";
import { isCertificatePath } from "../../rules/spreadsheets/history/match-certificates.ts";
import { createRegister } from "../../rules/spreadsheets/history/register.ts";
import { problem } from "../../rules/spreadsheets/history/remarks.ts";
import type { ReadOptions } from "../../rules/spreadsheets/options.ts";
import { quote, Unreadable } from "../../rules/spreadsheets/report.ts";
import { print, usingStore } from "../options.ts";
import { describeProblems, printOmissions } from "../results/print-report.ts";
import { loadFile, type ReadFlags, readOptionsOf } from "../results/read-flags.ts";
import { registerLongTable } from "./long-table.ts";
import { progressBar } from "./progress-bar.ts";
import { openRowSpool, type RowSpool } from "./row-spool.ts";

export interface HistoryFlags extends ReadFlags, StoreOptions {
  certificates?: string;
  lab?: number;
  profile?: string;
  dryRun?: boolean;
  json?: boolean;
}

const MAX_READING_MS = 15 * 60_000;
/** A larger text file is streamed. */
const READ_AT_ONCE_BYTES = 1024 * 1024;

export async function importFile(path: string, flags: HistoryFlags): Promise<void> {
  const certificates = flags.certificates ? await certificatesIn(flags.certificates) : [];
  const given = await readOptionsOf(flags);
  const spool = openRowSpool();
  const outcome = await usingStore(flags, async ({ database, writer }) => {
    const db = database.read;
    const caller = operatorOf(await labIdOf(db, flags.lab));
    const files = await openFileStore(filesLocation(flags));
    await bindFiles(database, files);
    const options = {
      ...given,
      aliases: await aliasesFor(db, caller, Object.fromEntries(given.aliases ?? [])),
      ...(await profilesFor(db, caller, { profile: flags.profile })),
    };
    const history = await openHistory(path, await readCatalog(db, caller.labId), options, spool);
    const onProgress = progressBar(flags.dryRun ? "Checking" : "Importing", history.samples.length);
    const move = { history, certificates, submit: !flags.dryRun, skip: flags.skip, onProgress };
    return importHistory({ db, writer, files }, caller, move);
  }).finally(spool.close);

  printOmissions(outcome);
  print(flags.json, outcome, describe(outcome));
  if (outcome.counts.problems > 0)
    throw new Error(
      `${describeProblems(outcome)}\nPut them right and run this again: it adds only what is missing.`,
    );
}

async function labIdOf(db: Db, given: number | undefined): Promise<number> {
  const labs = await db.selectFrom("labs").select("id").execute();
  const [lab, another] = labs.filter(({ id }) => id === (given ?? id));
  if (!lab || another) throw new Error("Give --lab one of the ids that `assay lab list` shows.");
  return lab.id;
}

async function openHistory(
  path: string,
  catalog: Catalog,
  options: ReadOptions,
  spool: RowSpool,
): Promise<History> {
  const size = (await stat(path).catch(() => null))?.size ?? 0;
  if (size <= READ_AT_ONCE_BYTES || !/\.(?:csv|tsv|txt)$/i.test(path)) {
    const job = {
      kind: "longHistory",
      files: [await loadFile(path)],
      options,
      addedCompounds: catalog.added,
    } as const;
    return historyFromReader(await runReader(job, undefined, Date.now() + MAX_READING_MS));
  }
  try {
    const registered = await registerLongTable(
      path,
      options.encoding,
      (sheet) => createRegister(sheet, options, MOST_SAMPLES.command, spool.keep),
      progressBar("Reading", size),
    );
    return historyOf(registered, spool.rowsOf, catalog, options);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return unreadHistory([problem({ file: basename(path) }, error.message)]);
  }
}

async function certificatesIn(folder: string): Promise<OldCertificate[]> {
  const names = await readdir(folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot read the folder ${folder} (${code}).`);
  });
  const paths = names.map((name) => name.replaceAll(sep, "/")).filter(isCertificatePath);
  if (paths.length === 0) throw new Error(`${folder} holds no PDF.`);
  return paths.sort().map((path) => ({
    path,
    read: () =>
      buffer(createReadStream(join(folder, path), { end: MAX_FILE_BYTES })).catch(
        ({ code }: NodeJS.ErrnoException) => {
          throw new Unreadable(`${quote(path)} cannot be read (${code}).`, `unreadable ${code}`);
        },
      ),
  }));
}

function describe({ submitted, clients, counts }: Outcome): string[] {
  const ofClients = clients.flatMap(({ name, license_number, is_new, named }) => {
    const client = license_number ? `${name} (${license_number})` : name;
    return [
      ...(is_new ? [`New client: ${client}`] : []),
      ...named.map((alias) => `${quote(alias)} is ${client}.`),
    ];
  });
  return [
    ...ofClients,
    `${submitted ? "Imported" : "Would import"} ${counts.imported} of ${counts.samples} samples, ${counts.certificates} with a certificate. ` +
      `Skipped: ${counts.skipped}. With a problem: ${counts.refused}.`,
  ];
}
