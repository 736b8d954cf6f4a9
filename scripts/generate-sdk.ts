import { rename, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { openApiDocument } from "../src/platform/http/openapi/openapi.ts";
import { ROUTES } from "../src/routes.ts";
import { type OpenApi, operationsSource } from "./sdk/operations-source.ts";

const target = fileURLToPath(new URL("../src/sdk/operations.generated.ts", import.meta.url));
const draft = `${target}.${process.pid}`;

// Renamed into place, so that a compiler or test that is running never reads half a file.
await writeFile(draft, operationsSource(openApiDocument(ROUTES) as OpenApi));
await rename(draft, target);
