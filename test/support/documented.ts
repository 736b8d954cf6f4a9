import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { openApiDocument } from "../../src/platform/http/openapi/openapi.ts";
import { ROUTES } from "../../src/routes.ts";

export const document: any = JSON.parse(JSON.stringify(openApiDocument(ROUTES)));

/** The published document lets answers grow. Here they may not, so that an undocumented field fails a test. */
const closed = JSON.parse(JSON.stringify(document), (_key, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
);

const ajv = new Ajv2020({ strict: false, inlineRefs: false, formats: { decimal: true } });
(addFormats as any)(ajv);
ajv.addSchema(closed, "api");

const templates = Object.keys(document.paths).map((path) => ({
  path,
  pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`),
}));

/** Throws unless the OpenAPI document describes this JSON answer. */
export function checkAnswer(method: string, path: string, status: number, body: unknown): void {
  const tidy = path.replace(/\?.*/s, "").replace(/\/+/g, "/").replace(/\/$/, "");
  const verb = method.toLowerCase();
  const template = templates.find(
    ({ path, pattern }) => pattern.test(tidy) && document.paths[path][verb],
  )?.path;
  if (status === 200 && !template) throw new Error(`${method} ${path} is not in the OpenAPI document.`);

  const operation = `paths/${encodeURIComponent(template?.replaceAll("/", "~1") ?? "")}/${verb}`;
  const pointer =
    status === 200
      ? `${operation}/responses/200/content/application~1json/schema`
      : "components/schemas/Error";
  const validate = ajv.getSchema(`api#/${pointer}`);
  if (!validate?.(body)) {
    throw new Error(
      `${method} ${path} gave an undocumented ${status}: ${JSON.stringify(validate?.errors?.slice(0, 3))}`,
    );
  }
}
