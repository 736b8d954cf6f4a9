import { CATEGORIES } from "../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { formatOf } from "../../rules/results/report-format.ts";
import type { ReportFormat } from "../../rules/results/report-format-schema.ts";
import type { FrozenSample } from "../samples/snapshot.ts";

export const PRODUCTS = ["flower", "gummy"] as const;
export type Product = (typeof PRODUCTS)[number];

interface MadeUp {
  sample: Pick<FrozenSample, "name" | "category_name" | "type_name">;
  /** In each assay's usual unit. */
  values: Partial<Record<AssayCategory, Record<string, string>>>;
  portions?: object;
}

const MADE_UP: Record<Product, MadeUp> = {
  flower: {
    sample: { name: "Made-up flower", category_name: "Plant", type_name: "Flower - Cured" },
    values: {
      cannabinoids: {
        thca: "21.437",
        d9_thc: "0.612",
        d8_thc: "0",
        cbda: "0.084",
        cbd: "0",
        cbga: "0.953",
        cbg: "0.141",
      },
      terpenes: { beta_myrcene: "0.714", limonene: "0.462", linalool: "0.138" },
      moisture: { percent_moisture: "11.2" },
    },
  },
  gummy: {
    sample: { name: "Made-up gummy", category_name: "Ingestibles", type_name: "Gummy" },
    values: { cannabinoids: { thca: "0", d9_thc: "0.2463", d8_thc: "0", cbda: "0", cbd: "0.1241" } },
    portions: { unit_weight: "4", units_per_serving: "1", servings_per_container: "10" },
  },
};

/** A sample to try a format on, with a result in each assay that the format names and for each of its headlines. */
export function madeUpSample(
  product: Product,
  format: ReportFormat,
  catalog: Catalog,
): { sample: FrozenSample; payload: object } {
  const { sample, portions, ...made } = MADE_UP[product];
  const values = structuredClone(made.values);
  const add = (category: AssayCategory, name: string) => {
    values[category] = { [name]: "0.1234", ...values[category] };
  };
  const named = format.headline.flatMap(
    (name) => catalog.find(name)?.parts?.map((part) => part.name) ?? name,
  );
  for (const compound of named.flatMap((name) => catalog.find(name) ?? [])) {
    if (!compound.total) add(compound.category, compound.name);
  }
  for (const category of Object.keys(format.assays) as AssayCategory[]) {
    const [first] = catalog.inCategory(category);
    if (first && !values[category]) add(category, first.name);
  }
  const categories = (Object.keys(values) as AssayCategory[]).map((category) => {
    const { units } = CATEGORIES[category].defaults;
    const info_fields = {
      input_units: units,
      ...(!formatOf(category, [format]).report_units && { report_units: units }),
      ...(category === "cannabinoids" && portions),
    };
    const compounds = Object.entries(values[category] ?? {}).map(([name, value]) => ({
      name,
      value,
      loq: "0.01",
    }));
    return [category, { info_fields, compounds }];
  });
  const unset = { regulator_sample_id: null, production_method_name: null, classification_name: null };
  return {
    sample: { id: "PREVIEW.0001", order_id: "PREVIEW", batch_id: "B-1001", ...unset, ...sample },
    payload: { categories: Object.fromEntries(categories) },
  };
}
