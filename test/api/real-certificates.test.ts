import { beforeAll, describe, expect, test } from "vitest";
import type { TestLab } from "../support/lab.ts";
import {
  analytesOf,
  assayOf,
  isNumber,
  nameOf,
  numberOf,
  perMilligramPerGram,
  roundingOf,
  sharedJson,
  unitOf,
} from "../support/real-certificates.ts";
import { rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const certificates = sharedJson("data/real-results.json");

const PORTIONS = { "mg/unit": "per_unit", "mg/serving": "per_serving", "mg/container": "per_container" };
const PARTS = {
  thc: ["d9_thc", "thca"],
  cbd: ["cbd", "cbda"],
  cbg: ["cbg", "cbga"],
  cbc: ["cbc", "cbca"],
  thcv: ["thcv", "thcva"],
};

describe.skipIf(!certificates)("real labs' certificates (reference data)", () => {
  const service = useService();
  let lab: TestLab;
  beforeAll(async () => {
    lab = await service.newLab();
  });

  async function submit(categories: object) {
    const id = await lab.newSample();
    const { warnings } = await lab.submit(id, categories);
    return { ...(await lab.read(id)).lab_data_draft, warnings };
  }

  const potencyOf = (certificate, info = {}) =>
    assayOf(certificate, "cannabinoids", {
      secondary_report_units: analytesOf(certificate, "cannabinoids")[0].second_unit,
      ...info,
    });

  /** Whether a row gives a printed figure, within the rounding of that figure and of the printed results behind it. */
  function reproduces(certificate, row, printed: string, units: string, parts?: string[], drying = 1) {
    const report = [row.report, row.secondary_report, row[PORTIONS[units]]].find(
      (shown) => shown?.units === units,
    );
    if (!isNumber(printed)) return row.report.text === printed;
    const figures = /two significant/.test(certificate.note) ? 2 : undefined;
    const analytes = analytesOf(certificate, "cannabinoids");
    const ratio =
      perMilligramPerGram(certificate, units) / perMilligramPerGram(certificate, analytes[0].unit);
    const slack = analytes
      .filter((analyte) => isNumber(analyte.value_as_printed) && (parts?.includes(nameOf(analyte)) ?? true))
      .reduce((sum, analyte) => sum + roundingOf(analyte.value_as_printed, figures) * ratio * drying, 0);
    return Math.abs(Number(report.value) - numberOf(printed)) <= slack + roundingOf(printed, figures) + 1e-7;
  }

  test("each cannabinoid panel gives the lab's printed second unit and total THC", async () => {
    const counts = { secondUnits: 0, totals: 0 };
    const misses: string[] = [];
    for (const certificate of certificates) {
      const results = await submit({ cannabinoids: potencyOf(certificate) });
      for (const analyte of analytesOf(certificate, "cannabinoids")) {
        if (!isNumber(analyte.value_as_printed) || !isNumber(analyte.second_value)) continue;
        const name = nameOf(analyte);
        if (
          reproduces(certificate, rowIn(results, name), analyte.second_value, analyte.second_unit, [name])
        ) {
          counts.secondUnits++;
        } else misses.push(`${certificate.id} ${name}`);
      }
      for (const [units, printed] of Object.entries<string>(certificate.printed_totals.total_thc ?? {})) {
        if (reproduces(certificate, rowIn(results, "total_thc"), printed, unitOf(units), PARTS.thc))
          counts.totals++;
        else misses.push(`${certificate.id} total_thc in ${units}`);
      }
    }
    // The test of r01 below says why.
    expect({ ...counts, misses }).toEqual({
      secondUnits: 147,
      totals: 42,
      misses: ["r01 total_thc in mg/unit"],
    });
  });

  /** Submits every assay of a certificate, and holds each printed cannabinoid total against the answer. */
  async function expressWhole(id: string, info: any, ownFigures = {}) {
    const certificate = certificates.find((candidate) => candidate.id === id);
    const plain = certificate.total_cannabinoids_is === "plain sum";
    const totals = Object.entries<any>(certificate.printed_totals)
      .filter(([name]) => name !== "total_terpenes")
      .map(([name, figures]) => [
        plain ? name.replace("total_cannabinoids", "sum_of_cannabinoids") : name,
        figures,
      ]);
    const names = new Set<string>(certificate.analytes.map(({ category }) => category));
    const categories = Object.fromEntries([...names].map((name) => [name, assayOf(certificate, name)]));
    const cannabinoids = potencyOf(certificate, info);
    const compounds = [
      ...cannabinoids.compounds,
      ...totals.map(([name]) => ({ name, value: ownFigures[name] })),
    ];
    const results = await submit({ ...categories, cannabinoids: { ...cannabinoids, compounds } });

    expect([results.status, results.warnings]).toEqual([1, []]);
    expect(certificate.analytes.map((analyte) => rowIn(results, nameOf(analyte)).status)).toEqual(
      certificate.analytes.map(({ status }) => (/pass/i.test(status) ? 1 : 3)),
    );
    const checked = totals.flatMap(([name, figures]) =>
      Object.entries<string>(figures).map(([units, printed]) => {
        const drying = name.endsWith("_dry") ? 100 / (100 - info.moisture_percent) : 1;
        const parts = PARTS[name.split("_")[1]];
        const agrees = reproduces(certificate, rowIn(results, name), printed, unitOf(units), parts, drying);
        return agrees ? null : `${name} in ${units}`;
      }),
    );
    return { figures: checked.length, misses: checked.filter(Boolean) };
  }

  test("r06 is expressed whole", async () => {
    expect(await expressWhole("r06", {})).toEqual({ figures: 5, misses: [] });
  });

  test("r01 is expressed whole, given a unit weight that rounds to its printed 15.0 g", async () => {
    const dry = { reported_as_wet: false };
    expect(await expressWhole("r01", dry)).toEqual({ figures: 12, misses: ["total_thc in mg/unit"] });
    expect((await expressWhole("r01", { ...dry, unit_weight: "15.005" })).misses).toEqual([]);
  });

  test("r28 is expressed whole, given that its lab cuts total CBD from 0.0509 % to 0.05 % and works on from that", async () => {
    const wet = { reported_as_wet: true, moisture_percent: "12.47" };
    expect(await expressWhole("r28", wet)).toEqual({
      figures: 12,
      misses: ["total_cbd in mg/unit", "total_cbd_dry in %", "total_cbd_dry in mg/unit"],
    });
    expect((await expressWhole("r28", wet, { total_cbd: "0.05" })).misses).toEqual([]);
  });
});
