import { describe, expect, test } from "vitest";
import { ppm, read } from "./files.ts";

describe("lines above tables that have no column of samples", () => {
  const table = (name, value) => `Analyte,Result (ppm)\n${name},${value}`;
  const sheet = (first, second) =>
    [first, table("Lead", "0.12"), "", second, table("Boscalid", "0.9")].join("\n");

  test.each([
    "Matrix: Flower,,Sample ID: @",
    "Client:,Example Farms,Sample ID:,@",
    "Received:,46023,Sample ID:,@,Analyst:,",
    "Client,Example Farms,Sample ID,@",
    "Contaminants,,Sample ID: @",
  ])("a sample is named anywhere in a report's header: %s", (line) => {
    const content = sheet(line.replace("@", "A-1"), line.replace("@", "A-2"));
    expect(read(content, { sample: "A-1" }).results).toEqual({ lead: ppm("0.12") });
    expect(read(content, { sample: "A-2" }).results).toEqual({ boscalid: ppm("0.9") });
  });

  test.each(["Sample 7", "Client Sample ID: X9", "A-2 Blue Dream", "Results for A-12", "Method Blank"])(
    "a table under %j is not taken for the last sample's",
    (line) => {
      const content = sheet("Sample ID: A-1", line);
      expect(read(content).problems).toContain("Row 5 may start another sample");
      expect(read(content, { skip: [line] }).results).toEqual({ lead: ppm("0.12"), boscalid: ppm("0.9") });
    },
  );

  test.each([
    "Pesticides",
    "Page 2 of 2",
    "Sample A-1 was extracted twice.",
    "Method SOP-12",
    "Sample weight 0.5 g",
  ])("one under %j is", (line) => {
    expect(read(sheet("Sample ID: A-1", line)).results).toEqual({ lead: ppm("0.12"), boscalid: ppm("0.9") });
  });
});

test("a note beside a result names no sample", () => {
  const { results } = read("Sample ID: A-1\nAnalyte,Result (ppm),Notes\nLead,0.9,Sample: turbid");
  expect(results).toEqual({ lead: ppm("0.9") });
});

test("a row of limits with a label of its own is not passed over as another sample", () => {
  const content = "Sample,Lead (ppm)\nA-1,0.62\nCA Inhalable Limit,0.5";
  expect(read(content, { sample: "A-1" }).problems).toContain("unclear which limit");
  expect(read(content, { skip: ["CA Inhalable Limit"] }).results).toEqual({ lead: ppm("0.62") });
  expect(read("Name,Sample ID,Lead (ppm)\nSpeed Limit,A-1,0.62").results).toEqual({ lead: ppm("0.62") });
});

test.each(["Hg*", "Hg†", "Total Hg"])("the column %j is mercury, even with no unit", (heading) => {
  const content = `Sample,Pb (ppm),${heading}\nA-1,0.12,400`;
  expect(read(content).problems).toContain("400 has no unit");
  expect(read(content, { units: "ppb" }).results.mercury).toEqual(ppm("0.4"));
});

test("a limit may be not more than a number", () => {
  expect(read("Analyte,Result (ppm),Spec\nLead,0.62,NMT 0.5").results.lead).toEqual({
    ...ppm("0.62"),
    limit: "0.5",
  });
});

describe("a line about dry weight", () => {
  const POTENCY = "Analyte,Result (%)\nTHCA,0.21";
  const basisOf = (content) => read(content).payload.categories.cannabinoids.info_fields.reported_as_wet;

  test.each([
    "Results are reported on a dry weight basis.",
    "* All values expressed as dry weight",
    "Results are corrected for % moisture",
    "Basis: Dry weight",
    "Results are dry weight",
  ])("sets the basis of the one table: %s", (line) => {
    expect([`${line}\n${POTENCY}`, `${POTENCY}\n${line}`].map(basisOf)).toEqual(["false", "false"]);
    const two = `${POTENCY}\n${line}\n\nAnalyte,Result (ppm)\nLead,0.1`;
    expect(read(two).problems).toContain("says that results are dry, and not which");
    expect(read(two, { skip: [line] }).problems).toBe("");
  });

  test.each([
    "Total THC is reported on a dry weight basis.",
    "Results are not corrected for moisture",
    "Results are not reported on a dry weight basis",
    "Results on a dry weight basis are available on request",
    "Basis: dry weight for hemp only",
  ])("leaves the figures wet: %s", (line) => {
    expect(basisOf(`${POTENCY}\n${line}`)).toBeUndefined();
  });
});
