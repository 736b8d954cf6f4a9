import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the client imports only its own files, so it needs no server, package or Node module", () => {
  const folder = new URL("../../src/sdk/", import.meta.url);
  const imports = readdirSync(folder).flatMap((name) =>
    [...readFileSync(new URL(name, folder), "utf8").matchAll(/\b(?:from |import |import\()"([^"]+)"/g)].map(
      ([, path]) => path,
    ),
  );
  expect(imports).toContain("./signing.ts");
  expect(imports.filter((path) => !path.startsWith("./"))).toEqual([]);
});
