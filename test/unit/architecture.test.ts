import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** Each import that is there at run time, as the importing file and a path or package name. */
const IMPORTS = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .flatMap((file) =>
    [
      ...readFileSync(join("src", file), "utf8").matchAll(
        /^(?:import|export) (?!type )[^;]*?from "([^"]+)"|await import\("([^"]+)"\)/gm,
      ),
    ].map(([, fixed, lazy]) => {
      const target = fixed ?? lazy;
      return { file, target: target.startsWith(".") ? join(dirname(file), target) : target };
    }),
  );

const partOf = (path: string) => path.split(sep)[0];

test.each([
  ["catalog", ["zod"]],
  ["results", ["catalog", "zod"]],
  ["importing", ["catalog", "results", "zod", "csv-parse", "fflate", "saxen"]],
  ["fields", ["api-error.ts", "results", "zod"]],
  ["sdk", []],
])("%s does no I/O of the server's: it imports only %j", (part, allowed) => {
  const imports = IMPORTS.filter(({ file }) => partOf(file) === part);
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ target }) => ![part, ...allowed].includes(partOf(target)))).toEqual([]);
});

test.each(["storage", "background"])("%s knows nothing of what stands on it", (part) => {
  const strays = IMPORTS.filter(
    ({ file, target }) => partOf(file) === part && target.endsWith(".ts") && partOf(target) !== part,
  );
  expect(strays).toEqual([]);
});

test.each([
  ["cli", ["cli"]],
  ["demo", ["demo", "cli"]],
  ["server.ts", ["cli"]],
  ["routes.ts", ["server.ts"]],
  ["better-sqlite3", ["storage"]],
  ["pg", ["storage"]],
])("%s is imported only by %j", (part, allowed) => {
  const importers = IMPORTS.filter(({ target }) => partOf(target) === part).map(({ file }) => partOf(file));
  expect([...new Set(importers)].sort()).toEqual([...allowed].sort());
});

test("every dependency is used", () => {
  const source = readdirSync("src", { recursive: true, encoding: "utf8" })
    .flatMap((name) => (name.endsWith(".ts") ? readFileSync(join("src", name), "utf8") : []))
    .join("");
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(Object.keys(dependencies).filter((name) => !new RegExp(`["\`]${name}["/]`).test(source))).toEqual(
    [],
  );
});
