import type { FastifyReply } from "fastify";
import { ApiError } from "../../../platform/api-error.ts";
import { messagePage, type Page } from "./pages.ts";

/** The address is the only secret, so it goes to no other site and into no search engine. */
export const UNLISTED = { "referrer-policy": "no-referrer", "x-robots-tag": "noindex, nofollow" };

export function sendPage(reply: FastifyReply, { body, contentSecurityPolicy }: Page): FastifyReply {
  reply.headers({ ...UNLISTED, "content-security-policy": contentSecurityPolicy });
  return reply.type("text/html; charset=utf-8").send(body);
}

/** The 404 of a link that people follow too: a page for a browser, and the API's error for a program. */
export function refuseLink(reply: FastifyReply, title: string, advice: string): FastifyReply {
  if (!reply.request.headers.accept?.includes("text/html")) {
    throw new ApiError(404, "not_found", `${title}. ${advice}`);
  }
  return sendPage(reply.code(404).header("cache-control", "no-store"), messagePage(title, advice));
}

export function refuseCertificate(reply: FastifyReply, fate: "withdrawn" | "suspended"): FastifyReply {
  return refuseLink(reply, `This certificate was ${fate}`, "Do not rely on any copy of it. Ask the lab.");
}
