import { expect, test } from "vitest";
import { headlinesOf } from "../../src/lab/certificates/document/highlights.ts";
import { LIMIT_PACKS } from "../../src/rules/states/packs/limit-packs.ts";
import { snapshotOf } from "../support/certificate-cases.ts";
import { accepted, assay, formatWith } from "../support/results.ts";

const CONTAINER = { unit_weight: "30", units_per_serving: "1", servings_per_container: "1" };
const DRY = [formatWith({ cannabinoids: { basis: "dry" } })];
const JUDGED = ["Total THC (dry weight): Pass", "Total THCs (dry weight): Fail"];

test.each([
  ["us-hemp-plant", DRY, { moisture_percent: "10" }, JUDGED],
  ["us-hemp-plant", [], { moisture_percent: "10" }, ["Total THC", ...JUDGED]],
  ["us-hemp-final-product", [], CONTAINER, ["Total THC", "Total THCs: Fail"]],
])(
  "page one under %s has each total of THC that was judged, and no figure twice",
  (pack, formats, info, shown) => {
    const limits = LIMIT_PACKS.find(({ id }) => id === pack)?.limits ?? [];
    const results = accepted(
      { cannabinoids: assay("%", { d9_thc: "0.1", thca: "0", d8_thc: "2" }, info) },
      { limitSets: [{ id: 1, name: "Hemp", version: 1, limits }], formats, receivedOn: "2026-12-11" },
    );
    const labels = headlinesOf(results, snapshotOf().sample).map(({ label, verdict }) =>
      verdict ? `${label}: ${verdict.label}` : label,
    );
    expect(labels).toEqual([...shown, "Total Cannabinoids"]);
  },
);
