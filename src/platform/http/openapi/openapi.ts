import { z } from "zod";
import { KEY_PERMISSIONS } from "../../../rules/access/permissions.ts";
import { checkSchema, metrcBlockerSchema } from "../../../rules/checks/checks.ts";
import type { Route } from "../route.ts";
import { routeAudience } from "../route.ts";
import { formShape } from "../route-input.ts";
import { createSchemaWriter, type JsonSchema, type SchemaWriter } from "./openapi-schemas.ts";

/** The version of the API that Assay implements, which does not follow its own. */
const API_VERSION = "0.16.0";

const DESCRIPTION = `Orders, samples, test results and certificates of analysis, for labs and their clients.

Writes take forms, not JSON bodies. An empty value clears a field, and a list is its items with commas between them, or one field for each. Every success is HTTP 200 with \`success: true\`; every failure has an \`error_code\` and an \`error_message\` that says how to put it right. To try a route from this page, authorize with a key that has signing off.`;

const faultShape = {
  error_code: z.string(),
  error_message: z.string(),
  error_field: z.string().nullish(),
  error_category: z.string().nullish(),
  error_compound: z.string().nullish(),
};

const errorSchema = z
  .object({
    success: z.literal(false),
    ...faultShape,
    error_details: z.record(z.string(), z.array(z.string())).optional().describe("Messages by field"),
    errors: z.array(z.object(faultShape)).optional().describe("Every fault in a submission, up to 100"),
    checks: z
      .array(checkSchema.extend({ sample_id: z.string().optional() }))
      .optional()
      .describe("With `publication_held`: the open checks"),
    draft_kept: z
      .boolean()
      .optional()
      .describe("With `publication_held`: the results that came with it are the draft"),
    revision: z.int().optional().describe("With `draft_kept`: that draft's"),
    published: z.literal(false).optional(),
    events: z
      .array(z.object({ type: z.string(), data: z.record(z.string(), z.unknown()).nullable() }))
      .optional()
      .describe("With `event_refused`: what the change would set off"),
    blockers: z.array(metrcBlockerSchema).optional().describe("With `filing_blocked`: what stops the filing"),
    string_to_sign: z.string().optional().describe("On the signing test: what the server signed"),
  })
  .meta({ id: "Error" });

const HEADERS = {
  Timestamp: header("X-Service-Timestamp", "Unix seconds. Required for a key with signing on"),
  Signature: header(
    "X-Service-Signature",
    "`SVC0-HMAC-SHA256:<signed headers>:<digest>`. Required with signing on",
  ),
  IdempotencyKey: header(
    "Idempotency-Key",
    "A repeat within 24 hours gets the first answer and has no effect",
  ),
  Unless: header(
    "X-Service-Unless",
    "An event, such as `sample.suspended`. If the change would set it off, the answer is 409 and nothing changes",
  ),
  IfMatch: header("If-Match", "The record's `ETag`. If the record has changed since, the answer is 412"),
};

const ETAG_HEADER = {
  description: "The record's version, if it has one, for `If-Match`",
  schema: { type: "string" },
};

interface OpenApiDocument {
  openapi: string;
  info: object;
  servers: { url: string }[];
  paths: Record<string, Record<string, object>>;
  components: { schemas: Record<string, JsonSchema>; [kind: string]: object };
}

/** Made from the very schemas that check requests. */
export function openApiDocument(routes: readonly Route[], url = "http://127.0.0.1:8080"): OpenApiDocument {
  const schemas = createSchemaWriter();
  const failure = {
    description: "A refusal",
    content: { "application/json": { schema: schemas.write(errorSchema) } },
  };
  const paths: OpenApiDocument["paths"] = {};
  for (const route of routes) {
    paths[route.path] = {
      ...paths[route.path],
      [route.method.toLowerCase()]: operation(route, schemas, hasEtag(route, routes)),
    };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Assay",
      version: API_VERSION,
      description: DESCRIPTION,
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url }],
    paths,
    components: {
      schemas: schemas.components,
      parameters: HEADERS,
      responses: { Failure: failure },
      securitySchemes: {
        apiKey: { type: "apiKey", in: "header", name: "X-Service-APIKey" },
        session: { type: "apiKey", in: "cookie", name: "assay_session" },
      },
    },
  };
}

function operation(route: Route, schemas: SchemaWriter, tagged: boolean): object {
  const headers: (keyof typeof HEADERS)[] = route.permission === "none" ? [] : ["Timestamp", "Signature"];
  if (route.method !== "GET" && route.permission !== "none") headers.push("IdempotencyKey");
  if (route.method !== "GET" && routeAudience(route) === "lab") headers.push("Unless");
  if (route.conditional) headers.push("IfMatch");
  const failure = { $ref: "#/components/responses/Failure" };

  return {
    operationId: route.name,
    tags: [route.tag],
    summary: route.summary,
    description: route.description,
    "x-permission": route.permission,
    security: security(route),
    parameters: [
      ...parameters("path", schemas.writeFields(route.params ?? {})),
      ...parameters("query", schemas.writeFields(route.query ?? {})),
      ...headers.map((name) => ({ $ref: `#/components/parameters/${name}` })),
    ],
    requestBody: requestBody(route, schemas),
    responses: {
      200: success(route, schemas, tagged),
      400: failure,
      401: failure,
      403: failure,
      default: failure,
    },
  };
}

function security({ permission }: Route): object[] {
  if (permission === "none") return [];
  return KEY_PERMISSIONS.includes(permission) ? [{ apiKey: [] }, { session: [] }] : [{ session: [] }];
}

function header(name: string, description: string): object {
  return { name, in: "header", description, schema: { type: "string" } };
}

function parameters(place: "path" | "query", { properties = {}, required = [] }: JsonSchema): object[] {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    description: schema.description,
    schema,
  }));
}

function requestBody(route: Route, schemas: SchemaWriter): object | undefined {
  if (!route.form && !route.file) return undefined;
  const schema = schemas.writeFields(formShape(route));

  if (!route.file) {
    const form = { schema };
    const content = { "application/x-www-form-urlencoded": form, "multipart/form-data": form };
    return { required: Boolean(schema.required?.length), content };
  }
  const file = { type: "string", format: "binary", contentMediaType: "application/octet-stream" };
  const properties = {
    file: {
      ...(route.file.several ? { anyOf: [file, { type: "array", items: file }] } : file),
      description: route.file.description,
    },
    ...Object.fromEntries((route.file.others ?? []).map((name) => [name, file])),
    ...schema.properties,
  };
  const withFile = { ...schema, properties, required: ["file", ...(schema.required ?? [])] };
  return { required: true, content: { "multipart/form-data": { schema: withFile } } };
}

/** If some route changes a record under `If-Match`, every route that returns the record sends its ETag. */
function hasEtag(route: Route, routes: readonly Route[]): boolean {
  const recordOf = ({ answer = {} }: Route) => Object.keys(answer)[0];
  const isVersioned = routes.some((other) => other.conditional && recordOf(other) === recordOf(route));
  return route.conditional === true || (recordOf(route) !== undefined && isVersioned);
}

function success(route: Route, schemas: SchemaWriter, tagged: boolean): object {
  if (route.download) {
    const [mediaType = ""] = route.download.split(";");
    return { description: "The file", content: { [mediaType]: { schema: { type: "string" } } } };
  }
  const schema = schemas.write(z.object({ success: z.literal(true), ...route.answer }));
  const headers = tagged ? { ETag: ETAG_HEADER } : undefined;
  return { description: "Success", headers, content: { "application/json": { schema } } };
}
