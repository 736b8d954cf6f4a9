import { expect, test } from "vitest";
import { createRenderPdf } from "../../src/lab/certificates/pdf/render-pdf.ts";
import { UNCOMMON } from "../../src/lab/certificates/proofread.ts";
import { metals } from "../support/certificate-cases.ts";
import { useService } from "../support/service.ts";

const service = useService();
/** Unassigned in Unicode, so that no machine's fonts have it. */
const UNPRINTABLE = "\u0378";

async function warningsOf(sample: object, info: object, more: object = {}) {
  const lab = await service.newLab();
  const test_results = { categories: { metals: metals("1", info) }, ...more };
  const path = `/v0/labs/sample/${await lab.newSample(sample)}`;
  const { warnings } = await lab.ok.post(`${path}/test_results`, { test_results });
  expect((await lab.ok.get(`${path}/revision/1`)).warnings).toEqual(warnings);
  return warnings.filter(({ code }) => code === "unprintable_character").map(({ message }) => message);
}

test.each([
  ["a footnote", {}, { footnote: `Жук ✓ ${UNPRINTABLE}` }],
  ["the sample's name", { name: `Flower ${UNPRINTABLE}` }, {}],
])("a submission warns of a character in %s that no font has", async (_, sample, info) => {
  // A submission does not wait long for the rendering process, which on a busy machine is slow to start.
  await expect
    .poll(() => warningsOf(sample, info), { timeout: 60_000 })
    .toEqual([expect.stringContaining("No font has U+0378, so")]);
});

test("text that will not be printed gives no warning", async () => {
  expect(await warningsOf({ custom_field: UNPRINTABLE }, { notes: UNPRINTABLE })).toEqual([]);
  expect(await warningsOf({}, { footnote: UNPRINTABLE }, { skip_coa: true })).toEqual([]);
});

test("every character that goes unchecked does print", async () => {
  const all = Array.from({ length: 0x2300 }, (_, code) => String.fromCodePoint(code)).join("");
  const text = all.replace(UNCOMMON, "");
  expect(text).toMatch(/µ.*Ñ.*Δ.*Ж.*≤/);
  expect((await createRenderPdf([])({ text })).warnings).toEqual([]);
});
