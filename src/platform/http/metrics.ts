import { createServer, type Server } from "node:http";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { type BackupState, backupState } from "../backup/place.ts";
import type { Db } from "../database/database.ts";

export interface Metrics {
  observe(method: string, route: string, status: number, seconds: number): void;
  /** Listens apart from the API, so that a reverse proxy cannot make it public by accident. */
  server: Server;
}

export function createMetrics(backlogs: Record<string, (db: Db) => Promise<number>>, db: Db): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  const duration = new Histogram({
    name: "assay_http_request_duration_seconds",
    help: "Time taken to answer requests",
    labelNames: ["method", "route", "status"],
    buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers: [registry],
  });
  new Gauge({
    name: "assay_backlog",
    help: "Background work that is waiting; NaN while the database cannot be reached",
    labelNames: ["kind"],
    registers: [registry],
    async collect() {
      for (const [kind, count] of Object.entries(backlogs))
        this.set({ kind }, await count(db).catch(() => Number.NaN));
    },
  });
  new Gauge({
    name: "assay_backup_age_seconds",
    help: "Time since the last good backup; +Inf without one",
    registers: [registry],
    async collect() {
      const ageOf = ({ last_good }: BackupState) =>
        last_good ? (Date.now() - Date.parse(last_good.at)) / 1000 : Number.POSITIVE_INFINITY;
      this.set(await backupState(db).then(ageOf, () => Number.NaN));
    },
  });

  return {
    observe: (method, route, status, seconds) => duration.observe({ method, route, status }, seconds),
    server: createServer(async (request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") return void response.writeHead(404).end();
      response.writeHead(200, { "content-type": registry.contentType }).end(await registry.metrics());
    }),
  };
}
