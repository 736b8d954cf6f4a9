import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createGuard } from "./lab/accounts/guard.ts";
import { servePublicPages } from "./lab/certificates/serve-public-pages.ts";
import { serveDownloads } from "./lab/downloads/serve-downloads.ts";
import { startPolling } from "./lab/filing/metrc/manifests/poll.ts";
import { filingChannel } from "./lab/filing/metrc/sending/channel.ts";
import { emailChannel } from "./lab/mail/channel.ts";
import { webhookChannel } from "./lab/outbox/webhooks/channel.ts";
import { countPendingDeliveries, startDeliveries } from "./lab/outbox/worker.ts";
import { settleUpgraded } from "./lab/publishing/upgrade.ts";
import { mendFutureTimes } from "./lab/recovery/future-times.ts";
import { startBackups } from "./lab/recovery/nightly-backups.ts";
import { countUnrenderedCertificates } from "./lab/samples/publications.ts";
import { type AppOptions, createApp } from "./platform/http/app.ts";
import { bindRoutes } from "./platform/http/bind-routes.ts";
import { serveConsole } from "./platform/http/console.ts";
import { serveHealth } from "./platform/http/health.ts";
import { createLog, type LogLevel } from "./platform/http/logging.ts";
import type { Metrics } from "./platform/http/metrics.ts";
import { serveApiDocs } from "./platform/http/openapi/api-docs.ts";
import { prepareToDrain } from "./platform/http/traffic/drain.ts";
import { type BackgroundJob, repeat } from "./platform/jobs/repeat.ts";
import type { Services } from "./platform/services.ts";
import { forgetOldAnswers } from "./platform/writer/idempotency.ts";
import { ROUTES } from "./routes.ts";
import { openServices, type ServiceOptions } from "./services.ts";

export interface ServerOptions extends ServiceOptions, AppOptions {
  host: string;
  port: number;
  metricsHost: string;
  metricsPort?: number | undefined;
  logLevel: LogLevel;
}

export interface Server {
  /** Where it listens, which behind a proxy is not its public URL. */
  readonly url: string;
  readonly services: Services;
  /** Finishes in-flight requests and jobs first. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  let url = "";
  const services = await openServices(options, createLog(options.logLevel), () => options.publicUrl ?? url);
  const metrics = options.metricsPort === undefined ? null : await loadMetrics(services);
  const app = createApp(services, options, metrics);
  const drain = prepareToDrain(app);
  let jobs: BackgroundJob[] = [];
  let schemaWatch: BackgroundJob | undefined;
  const stopJobs = () => Promise.all(jobs.map((job) => job.stop()));

  async function close(): Promise<void> {
    metrics?.server.close().closeAllConnections();
    await Promise.all([drain(), stopJobs(), schemaWatch?.stop()]);
    await services.close();
  }

  const checkSchema = serveHealth(app, services.database.read);
  try {
    bindRoutes(app, services, ROUTES, createGuard(services, options.rateLimit), options);
    serveApiDocs(app, ROUTES, services.links.origin);
    await serveDownloads(app, services);
    await servePublicPages(app, services, options.rateLimit);
    await serveConsole(app);

    if (metrics) await once(metrics.server.listen(options.metricsPort, options.metricsHost), "listening");
    await settleFirst(services);
    await app.listen({ host: options.host, port: options.port });
    url = urlOf(app.server.address() as AddressInfo);
  } catch (error) {
    await close();
    throw explained(error);
  }
  jobs = startJobs(services, options);
  schemaWatch = repeat(
    services.log,
    "schema",
    1000,
    async () => void ((await checkSchema()) || (await stopJobs())),
  );
  return { url, services, close };
}

/** After an upgrade a small lab is settled before anyone looks. A large one goes on in the background. */
async function settleFirst(services: Services): Promise<void> {
  const until = Date.now() + 10_000;
  while (Date.now() < until && (await settleUpgraded(services)));
}

function startJobs(services: Services, options: ServerOptions): BackgroundJob[] {
  return [
    services.certificates.start(),
    startDeliveries(services, {
      webhook: webhookChannel(services),
      filing: filingChannel(services),
      email: emailChannel(services),
    }),
    startPolling(services),
    startBackups(services, options),
    repeat(services.log, "future times", 10_000, () => mendFutureTimes(services.database)),
    repeat(services.log, "upgrade", 3_600_000, () => settleUpgraded(services)),
    repeat(services.log, "key use", 1000, () => services.keys.saveUses()),
    repeat(services.log, "idempotency records", 10 * 60_000, () => forgetOldAnswers(services.database)),
  ];
}

async function loadMetrics({ database }: Services): Promise<Metrics> {
  const { createMetrics } = await import("./platform/http/metrics.ts");
  return createMetrics(
    { deliveries: countPendingDeliveries, certificates: countUnrenderedCertificates },
    database.read,
  );
}

function urlOf({ address, family, port }: AddressInfo): string {
  if (address === "0.0.0.0" || address === "::") return `http://127.0.0.1:${port}`;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

function explained(error: unknown): unknown {
  const { code, port } = error as { code?: string; port?: number };
  return code === "EADDRINUSE"
    ? new Error(`Port ${port} is in use. Stop what is using it, or choose another port.`)
    : error;
}
