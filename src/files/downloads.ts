import type { FastifyInstance } from "fastify";
import type { Services } from "../services.ts";

export async function serveDownloads(_app: FastifyInstance, _services: Services): Promise<void> {}
