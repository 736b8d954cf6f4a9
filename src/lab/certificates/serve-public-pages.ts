import type { FastifyInstance, FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";
import { openChecked } from "../../platform/files/open-checked.ts";
import { contentDisposition } from "../../platform/http/content-disposition.ts";
import { createRateLimit } from "../../platform/http/traffic/rate-limit.ts";
import type { Services } from "../../platform/services.ts";
import { isSuspendedForClient } from "../../rules/samples/release.ts";
import { labSettings } from "../accounts/profile.ts";
import { getPublication } from "../samples/publications.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import { tokensIssuedAs } from "./issued-as.ts";
import { openIssued } from "./issued-file.ts";
import {
  currentPage,
  type Fate,
  lostAdvice,
  messagePage,
  type Page,
  retiredPage,
} from "./public-page/pages.ts";
import { refuseCertificate, refuseLink, sendPage, UNLISTED } from "./public-page/send-page.ts";
import { issuedAnswer, NOT_ISSUED, notIssuedAnswer, VERIFY_PAGE } from "./public-page/verify-page.ts";

type Scanned = NonNullable<Awaited<ReturnType<typeof findScanned>>>;
type ByToken = { Params: { token: string } };
type ByFile = { Params: { sha256: string } };

/** For one address, unless the operator's limit for a key is lower. */
const VISITS_A_MINUTE = 600;

export async function servePublicPages(
  app: FastifyInstance,
  services: Services,
  rateLimit: number,
): Promise<void> {
  const visits = createRateLimit(Math.min(rateLimit, VISITS_A_MINUTE), "requests from one address");
  const limited = { onRequest: async ({ ip }: FastifyRequest) => void (await visits.count(ip)) };
  const db = services.database.read;
  // Only the page's HTML is cached, since it never changes. Each request checks that the version is still
  // current.
  const currentPages = new LRUCache<string, Page>({
    maxSize: 4_000_000,
    sizeCalculation: ({ body }) => body.length,
  });

  app.get<ByToken>("/c/:token", limited, async ({ params: { token } }, reply) => {
    const scanned = await findScanned(db, token);
    if (!scanned) {
      const advice = "Check the address, or ask the lab that is named on the certificate.";
      return sendPage(reply.code(404), messagePage("No certificate here", await unlessLost(db, advice)));
    }
    if (!wasReleased(scanned) && !scanned.withdrawn_at) {
      const advice = "The lab has not released it. Try again later, or ask the lab.";
      return sendPage(
        reply.code(404),
        messagePage("This certificate is not available yet", await unlessLost(db, advice)),
      );
    }
    if (!stands(scanned)) return sendPage(reply, await retired(services, scanned));
    if (scanned.restore_notice !== null) return sendPage(reply, await current(services, scanned));
    const page = currentPages.get(token) ?? (await current(services, scanned));
    if (scanned.coa === null || scanned.coa_sha256 !== null) currentPages.set(token, page);
    return sendPage(reply, page);
  });

  app.get<ByToken>("/c/:token/coa.pdf", limited, async ({ params: { token }, headers }, reply) => {
    const scanned = await findScanned(db, token);
    const version = scanned && wasReleased(scanned) && scanned.released_version;
    if (scanned && version === null)
      return refuseCertificate(reply, isSuspendedForClient(scanned) ? "suspended" : "withdrawn");
    const sha256 = scanned && version && (await services.certificates.published(scanned, version));
    if (!scanned || !version || !sha256) {
      return refuseLink(reply, "There is no current certificate at this address", "Ask the lab.");
    }
    const etag = `"${sha256}"`;
    reply.headers({ ...UNLISTED, etag, "cache-control": "private, no-cache" });
    if (headers["if-none-match"]?.includes(etag)) return reply.code(304).send();

    const { coa_filename } = await getPublication(db, scanned, version, ["coa_filename"]);
    const body = await openIssued(services, { lab_id: scanned.lab_id, id: scanned.id, version });
    reply.header("content-disposition", contentDisposition("inline", coa_filename ?? "coa.pdf"));
    return reply.type("application/pdf").send(body);
  });

  app.get<ByToken>("/c/:token/logo", limited, async ({ params: { token } }, reply) => {
    const scanned = await findScanned(db, token);
    const publication = scanned && (await getPublication(db, scanned, scanned.version, ["snapshot"]));
    const logo = publication && readSnapshot(publication.snapshot).logo;
    if (!logo) throw new ApiError(404, "not_found", "There is no logo at this address.");
    const body = await openChecked(services.files, logo.sha256);
    reply.headers({ ...UNLISTED, "cache-control": "private, max-age=3600" });
    return reply.type(logo.content_type).send(body);
  });

  app.get("/verify", limited, (_request, reply) => sendPage(reply, VERIFY_PAGE));

  app.get<ByFile>("/verify/:sha256", limited, async ({ params }, reply) => {
    const issued = await findIssued(db, params.sha256);
    if (!issued) return refuseLink(reply, NOT_ISSUED.title, await unlessLost(db, NOT_ISSUED.advice));
    return reply.headers(UNLISTED).redirect(services.links.publicPage(issued.public_token));
  });

  app.get<ByFile>("/verify/:sha256/answer", limited, async ({ params }, reply) => {
    const issued = await findIssued(db, params.sha256);
    const { markup } = issued
      ? await vouchFor(services, issued)
      : notIssuedAnswer(await unlessLost(db, NOT_ISSUED.advice));
    return sendPage(reply, { body: markup, contentSecurityPolicy: "default-src 'none'" });
  });
}

/** Of the public versions that have this file, the one that stands, or else the newest. */
async function findIssued(db: Db, sha256: string): Promise<Scanned | null> {
  let newest: Scanned | null = null;
  for (const token of await tokensIssuedAs(db, sha256)) {
    const scanned = await findScanned(db, token);
    if (!scanned || !wasReleased(scanned)) continue;
    if (stands(scanned)) return scanned;
    newest ??= scanned;
  }
  return newest;
}

async function vouchFor({ database, links }: Services, issued: Scanned) {
  const { snapshot } = await getPublication(database.read, issued, issued.version, ["snapshot"]);
  const fate = stands(issued) ? null : fateOf(issued);
  return issuedAnswer(
    links.publicPage(issued.public_token),
    readSnapshot(snapshot),
    fate,
    restoredFrom(issued),
  );
}

/** It or a later version has gone to the client. */
function wasReleased({ version, last_released }: Scanned): boolean {
  return version <= (last_released ?? 0);
}

function stands({ version, released_version }: Scanned): boolean {
  return version === released_version;
}

/** When the records date from, while the lab has not confirmed a restore. */
function restoredFrom({ restore_notice }: Pick<Scanned, "restore_notice">): string | null {
  return restore_notice === null ? null : fromJson(restore_notice).date_backed_up;
}

/** An unknown certificate does not say whose it is, so any lab's restore may have lost it. */
async function unlessLost(db: Db, advice: string): Promise<string> {
  const restored = db.selectFrom("labs").select("restore_notice").where("restore_notice", "is not", null);
  const lab = await restored.where("enabled", "=", 1).limit(1).executeTakeFirst();
  const from = lab && restoredFrom(lab);
  return from ? lostAdvice(from) : advice;
}

function fateOf(scanned: Scanned): Fate {
  if (scanned.withdrawn_at) return "withdrawn";
  return scanned.version === scanned.last_released && isSuspendedForClient(scanned)
    ? "suspended"
    : "replaced";
}

/** Null also where the lab is disabled or has switched its public pages off. */
async function findScanned(db: Db, token: string) {
  if (!/^[\w-]{1,64}$/.test(token)) return null;
  const row = await acrossLabs(db)
    .selectFrom("publications as p")
    .innerJoin("samples as s", (on) =>
      on.onRef("s.lab_id", "=", "p.lab_id").onRef("s.id", "=", "p.sample_id"),
    )
    .innerJoin("labs as l", "l.id", "p.lab_id")
    .select(["p.public_token", "p.version", "p.withdrawn_at", "p.coa", "p.coa_sha256"])
    .select([
      "s.lab_id",
      "s.id",
      "s.released_version",
      "s.last_released",
      "s.taken_back",
      "l.enabled",
      "l.settings",
      "l.restore_notice",
    ])
    .where("p.public_token", "=", token)
    .executeTakeFirst();
  return row?.enabled && labSettings(row).public_page ? row : null;
}

async function current({ database, certificates, links }: Services, scanned: Scanned): Promise<Page> {
  const { version, coa, public_token } = scanned;
  const { snapshot, client_data } = await getPublication(database.read, scanned, version, [
    "snapshot",
    "client_data",
  ]);
  // The results are shown even while their PDF cannot be rendered.
  const sha256 = await certificates.published(scanned, version).catch((error: unknown) => {
    if (error instanceof ApiError) return null;
    throw error;
  });
  const url = links.publicPage(public_token);
  const pdf = coa && { url: `${url}/coa.pdf`, sha256 };
  const frozen = readSnapshot(snapshot);
  // The page's notes say how Assay judged the results, and it judged no historic ones.
  const results = client_data && !frozen.sample.former_id ? fromJson(client_data) : null;
  return currentPage(url, frozen, results, pdf, restoredFrom(scanned));
}

async function retired({ database: { read: db }, links }: Services, scanned: Scanned): Promise<Page> {
  const { version, released_version } = scanned;
  const { snapshot } = await getPublication(db, scanned, version, ["snapshot"]);
  const standing =
    released_version && (await getPublication(db, scanned, released_version, ["public_token"]));
  return retiredPage(links.publicPage(scanned.public_token), readSnapshot(snapshot), {
    fate: fateOf(scanned),
    currentUrl: standing ? links.publicPage(standing.public_token) : null,
    sha256: scanned.coa_sha256,
    restoredFrom: restoredFrom(scanned),
  });
}
