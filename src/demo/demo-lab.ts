import type { ClientProfile, LabProfile } from "../lab/accounts/profile.ts";
import type { AssayCategory } from "../rules/catalog/category-names.ts";
import type { Sum } from "../rules/catalog/sums.ts";
import type { LimitEntry } from "../rules/results/limits/limit-set.ts";
import { LIMIT_PACKS } from "../rules/states/packs/limit-packs.ts";

const place = { city: "Exampleville", state: "OR", zipcode: "00000" };

export const LAB_CODE = "DEMO";

export const SIGNATORY = "Demo Signatory";

export const LAB = {
  name: "Demo Analytical (made up)",
  email: "results@lab.example",
  phone: "555-0100",
  license_number: "DEMO-LAB-001",
  dea_registration: "DEMO-DEA-001",
  address_line_1: "100 Example Street",
  ...place,
  time_zone: "America/Los_Angeles",
  regulator: "or",
  disclaimer: "A demonstration. The lab, its clients, the limits and every result are made up.",
} satisfies Partial<LabProfile>;

function client(name: string, number: number): Partial<ClientProfile> & { name: string } {
  return {
    name: `${name} (made up)`,
    email: `orders@${name.toLowerCase().replaceAll(" ", "-")}.example`,
    license_number: `DEMO-CLIENT-00${number}`,
    address_line_1: `${number}0 Sample Road`,
    ...place,
  };
}

/** The demo's client key and client admin are the farm's. */
export const CLIENTS = {
  farm: client("Example Farms", 1),
  kitchen: { ...client("Sample Kitchen", 2), discount_percent: "10", terms_days: 15 },
  extractor: client("Placeholder Extracts", 3),
  hempGrower: client("Specimen Hemp", 4),
};

export const SECOND_KITCHEN = {
  license_number: "DEMO-CLIENT-012",
  address_line_1: "12 Bakery Lane",
  ...place,
};

export const RUSH = { name: "Rush", turnaround_days: 2, surcharge_percent: "50" };

export const DRY_FORMAT = {
  name: "Flower by dry weight",
  statement: "The laboratory attests that these results were reviewed before release.",
  assays: {
    cannabinoids: { report_units: "%", secondary_report_units: "mg/g", digits: 2, basis: "dry" },
    water_activity: { digits: 3 },
  },
} as const;

interface DemoPackage {
  name: string;
  description: string;
  price: string;
  categories: readonly AssayCategory[];
  /** The ids of the sample categories that it is for. */
  only?: number[];
  isDry?: true;
  limits?: "state" | "hemp";
}

const [PLANT, CONCENTRATES, VAPES, INGESTIBLES] = [1, 2, 3, 4];
const SAFETY = ["pesticides", "solvents", "metals", "microbials", "mycotoxins"] as const;

export const PACKAGES: Record<"flower" | "concentrate" | "edible" | "hemp" | "potency", DemoPackage> = {
  flower: {
    name: "Flower: Full Panel",
    description: "Potency, terpenes and every safety screen",
    price: "420.00",
    only: [PLANT],
    categories: ["cannabinoids", "terpenes", ...SAFETY, "moisture", "water_activity", "foreign_matter"],
    limits: "state",
    isDry: true,
  },
  concentrate: {
    name: "Concentrates and Vapes",
    description: "Potency and the safety screens for inhaled extracts",
    price: "380.00",
    only: [CONCENTRATES, VAPES],
    categories: ["cannabinoids", ...SAFETY],
    limits: "state",
  },
  edible: {
    name: "Edibles",
    description: "Potency by serving against the label, microbials and water activity",
    price: "160.00",
    only: [INGESTIBLES],
    categories: ["cannabinoids", "microbials", "water_activity"],
    limits: "state",
  },
  hemp: {
    name: "Hemp Pre-Harvest",
    description: "Total THC by dry weight",
    price: "75.00",
    only: [PLANT],
    categories: ["cannabinoids", "moisture"],
    limits: "hemp",
  },
  potency: {
    name: "Potency and Terpenes",
    description: "For research and labels",
    price: "95.00",
    categories: ["cannabinoids", "terpenes"],
  },
};

export const MINORS: Sum = {
  name: "minor_cannabinoids",
  display_name: "Minor cannabinoids",
  category: "cannabinoids",
  parts: ["total_cbg", "total_cbc", "cbn"].map((name) => ({ name, factor: "1" })),
};

/** The federal pack for plants, with the lab's uncertainty for each compound that goes into its totals. */
export const HEMP_LIMITS: { name: string; limits: LimitEntry[] } = {
  name: "Hemp plants",
  limits: [
    ...(LIMIT_PACKS.find(({ id }) => id === "us-hemp-plant")?.limits ?? []),
    ...["d9_thc", "thca", "d8_thc"].map(
      (name): LimitEntry => ({ category: "cannabinoids", name, units: "%", uncertainty_percent: "10" }),
    ),
    { category: "cannabinoids", name: MINORS.name, units: "%", required: true },
  ],
};
