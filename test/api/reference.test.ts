import { expect, test } from "vitest";
import { useService } from "../support/service.ts";

const service = useService();

test.each([
  ["orderstatuses", "order_statuses", { id: 3, name: "In Progress" }],
  ["sampleindustries", "sample_industries", { id: 1, name: "Cannabis & Hemp" }],
  [
    "samplecategories",
    "sample_categories",
    { id: 1, name: "Plant", industry_id: 1, industry_name: "Cannabis & Hemp" },
  ],
  ["sampletypes", "sample_types", { id: 1, name: "Flower - Cured", category_id: 1, category_name: "Plant" }],
  ["sampleproductionmethods", "sample_production_methods", { id: 1, name: "Indoor", category_id: 1 }],
  ["sampleclassifications", "sample_classifications", { id: 4, name: "Hybrid" }],
  ["testtypes", "test_types", { id: 16, name: "Foreign Matter" }],
  ["compounds", "compounds", { name: "ddvp", is_synonym: true, synonym_for_compound_name: "dichlorvos" }],
])("/v0/%s answers labs and clients alike, and ignores a query", async (path, key, entry) => {
  const lab = await service.newLab();
  const answer = await lab.ok.get(`/v0/${path}`);
  expect(answer[key]).toContainEqual(expect.objectContaining(entry));
  expect(await lab.client.ok.get(`/v0/${path}`, { anything: "goes" })).toEqual(answer);
  expect((await service.anonymous.get(`/v0/${path}`)).status).toBe(401);
});

test("compounds are cacheable, grouped by category, sorted within each, and named once", async () => {
  const { headers, body } = await (await service.newLab()).get("/v0/compounds");
  expect(headers.get("cache-control")).toBe("max-age=1800");

  const categories = [...new Set(body.compounds.map((compound) => compound.category))];
  const namesOf = (category) =>
    body.compounds.filter((entry) => entry.category === category).map(({ name }) => name);
  const names = body.compounds.map(({ name }) => name);
  expect(categories).toHaveLength(20);
  expect(names).toEqual(categories.flatMap((category) => namesOf(category).sort()));
  expect(new Set(names).size).toBe(names.length);
  expect(body.compounds.find(({ name }) => name === "zinc")).toMatchObject({
    category: "metals",
    other_categories: ["nutrients"],
    synonym_for_compound_name: "",
  });
});

test("the OpenAPI document and its page need no key, and the page loads nothing from elsewhere", async () => {
  const document: any = await (await fetch(`${service.url}/openapi.json`)).json();
  expect(document).toMatchObject({ openapi: "3.1.0", info: { version: "0.16.0" } });
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/components\/(\w+)\/([^"]+)"/g)];
  expect(references.filter(([, kind, name]) => !document.components[kind][name])).toEqual([]);
  expect(JSON.stringify(document)).toContain("tracker_or_potency_status");
  const names = Object.values(document.paths).flatMap((path: any) =>
    Object.values(path).map((route: any) => route.operationId),
  );
  expect(new Set(names).size).toBe(names.length);

  const page = await (await fetch(`${service.url}/docs`)).text();
  const assets = [...page.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, url]) => url);
  expect(assets).toHaveLength(3);
  for (const asset of assets) expect((await fetch(`${service.url}${asset}`)).status).toBe(200);
});
