import { once } from "node:events";
import type { Logger } from "pino";
import { wholeLab } from "../../platform/actor.ts";
import { ApiError, invalidRequest, notFound, unavailable } from "../../platform/api-error.ts";
import { fromJson } from "../../platform/database/json.ts";
import { sha256Of } from "../../platform/files/digest.ts";
import type { FileStore } from "../../platform/files/file-store.ts";
import { readIntact } from "../../platform/files/read-intact.ts";
import { type BackgroundJob, repeat } from "../../platform/jobs/repeat.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import type { Store } from "../../platform/store.ts";
import { departuresOf } from "../../rules/checks/checks.ts";
import { clientResults } from "../../rules/results/client-results.ts";
import type { Results, Warning } from "../../rules/results/lab-data.ts";
import { getLab } from "../accounts/labs.ts";
import { checkSample } from "../publishing/check-facts.ts";
import { draftSnapshot } from "../publishing/freeze.ts";
import { getPublication } from "../samples/publications.ts";
import { getRevision } from "../samples/revisions.ts";
import type { Snapshot } from "../samples/snapshot.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";
import type { PreparedSubmission } from "../submissions/submit.ts";
import { type Dossier, RenderFailure } from "./pdf/render-job.ts";
import { createRenderer } from "./pdf/renderer.ts";
import { createPrinter, type Printed } from "./printer.ts";
import { proofread } from "./proofread.ts";
import { claimUnrendered, type Issue, recordFailure, recordRendering } from "./records.ts";

export interface Certificates {
  /** Renders the sample's current draft. */
  draft(sample: SampleRow): Promise<Buffer>;
  /** Renders the draft to find out what problems it has. */
  draftProblems(sample: SampleRow): Promise<string[]>;
  /** Renders a certificate that belongs to no stored sample. */
  preview(labId: number, snapshot: Snapshot, results: Results): Promise<Buffer>;
  /** Renders a document that is no certificate. */
  typeset(dossier: Dossier, labId: number): Promise<Uint8Array>;
  /** Warns of characters that no font has, before the results are stored. */
  proofread(prepared: PreparedSubmission): Promise<Warning[]>;
  /**
   * The SHA-256 of a version's stored certificate, which is rendered first if necessary. Null if it has none.
   */
  published(sample: Pick<SampleRow, "lab_id" | "id">, version: number): Promise<string | null>;
  /** Restores a version's lost certificate file, provided that rendering it again gives identical bytes. */
  repair(issue: Issue): Promise<void>;
  /** Starts the background job that renders published certificates before anyone requests them. */
  start(): BackgroundJob;
  close(): Promise<void>;
}

interface CertificateNeeds extends Store {
  files: FileStore;
  outbound: Outbound;
  log: Logger;
  fontDirs: readonly string[];
}

const POLL_MS = 1000;

export function createCertificates(needs: CertificateNeeds): Certificates {
  const { database, writer, files, log } = needs;
  const db = database.read;
  const renderer = createRenderer({ fontDirs: needs.fontDirs });
  const print = createPrinter(renderer, files, needs.outbound);
  const underWay = new Map<string, Promise<string | null>>();

  async function printDraft(sample: SampleRow): Promise<Printed> {
    const { lab_id, id, draft_revision: revision } = sample;
    if (revision === null) throw invalidRequest("The sample has no draft results. Enter results first.");
    const results = clientResults(fromJson((await getRevision(db, sample, revision, ["results"])).results));
    const lab = await getLab(db, wholeLab(lab_id));
    const departures = departuresOf((await checkSample(db, lab, sample, null)).checks, results);
    return print(
      { lab_id, id, revision },
      await draftSnapshot(db, lab, sample, results, departures),
      results,
    );
  }

  async function renderAndFreeze(issue: Issue): Promise<string | null> {
    const columns = ["coa_sha256", "revision", "snapshot", "client_data"] as const;
    const { coa_sha256, revision, snapshot, client_data } = await getPublication(
      db,
      issue,
      issue.version,
      columns,
    );
    if (coa_sha256 !== null || client_data === null) return coa_sha256;
    try {
      const { pdf, problems } = await print(
        { ...issue, revision },
        readSnapshot(snapshot),
        fromJson(client_data),
      );
      return await recordRendering(writer, issue, await files.put(pdf), problems);
    } catch (error) {
      if (error instanceof RenderFailure) {
        log.error({ err: error, ...issue }, "a certificate could not be rendered");
        await recordFailure(writer, issue, problemOf(error));
      }
      throw error;
    }
  }

  async function repair(issue: Issue): Promise<void> {
    const columns = ["coa", "coa_sha256", "revision", "snapshot", "client_data"] as const;
    const { coa, coa_sha256, revision, snapshot, client_data } = await getPublication(
      db,
      issue,
      issue.version,
      columns,
    );
    if (coa === null) throw notFound("certificate");
    if (coa_sha256 === null) return void (await renderOnce(issue));
    if (typeof (await readIntact(files, coa_sha256)) !== "string") return;
    if (coa === "generated" && client_data) {
      const { pdf } = await print({ ...issue, revision }, readSnapshot(snapshot), fromJson(client_data));
      if (sha256Of(pdf) === coa_sha256) return void (await files.put(pdf));
    }
    throw new ApiError(
      409,
      "cannot_repair",
      "This certificate cannot be rendered again exactly as it was issued. Upload a copy of the PDF as a document of " +
        "its order and repair it again, or have the operator put it back from a backup.",
    );
  }

  /** Concurrent requests for one certificate share a single render. */
  function renderOnce(issue: Issue): Promise<string | null> {
    const key = `${issue.lab_id} ${issue.id} ${issue.version}`;
    const rendering = underWay.get(key) ?? renderAndFreeze(issue).finally(() => underWay.delete(key));
    underWay.set(key, rendering);
    return rendering;
  }

  async function renderNext(stopping: AbortSignal): Promise<boolean> {
    const issue = await claimUnrendered(database);
    if (issue === null || issue === "taken") return issue === "taken";
    // Shutdown does not wait for the render: `close` ends it, and its claim expires.
    const rendered = new AbortController();
    const stopped = stopping.aborted || once(stopping, "abort", { signal: rendered.signal });
    try {
      await Promise.race([renderOnce(issue), stopped]);
    } catch (error) {
      if (!(error instanceof RenderFailure)) throw error;
    } finally {
      rendered.abort();
    }
    return true;
  }

  return {
    draft: (sample) => printDraft(sample).then(({ pdf }) => pdf, refuseWith(problemOf)),
    draftProblems: (sample) =>
      printDraft(sample).then(
        ({ problems }) => problems,
        (error) => (error instanceof RenderFailure ? [problemOf(error)] : refuseWith(problemOf)(error)),
      ),
    preview: (lab_id, snapshot, results) =>
      print({ lab_id, id: snapshot.sample.id, revision: null }, snapshot, results).then(
        ({ pdf }) => pdf,
        refuseWith(problemOf),
      ),
    typeset: (dossier, labId) =>
      renderer
        .typeset(dossier, labId)
        .catch(refuseWith(({ message }) => `The PDF could not be rendered. ${message}`)),
    proofread: (prepared) => proofread(db, renderer, prepared),
    async published({ lab_id, id }, version) {
      const { coa, coa_sha256 } = await getPublication(db, { lab_id, id }, version, ["coa", "coa_sha256"]);
      if (coa !== "generated" || coa_sha256 !== null) return coa_sha256;
      // The caller may be anyone, so the cause is shown only to the lab.
      const apology = () =>
        "The certificate could not be rendered, and the lab has been told. Try again later.";
      return renderOnce({ lab_id, id, version }).catch(refuseWith(apology));
    },
    repair: (issue) => repair(issue).catch(refuseWith(problemOf)),
    start: () => repeat(log, "certificates", POLL_MS, renderNext),
    async close() {
      await renderer.close();
      await Promise.allSettled(underWay.values());
    },
  };
}

function problemOf(failure: RenderFailure): string {
  return `The certificate could not be rendered. ${failure.message}`;
}

function refuseWith(explain: (failure: RenderFailure) => string): (error: unknown) => never {
  return (error) => {
    throw error instanceof RenderFailure ? unavailable(explain(error)) : error;
  };
}
