import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { zipSync } from "fflate";
import type { z } from "zod";
import {
  MAX_FILE_BYTES,
  MAX_FILES,
  MAX_UNPACKED_BYTES,
  tooLarge,
} from "../../rules/spreadsheets/files/caps.ts";
import type { InputFile } from "../../rules/spreadsheets/files/sheet.ts";
import { TABLE_FILE } from "../../rules/spreadsheets/files/sheet.ts";
import { type ReadOptions, splitWord } from "../../rules/spreadsheets/options.ts";
import { nominalDilutionSchema, wordsSchema } from "../../rules/spreadsheets/profile.ts";

export interface ReadFlags
  extends Omit<
    ReadOptions,
    "preparation" | "worksheet" | "aliases" | "words" | "profile" | "profiles" | "controls" | "knownSamples"
  > {
  preparation?: string;
  alias?: string[];
  words?: string[];
}

export async function readOptionsOf(flags: ReadFlags): Promise<ReadOptions> {
  const { category, units, sample, decimalMark, skip, finalConcentrations, preparation, alias = [] } = flags;
  return {
    category,
    units,
    sample,
    decimalMark,
    skip,
    nominalDilution: checked("--nominal-dilution", nominalDilutionSchema, flags.nominalDilution),
    dateOrder: flags.dateOrder,
    words: checked("--words", wordsSchema, flags.words && Object.fromEntries(flags.words.map(splitWord))),
    prefer: flags.prefer,
    hidden: flags.hidden,
    encoding: flags.encoding,
    finalConcentrations,
    preparation: preparation === undefined ? undefined : await loadFile(preparation),
    aliases: new Map(alias.map(splitAlias)),
  };
}

function checked<T>(flag: string, schema: z.ZodType<T>, given: unknown): T | undefined {
  const { data, error } = schema.optional().safeParse(given);
  if (error) throw new Error(`${flag}: ${error.issues[0]?.message}`);
  return data;
}

function splitAlias(alias: string): [printed: string, compound: string] {
  const at = alias.lastIndexOf("=");
  if (at > 0) return [alias.slice(0, at).trim(), alias.slice(at + 1).trim()];
  throw new Error(`Write --alias "${alias}" as NAME=COMPOUND, such as --alias "THC-A1=thca".`);
}

/** A file, or a run's folder as a zip of its tables. */
export async function loadRun(path: string): Promise<InputFile> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) return loadFile(path);
  const names = (await readdir(path, { recursive: true })).filter((name) => TABLE_FILE.test(name));
  if (names.length === 0) throw new Error(`${path} holds no CSV, text or Excel file.`);
  if (names.length > MAX_FILES) throw new Error(`${path}: ${tooLarge("files").message}`);
  const entries: Record<string, Uint8Array> = {};
  let size = 0;
  for (const name of names) {
    const { bytes } = await loadFile(join(path, name));
    size += bytes.length;
    if (size > MAX_UNPACKED_BYTES) throw new Error(`${path}: ${tooLarge("unpacked").message}`);
    entries[name] = bytes;
  }
  return { name: `${basename(resolve(path))}.zip`, bytes: zipSync(entries) };
}

/** Stops reading at the limit, so that a huge file is refused at once. */
export async function loadFile(path: string): Promise<InputFile> {
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch(
    (error: NodeJS.ErrnoException) => {
      throw new Error(
        `Cannot read ${path}: ${error.code === "ENOENT" ? "there is no such file" : error.message}.`,
      );
    },
  );
  if (bytes.length > MAX_FILE_BYTES) throw new Error(`${path}: ${tooLarge("bytes").message}`);
  return { name: basename(path), bytes };
}
