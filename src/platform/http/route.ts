import type { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Audience, Permission } from "../../rules/access/permissions.ts";
import type { Caller } from "../actor.ts";
import type { ApiError } from "../api-error.ts";
import type { Db } from "../database/database.ts";
import type { ParsedFields } from "../forms/read-fields.ts";
import type { Services } from "../services.ts";
import type { Work } from "../writer/change.ts";
import type { ETAG, ReadyAnswer } from "./envelope.ts";
import type { WithRaw } from "./raw-json.ts";
import type { Upload } from "./request/multipart.ts";

type Shape = Record<string, z.ZodType>;
type Empty = Record<never, never>;
type Values<S extends Shape> = z.output<z.ZodObject<S>>;

export type Answer<A extends Shape> = WithRaw<Values<A>> & { [ETAG]?: string };

export interface Download {
  filename: string;
  body: string | Buffer | Readable;
}

/** What a route's handler is handed, all of it checked. */
export interface Call<Params, Query, Form, Result> {
  readonly services: Services;
  /** For reading. */
  readonly db: Db;
  readonly caller: Caller;
  readonly params: Params;
  readonly query: Query;
  readonly form: Form;
  /** In place of `form` where the route `checksOwnForm`. */
  readonly reading: ParsedFields<Form>;
  readonly file: Upload;
  /** In place of `file` where the route takes `several`. */
  readonly files: readonly Upload[];
  readonly otherFiles: ReadonlyMap<string, Upload>;
  readonly ifMatch: string | undefined;
  /**
   * `work` returns the route's whole response, which is replayed for a retry with the same `Idempotency-Key`.
   */
  write(work: Work<Result | ApiError>): Promise<Result>;
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
}

interface Description<P extends Shape, Q extends Shape, F extends Shape> {
  /** The OpenAPI operation id, and the typed client's method. */
  name: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Under /v0/labs only a lab may call, under /v0/clients only a client. */
  path: string;
  tag: string;
  summary: string;
  description?: string | undefined;
  /** With "none" nobody is authenticated, and there is no `caller` and no `write`. */
  permission: Permission | "none";
  params?: P;
  query?: Q;
  form?: F;
  /** Takes one file or `several`, and optionally further files in the fields named by `others`. */
  file?: { description: string; several?: boolean; others?: readonly string[] };
  /** Honors `If-Match`. */
  conditional?: boolean;
  ignoresUnknownFields?: boolean;
  /** The handler adds its own findings to `reading.errors` and refuses them together. */
  checksOwnForm?: boolean;
  /** Says what was signed when a signature does not match. */
  explainsSignature?: boolean;
}

type Handler<P extends Shape, Q extends Shape, F extends Shape, Result extends object> = (
  call: Call<Values<P>, Values<Q>, Values<F>, Result>,
) => Promise<Result | ReadyAnswer<Result>> | Result | ReadyAnswer<Result>;

export interface Route extends Description<Shape, Shape, Shape> {
  answer?: Shape;
  /** The media type of a route that answers with a file. */
  download?: string;
  handle(call: Call<never, never, never, object>): Promise<object> | object;
}

export function route<
  A extends Shape,
  P extends Shape = Empty,
  Q extends Shape = Empty,
  F extends Shape = Empty,
>(definition: Description<P, Q, F> & { answer: A; handle: Handler<P, Q, F, NoInfer<Answer<A>>> }): Route {
  return definition as Route;
}

export function downloadRoute<P extends Shape = Empty, Q extends Shape = Empty>(
  definition: Description<P, Q, Empty> & { download: string; handle: Handler<P, Q, Empty, Download> },
): Route {
  return definition as Route;
}

export function routeAudience({ path }: Pick<Route, "path">): Audience | null {
  if (path.startsWith("/v0/labs/")) return "lab";
  return path.startsWith("/v0/clients/") ? "client" : null;
}
