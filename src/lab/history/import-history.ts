import { setImmediate as nextTurn } from "node:timers/promises";
import type { Caller } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import type { FileStore } from "../../platform/files/file-store.ts";
import type { Writer } from "../../platform/writer/writer.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { comparable } from "../../rules/samples/entry-warnings.ts";
import type { History } from "../../rules/spreadsheets/history/history.ts";
import { inParts } from "../../rules/spreadsheets/history/in-parts.ts";
import { matchCertificates } from "../../rules/spreadsheets/history/match-certificates.ts";
import { clientMatcher, type Owner } from "../../rules/spreadsheets/history/match-clients.ts";
import type { PastSample } from "../../rules/spreadsheets/history/past-sample.ts";
import type { Issued } from "../../rules/spreadsheets/history/read-issued.ts";
import { createTally, hasProblem, problem } from "../../rules/spreadsheets/history/remarks.ts";
import { isSkipped } from "../../rules/spreadsheets/options.ts";
import { describePlace, Unreadable } from "../../rules/spreadsheets/report.ts";
import { listNames } from "../../rules/spreadsheets/select-samples.ts";
import { getLab } from "../accounts/labs.ts";
import { heldLicenses } from "../accounts/licenses.ts";
import { labProfile } from "../accounts/profile.ts";
import { sampleChecker } from "./check-sample.ts";
import { knownIds } from "./known-ids.ts";
import { keepCertificate, type OldCertificate } from "./old-certificates.ts";
import type { Outcome } from "./outcome.ts";
import { type ReadySample, storeSamples } from "./store-samples.ts";

/** Their flushes to disk overlap, and the largest still fit in memory together. */
const PDFS_AT_A_TIME = 5;

interface Move {
  history: History;
  certificates: readonly OldCertificate[];
  submit: boolean;
  skip?: readonly string[] | undefined;
  /** Told how many of the samples have been dealt with. */
  onProgress?(done: number): void;
}

/**
 * Moves in every sample that has no problem. A few go into each transaction, so the lab is never locked for long,
 * and a run that is stopped has stored whole samples, which the next one skips.
 */
export async function importHistory(
  { db, writer, files }: { db: Db; writer: Writer; files: FileStore },
  caller: Caller,
  { history, certificates, submit, skip, onProgress }: Move,
): Promise<Outcome> {
  const check = sampleChecker(labProfile(await getLab(db, caller)).time_zone);
  const matchClient = clientMatcher(
    await heldLicenses(db, caller.labId),
    history.samples.map(({ client }) => client),
  );
  const pdfs = matchCertificates(history.samples, certificates, ({ client }) => matchClient(client));
  const tally = createTally();
  const listing = createListing();
  let [done, refused] = [0, 0];

  async function prepare(past: PastSample, issued: Issued | undefined): Promise<ReadySample | undefined> {
    const [{ sample, remarks: ofDetails }, owner, pdf] = [
      check(past),
      matchClient(past.client),
      pdfs.of(past),
    ];
    const remarks = [...ofDetails, ...(issued?.remarks ?? []), ...pdf.remarks];
    if ("doubt" in owner) remarks.push(problem(past.place, owner.doubt));
    if (sample && issued && !("doubt" in owner) && !hasProblem(remarks)) {
      try {
        const certificate = pdf.file && (await keepCertificate(pdf.file, submit ? files : undefined));
        tally.add(remarks, past.id);
        return { ...sample, owner, results: issued.results, certificate, source: describePlace(past.place) };
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        remarks.push({ ...problem(past.place, error.message), group: error.group });
      }
    }
    tally.add(
      remarks.filter(({ kind }) => kind === "problems"),
      past.id,
    );
    refused++;
    return undefined;
  }

  async function withoutSkipped(samples: readonly PastSample[]): Promise<PastSample[]> {
    const isKnown = await knownIds(
      db,
      caller.labId,
      samples.map(({ id }) => id),
    );
    return samples.filter(({ id, place }) => {
      const cause = isKnown(id)
        ? "The lab has this id already."
        : isSkipped({ skip }, id) && "Skipped, as asked.";
      if (cause) tally.add([{ kind: "set_aside", place, cause }], id);
      return !cause;
    });
  }

  tally.add(history.remarks);
  for (const part of inParts(history.samples)) {
    const fresh = await withoutSkipped(part);
    const issued = fresh.length > 0 ? history.issued(fresh) : [];
    const ready = new Map<ReadySample, PastSample>();
    for (const few of inParts([...fresh.entries()], PDFS_AT_A_TIME)) {
      const prepared = await Promise.all(
        few.map(async ([at, past]) => [await prepare(past, issued[at]), past] as const),
      );
      for (const [sample, past] of prepared) if (sample) ready.set(sample, past);
    }
    const ids =
      submit && ready.size > 0
        ? await writer.write(caller, (change) => storeSamples(change, [...ready.keys()]))
        : null;
    for (const [sample, past] of ready)
      if (!ids || ids.has(sample)) listing.add(sample, past, ids?.get(sample));
    done += part.length;
    onProgress?.(done);
    await nextTurn();
  }
  if (pdfs.unused.length > 0 && done > 0) {
    const cause = `No sample has ${listNames(pdfs.unused.map(({ path }) => path))}.`;
    tally.add([{ kind: "set_aside", place: { file: "Certificates" }, cause }]);
  }

  const { counts, ...notes } = tally.report();
  const [samples, owners] = [listing.samples, [...listing.owners.values()]];
  return {
    submitted: submit,
    samples,
    clients: owners,
    ...notes,
    unknown_names: history.unknownNames,
    counts: {
      ...counts,
      samples: done,
      imported: samples.length,
      skipped: done - samples.length - refused,
      refused,
      certificates: samples.filter(({ certificate }) => certificate).length,
      new_clients: owners.filter(({ is_new }) => is_new).length,
    },
  };
}

/** What went in, and to whom. */
function createListing() {
  const samples: Outcome["samples"] = [];
  const owners = new Map<Owner, Outcome["clients"][number]>();
  function add(
    { owner, results, ...ready }: ReadySample,
    { client }: PastSample,
    id: string | undefined,
  ): void {
    const { name, license_number } = owner;
    samples.push({
      id: id ?? null,
      former_id: ready.formerId,
      name: ready.fields.name,
      client: name,
      date_published: ready.publishedAt,
      status: results.status,
      results: assaysIn(results).reduce((count, [, { compounds }]) => count + compounds.length, 0),
      certificate: ready.certificate?.filename ?? null,
    });
    const listed = owners.get(owner) ?? { name, license_number, is_new: !owner.id, named: [], samples: 0 };
    owners.set(owner, listed);
    listed.samples++;
    const isAlias = client.name && comparable(client.name) !== comparable(name);
    if (isAlias && !listed.named.includes(client.name)) listed.named.push(client.name);
  }
  return { samples, owners, add };
}
