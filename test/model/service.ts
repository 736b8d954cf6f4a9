// The real service in this process, with no socket and no background jobs, and its two slowest parts made quick.

import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { InjectOptions } from "fastify";
import { createGuard } from "../../src/lab/accounts/guard.ts";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { recordRendering } from "../../src/lab/certificates/records.ts";
import { servePublicPages } from "../../src/lab/certificates/serve-public-pages.ts";
import { serveDownloads } from "../../src/lab/downloads/serve-downloads.ts";
import { filingChannel } from "../../src/lab/filing/metrc/sending/channel.ts";
import { claimNext, destinationsWithWork, settleClaim } from "../../src/lab/outbox/queue/claims.ts";
import { getPublication } from "../../src/lab/samples/publications.ts";
import { fromJson } from "../../src/platform/database/json.ts";
import { prepared } from "../../src/platform/database/prepared.ts";
import { acrossLabs } from "../../src/platform/database/scoped.ts";
import { createApp } from "../../src/platform/http/app.ts";
import { bindRoutes } from "../../src/platform/http/bind-routes.ts";
import { createLog } from "../../src/platform/http/logging.ts";
import type { Services } from "../../src/platform/services.ts";
import { ROUTES } from "../../src/routes.ts";
import { openServices } from "../../src/services.ts";

/** Starts a file that holds a certificate's document as JSON, in place of its pages. */
export const UNRENDERED = "%PDF-unrendered ";

const OPTIONS = {
  rateLimit: 0,
  stallSeconds: 20,
  trustProxy: [],
  fontDir: [],
  outboundAllow: ["127.0.0.1/32"],
};

const selectMessages = prepared((db, { after }: { after: number }) =>
  acrossLabs(db)
    .selectFrom("deliveries")
    .select(["id", "client_id", "state", "body"])
    .where("channel", "=", "webhook")
    .where("id", ">", after)
    .orderBy("id"),
);

export async function startService(databaseUrl?: string) {
  const data = await mkdtemp(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "assay-model-"));
  const real = await openServices({ ...OPTIONS, data, databaseUrl }, createLog("error"), () => "");
  const printing = { withTypst: false };
  const services: Services = {
    ...real,
    inspectUpload: inspectingOnce(real),
    certificates: {
      ...real.certificates,
      published: (sample, version) =>
        printing.withTypst
          ? real.certificates.published(sample, version)
          : storeDocument(real, sample, version),
    },
  };
  const app = createApp(services, OPTIONS, null);
  bindRoutes(app, services, ROUTES, createGuard(services, 0), OPTIONS);
  await serveDownloads(app, services);
  await servePublicPages(app, services, 0);

  return {
    services,
    printing,
    request: (options: InjectOptions) => app.inject(options),
    /** The webhook messages that were queued after this one. Nothing sends them. */
    async messagesAfter(after: number) {
      const rows = await selectMessages(real.database.read, { after });
      return rows.map(({ body, ...row }) => ({ ...row, ...JSON.parse(body) }));
    },
    sendFilings: () => sendFilings(services),
    async close() {
      await app.close();
      await real.close();
      await rm(data, { recursive: true, force: true });
    },
  };
}

/** Inspecting starts a process, and the operations upload the same few files again and again. */
function inspectingOnce({ inspectUpload }: Services): Services["inspectUpload"] {
  const verdicts = new Map();
  return async (path, formats, options) => {
    const key = `${formats} ${await readFile(path, "base64")}`;
    if (!verdicts.has(key)) verdicts.set(key, await inspectUpload(path, formats, options));
    return verdicts.get(key);
  };
}

async function storeDocument(
  services: Services,
  { lab_id, id }: { lab_id: number; id: string },
  version: number,
) {
  const issue = { lab_id, id, version };
  const columns = ["coa", "coa_sha256", "snapshot", "client_data"] as const;
  const { coa, coa_sha256, snapshot, client_data } = await getPublication(
    services.database.read,
    issue,
    version,
    columns,
  );
  if (coa !== "generated" || coa_sha256 || !client_data) return coa_sha256;
  const document = composeCertificate(fromJson(snapshot), fromJson(client_data));
  const sha256 = await services.files.put(Buffer.from(UNRENDERED + JSON.stringify(document)));
  return recordRendering(services.writer, issue, sha256, []);
}

/** Gives each queued filing one attempt. */
async function sendFilings(services: Services): Promise<void> {
  const { database } = services;
  const queue = (await destinationsWithWork(database.read)).find(({ channel }) => channel === "filing");
  while (queue) {
    const delivery = await claimNext(database, queue.destination);
    if (!delivery) return;
    const attempt = {
      delivery,
      earlier: [],
      signal: new AbortController().signal,
    };
    const { outcome } = await filingChannel(services).send(attempt);
    const result = { outcome, error: null, http_status: null, response: null, duration_ms: 0 };
    await settleClaim(database, delivery, result, "failed");
  }
}
