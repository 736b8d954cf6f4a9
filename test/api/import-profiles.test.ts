import { expect, test } from "vitest";
import { AssayClient } from "../../src/sdk/index.ts";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";
import { pdfSaying, sending } from "../support/uploads.ts";

const service = useService();

const send = (who, bytes: string, form = {}, path = "") =>
  who.post(`/v0/labs/results/import${path}`, form, { files: { file: { filename: "run.csv", bytes } } });
const compoundsOf = ({ lab_data_draft }) =>
  Object.values<any>(lab_data_draft.categories).flatMap(({ compounds }) =>
    compounds.map(({ name, value }) => `${name} ${value}`),
  );

test("a profile is tried, saved, found again by its headings for its own lab alone, and removed", async () => {
  const [lab, other] = [await service.newLab(), await service.newLab()];
  const id = await lab.newSample({ lims_id: "A-1" });
  const content = "Bericht\nProbe;Linie;Gehalt\nA-1;75 As [He];0,4\nA-1;75 As [No Gas];73";
  const { sheets } = (await send(lab, content, {}, "/sheets")).body;
  const headings = sheets[0].rows[1].cells;
  const pointed = {
    headings,
    columns: { sample: 1, compound: 2, results: [3] },
    units: "ppb",
    final_concentrations: true,
  };

  expect((await send(lab, content, { profile_settings: pointed })).body).toMatchObject({
    samples: [],
    choices: [{ compound: "arsenic", channels: ["75 As [He]", "75 As [No Gas]"] }],
  });
  const settings = { ...pointed, prefer: ["As He"] };
  const { import_profile } = await lab.ok.post("/v0/labs/importprofiles", { name: "ICP", settings });
  expect((await send(lab, content, { submit: true })).body.layouts).toMatchObject([
    { profile: "ICP", encoding: "ascii" },
  ]);
  expect(compoundsOf(await lab.read(id))).toEqual(["arsenic 0.4"]);

  expect((await send(other, content)).body.problems[0].message).toContain("No header was found");
  expect((await send(other, content, { profile: "ICP" })).body.error_details).toHaveProperty("profile");
  const twice = { headings, columns: { sample: 1, results: [1] } };
  expect((await lab.post("/v0/labs/importprofiles", { name: "ICP", settings: twice })).status).toBe(400);
  expect((await other.delete(`/v0/labs/importprofile/${import_profile.id}`)).status).toBe(404);
  expect((await lab.ok.get("/v0/labs/importprofiles")).import_profiles).toEqual([
    { id: import_profile.id, name: "ICP", settings, etag: expect.any(String) },
  ]);
  await lab.ok.delete(`/v0/labs/importprofile/${import_profile.id}`);
  expect((await lab.ok.get("/v0/labs/importprofiles")).import_profiles).toEqual([]);
});

test("several files are one signed import", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const client = new AssayClient({
    url: service.url,
    apiKey: lab.key.api_key,
    apiSecret: lab.key.api_secret,
  });
  const file = ["Lead", "Arsenic"].map((name) => new File([`Sample,${name} (ppb)\n${id},5`], `${name}.csv`));
  await expect(client.importResults({ file, sha256: "0".repeat(64) })).rejects.toThrow("SHA-256");
  expect((await client.importResults({ file, submit: true })).layouts).toHaveLength(2);
  expect(compoundsOf(await lab.read(id))).toEqual(["lead 5", "arsenic 5"]);
});

test.for(["nothing", "the lab's own PDF"])(
  "with %s published since, withdrawn results come back only if asked for",
  async (since) => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    await lab.submit(id, lead(12));
    await lab.ok.post(`/v0/labs/sample/${id}/publish`);
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong vial" });
    if (since !== "nothing") {
      await lab.ok.post(`/v0/labs/sample/${id}/coa`, {}, sending(await pdfSaying("Corrected"), "coa.pdf"));
      await lab.ok.post(`/v0/labs/sample/${id}/publish`);
    }
    const content = `Sample,Arsenic (ppb)\n${id},5`;

    const warnings = expect.arrayContaining([expect.objectContaining({ code: "withdrawn_results" })]);
    expect((await send(lab, content, { keep_withdrawn: true })).body.samples).toMatchObject([
      { merged: true, warnings },
    ]);
    expect((await send(lab, content, { submit: true })).body.samples).toMatchObject([
      { merged: false, warnings },
    ]);
    expect(compoundsOf(await lab.read(id))).toEqual(["arsenic 5"]);
  },
);

test("too many samples are refused before any is judged", async () => {
  const lab = await service.newLab();
  await lab.newSample({ lims_id: "A" });
  // Judging would find each row's figure too high, and the same sample named again.
  const rows = Array.from({ length: 2001 }, (_, at) => `row ${at},A,101`);
  const { status, body } = await send(lab, ["Sample,LIMS ID,CBD (%)", ...rows].join("\n"), { submit: true });
  expect([status, body.error_message]).toEqual([
    400,
    expect.stringContaining("at most 2000 samples, and this one has 2001"),
  ]);
});
