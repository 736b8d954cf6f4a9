import { expect, inject, test } from "vitest";
import { ROUTES } from "../../src/routes.ts";
import { addSample, issue, joinBatch, newModel, replaceResults, withdraw } from "../model/changes.ts";
import type { Batch } from "../model/model.ts";
import { CANNOT_TOUCH_A_SAMPLE, OPERATIONS } from "../model/operations/index.ts";
import { explore } from "../model/sequence.ts";
import { SURFACES } from "../model/surfaces.ts";
import { hasPoppler } from "../support/pdf.ts";
import { createDatabase } from "../support/postgres.ts";

test("every route that writes is an operation of the model, or cannot touch a sample", () => {
  const harmless = Object.values(CANNOT_TOUCH_A_SAMPLE).flatMap((names) => names.split(/\s+/));
  const writes = ROUTES.filter(({ method }) => method !== "GET").map(({ name }) => name);
  const advice = "Class each new route in test/model/operations/index.ts";
  expect([...Object.keys(OPERATIONS), ...harmless].sort(), advice).toEqual(writes.sort());
});

test("a withdrawn result that is submitted again rests on the batch that its sample has joined", () => {
  const model = newModel();
  const details = { packages: ["metals"], servings: null, received: null };
  const sample = addSample(model, "A-1", { id: "A", client: "Acme" }, details);
  const results = ["lead", "arsenic"].map((name) => ({ name, finding: "not_detected" as const }));
  const submit = () => replaceResults(model, sample, [{ assay: "metals", results }], "key");
  submit();
  issue(model, sample, 1, "key", false);
  const batch = { assay: "metals", lcs: {}, overdue: [], unbracketed: [] } as unknown as Batch;
  const batches = () => sample.results.metals.figures.map(({ origin }) => origin.batch);
  joinBatch(sample, batch);
  submit();
  expect(batches()).toEqual([undefined, undefined]);
  withdraw(sample, false);
  submit();
  expect(batches()).toEqual([batch, batch]);
});

// A run in which an operation was always refused, or a place showed nothing, would prove nothing of it.
const PLACES = [...Object.keys(SURFACES), "the client's answer", "a webhook", "what Metrc was sent"];
const TO_MEET = [
  ...Object.entries(OPERATIONS).map(
    ([route, { isAlwaysRefused }]) => `${route} ${isAlwaysRefused ? "refused" : "accepted"}`,
  ),
  ...PLACES.map((place) => `a Pass in ${place}`),
  ...(hasPoppler ? ["a Pass that Typst printed"] : []),
  "a sound sample that passes",
  "a suspended certificate",
  ...["a person holds its order", "its order is not paid", "it is not filed"].map(
    (why) => `held, since ${why}`,
  ),
  "an earlier version kept beside a held one",
  "some assays published",
];

const unmet = (counts: Map<string, number>) => TO_MEET.filter((what) => !counts.has(what));

test("nothing shows what is held or a Pass that the model forbids, and a sound sample passes", {
  timeout: 900_000,
}, async () => {
  const databaseUrl = inject("postgresUrl") && (await createDatabase(inject("postgresUrl")));
  const counts = await explore({
    from: 1,
    sequences: 1500,
    // A new operation changes what every seed draws, so no fixed number is sure to meet everything.
    isEnough: (counts, played) => played >= 200 && unmet(counts).length === 0,
    typstEvery: hasPoppler ? 40 : undefined,
    databaseUrl,
    onFailure: (report) => expect.fail(report),
  });
  expect(unmet(counts), "What the sequences never met").toEqual([]);
});
