import { addTo } from "../add-to.ts";
import { tidy } from "../files/sheet.ts";
import { quote } from "../report.ts";
import { listNames } from "../select-samples.ts";
import type { PastSample } from "./past-sample.ts";
import { problem, type Remark } from "./remarks.ts";

/** Not what macOS leaves beside a file. */
export const isCertificatePath = (path: string): boolean => /(?:^|\/)(?!\._)[^/]+\.pdf$/i.test(path);

const MAX_NAME = 255;
/** A point between digits joins them: 2503ABC0412 is no word of 2503ABC0412.0001. */
const WORD = /(?:[\p{L}\p{N}]|(?<=\d)\.(?=\d))+/gu;

const spelling = (text: string): string => tidy(text).replaceAll("\\", "/").toUpperCase();
const pathKey = (path: string): string => spelling(path).replace(/\.PDF$/, "");
const nameKey = (path: string): string => pathKey(path).replace(/^.*\//, "");

/** The path, and then without its first folder, and so on down to the name. */
function endingsOf(path: string): string[] {
  const parts = pathKey(path).split("/");
  return parts.map((_, at) => parts.slice(at).join("/"));
}

interface Matches<File> {
  /** The sample's PDF, or why it has none. */
  of(sample: PastSample): { file?: File; remarks: Remark[] };
  unused: File[];
}

/** A sample's PDF is the one that its row names, or else the one with its id as a whole word of its name. */
export function matchCertificates<File extends { path: string }>(
  samples: readonly PastSample[],
  files: readonly File[],
  ownerOf: (sample: PastSample) => unknown,
): Matches<File> {
  const byId = new Map(samples.map((sample) => [spelling(sample.id), sample]));
  const [byPath, byEnding] = [new Map<string, File[]>(), new Map<string, File[]>()];
  const candidates = new Map<PastSample, File[]>();
  for (const file of files) {
    addTo(byPath, pathKey(file.path), file);
    for (const ending of endingsOf(file.path)) addTo(byEnding, ending, file);
    for (const sample of samplesNamed(nameKey(file.path), byId)) addTo(candidates, sample, file);
  }
  /** Each client's folder may have a COA.pdf, so one in another folder than the row says needs the sample's id. */
  function filesNamed(path: string, withId: readonly File[]): File[] {
    const name = nameKey(path);
    const inFolders = endingsOf(path).slice(0, -1);
    if (inFolders.length === 0) return byEnding.get(name) ?? [];
    const fitting = inFolders.map((ending) => byPath.get(ending) ?? byEnding.get(ending));
    return fitting.find(Boolean) ?? byPath.get(name) ?? withId.filter((file) => nameKey(file.path) === name);
  }
  const claimants = new Map<File, PastSample[]>();
  for (const sample of samples) {
    if (sample.certificate)
      candidates.set(sample, filesNamed(sample.certificate, candidates.get(sample) ?? []));
    for (const file of candidates.get(sample) ?? []) addTo(claimants, file, sample);
  }
  // One report may cover a whole order, but only the table can say so, and only of one client's samples.
  const isContested = ([first, ...others]: readonly PastSample[]) =>
    first &&
    others.some((other) => !first.certificate || !other.certificate || ownerOf(other) !== ownerOf(first));
  const contested = new Map([...claimants].filter(([, claiming]) => isContested(claiming)));

  return {
    unused: files.filter((file) => !claimants.has(file)),
    of(sample) {
      const found = candidates.get(sample) ?? [];
      const [file, another] = found;
      const refuse = (cause: string) => ({ remarks: [problem(sample.place, cause)] });
      if (!file) {
        const cause = "No PDF was found, so the sample goes in without a certificate.";
        return { remarks: [{ kind: "left_out", place: sample.place, cause }] };
      }
      if (another) {
        const paths = listNames(found.map(({ path }) => path));
        return refuse(`More than one PDF fits: ${paths}. Keep one, or name it in a Certificate column.`);
      }
      if (!contested.has(file)) return { file, remarks: [] };
      return refuse(
        `${quote(file.path)} fits more than one sample. To share a PDF, samples must have one client and name it in a Certificate column.`,
      );
    },
  };
}

/** An id within a longer one that is a sample's too does not count: A-1-2.pdf is not of A-1. */
function samplesNamed(name: string, byId: ReadonlyMap<string, PastSample>): Set<PastSample> {
  const words = name.length > MAX_NAME ? [] : [...name.matchAll(WORD)];
  const starts = [0, ...words.map(({ index }) => index)];
  const ends = [...words.map((word) => word.index + word[0].length), name.length].reverse();
  const found = new Set<PastSample>();
  let covered = 0;
  for (const start of starts) {
    const end = ends.find((each) => each > covered && byId.has(name.slice(start, each)));
    const sample = end && byId.get(name.slice(start, end));
    if (!end || !sample) continue;
    found.add(sample);
    covered = end;
  }
  return found;
}
