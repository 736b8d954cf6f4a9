import type { SampleEdit } from "../lab/samples/details/field-schemas.ts";
import type { NewSample } from "../lab/samples/orders/order-schema.ts";
import type { CLIENTS, PACKAGES } from "./demo-lab.ts";
import { type Assays, fullPanel } from "./full-panel.ts";
import { cannabinoids, gummyCannabinoids, hempCannabinoids, terpenes } from "./potency-assays.ts";
import {
  foreignMatter,
  metals,
  microbials,
  moisture,
  mycotoxins,
  pesticides,
  solvents,
  waterActivity,
} from "./safety-assays.ts";

interface DemoSample {
  fields: NewSample;
  package: keyof typeof PACKAGES;
  results?: Assays;
  /** Its results are published as they come, while other tests are pending. */
  goesAhead?: true;
  /** Made after the order was completed. */
  laterEdit?: SampleEdit;
  /** Published after the order was completed, in place of `results`. */
  amendment?: { results: Assays; why: string };
}

export interface DemoOrder {
  client: keyof typeof CLIENTS;
  daysAgo: number;
  /** How far the order has come. The results of one that is in progress are drafts. */
  stage: "placed" | "in_progress" | "completed" | "canceled";
  /** Why it is completed in spite of a check that holds it. */
  override_reason?: string;
  hold?: { reason: string; message: string };
  samples: DemoSample[];
}

const TYPES = { flower: 1, preHarvest: 3, trim: 4, preRoll: 6, liveResin: 21, cartridge: 27, gummy: 31 };
const [INDOOR, HYBRID] = [1, 4];

function flowerResults(batch: number): Assays {
  return {
    ...fullPanel(batch).categories,
    water_activity: waterActivity("0.562"),
    foreign_matter: foreignMatter(),
  };
}

function flower(strain: string, batch: number, results?: Assays): DemoSample {
  const grown = { strain_name: strain, production_method_id: INDOOR, classification_id: HYBRID };
  const lot = {
    batch_id: `FL-${100 + batch}`,
    batch_size: "24",
    batch_size_unit: "lb",
    sample_size: "42 g",
  } as const;
  const fields = { name: `${strain}, harvest ${batch}`, type_id: TYPES.flower, ...grown, ...lot };
  return { fields, package: "flower", results };
}

/** One strain, harvest after harvest, for a trend. */
const harvest = (batch: number) => flower("Demo Dream", batch, flowerResults(batch));

function gummy(name: string, batch: number): DemoSample {
  const portions = { units_per_serving: "1", servings_per_container: "10" };
  const words = { unit_description: "1 gummy (4 g)", container_description: "Tin of 10" };
  const results = {
    cannabinoids: gummyCannabinoids(batch),
    microbials: microbials({}),
    water_activity: waterActivity("0.604"),
  };
  return {
    fields: { name, type_id: TYPES.gummy, batch_id: `GM-${200 + batch}`, ...portions, ...words },
    package: "edible",
    results,
  };
}

function extract(
  name: string,
  profile: "distillate" | "resin",
  batch: number,
  residues: Record<string, string>,
): DemoSample {
  const type_id = profile === "resin" ? TYPES.liveResin : TYPES.cartridge;
  const results = {
    cannabinoids: cannabinoids(profile, batch),
    pesticides: pesticides(),
    solvents: solvents(residues),
    metals: metals({ lead: "0.084" }),
    microbials: microbials({}),
    mycotoxins: mycotoxins(),
  };
  return { fields: { name, type_id, batch_id: `EX-${300 + batch}` }, package: "concentrate", results };
}

function hemp(field: string, batch: number): DemoSample {
  const fields = {
    name: `${field}, pre-harvest`,
    type_id: TYPES.preHarvest,
    strain_name: "Specimen No. 7",
    lot_id: field,
    sampler: "Demo Sampling Agent",
  };
  return {
    fields,
    package: "hemp",
    results: { cannabinoids: hempCannabinoids(batch), moisture: moisture("12.4") },
  };
}

function potency(name: string, type_id: number, results?: Assays): DemoSample {
  return { fields: { name, type_id }, package: "potency", results };
}

const FAILED = flower("Placeholder Punch", 11, {
  ...flowerResults(11),
  pesticides: pesticides({ myclobutanil: "0.342" }),
});

/** Its certificate no longer matches it, so it waits in the queue for a reissue. */
const RECOUNTED: DemoSample = {
  ...gummy("Raspberry gummies 1:1", 1),
  laterEdit: { servings_per_container: "20", container_description: "Tin of 20" },
};

/** Recounted, it is over the limit for a tin, so its certificate is suspended. */
const SUSPENDED: DemoSample = {
  ...gummy("Farm stand gummies 1:1", 3),
  laterEdit: { servings_per_container: "24", container_description: "Tin of 24" },
};

/** Its lead passes only by a more lenient limit than the set's, which its certificate states. */
const LEAD = metals({ lead: "0.62" });
const DEPARTING = flower("Mock Orange", 15, {
  ...flowerResults(15),
  metals: {
    ...LEAD,
    compounds: LEAD.compounds.map((row) => (row.name === "lead" ? { ...row, limit: "1" } : row)),
  },
});

const AMENDED: DemoSample = {
  ...potency("Sugar trim", TYPES.trim, { cannabinoids: cannabinoids("flower", 12), terpenes: terpenes(12) }),
  amendment: {
    results: { cannabinoids: cannabinoids("trim", 12), terpenes: terpenes(12) },
    why: "Cannabinoids were recalculated: the first report used the wrong dilution factor.",
  },
};

/** Oldest first. An order is due a week after it was placed, so an older one in progress is overdue. */
// biome-ignore format: a table
export const ORDERS: readonly DemoOrder[] = [
  { client: "farm", daysAgo: 150, stage: "completed", samples: [harvest(1)] },
  { client: "farm", daysAgo: 121, stage: "completed", samples: [harvest(2)] },
  { client: "hempGrower", daysAgo: 98, stage: "completed", samples: [hemp("North field", 1), hemp("River field", 2)] },
  { client: "farm", daysAgo: 90, stage: "completed", samples: [harvest(3)] },
  { client: "farm", daysAgo: 62, stage: "completed", samples: [harvest(4), FAILED] },
  { client: "extractor", daysAgo: 41, stage: "completed", samples: [extract("Citrus cartridge, 1 g", "distillate", 1, { ethanol: "212" })] },
  { client: "farm", daysAgo: 33, stage: "completed", samples: [harvest(5), AMENDED] },
  { client: "kitchen", daysAgo: 24, stage: "completed", samples: [RECOUNTED] },
  { client: "farm", daysAgo: 22, stage: "completed", samples: [DEPARTING], override_reason: "The buyer's state allows 1 ppm of lead." },
  { client: "farm", daysAgo: 20, stage: "completed", samples: [SUSPENDED] },
  { client: "extractor", daysAgo: 18, stage: "canceled", samples: [potency("Pre-roll trial", TYPES.preRoll)] },
  { client: "extractor", daysAgo: 12, stage: "in_progress", samples: [extract("Demo Dream live resin", "resin", 2, { butanes: "6140" })] },
  { client: "farm", daysAgo: 10, stage: "in_progress", samples: [{ ...flower("Test Pattern", 13, { cannabinoids: cannabinoids("flower", 13) }), goesAhead: true }] },
  { client: "farm", daysAgo: 8, stage: "completed", samples: [harvest(6)] },
  { client: "extractor", daysAgo: 6, stage: "completed", samples: [extract("Berry cartridge, 1 g", "distillate", 3, { ethanol: "180" })],
    hold: { reason: "The client's license number is being confirmed.", message: "Please send us your renewed license." } },
  { client: "kitchen", daysAgo: 5, stage: "in_progress", samples: [gummy("Mango gummies 1:1", 2)] },
  { client: "farm", daysAgo: 4, stage: "in_progress", samples: [harvest(7), potency("House pre-roll, 1 g", TYPES.preRoll)] },
  { client: "hempGrower", daysAgo: 1, stage: "placed", samples: [{ ...hemp("South field", 3), results: undefined }] },
  { client: "farm", daysAgo: 0, stage: "placed", samples: [flower("Placeholder Punch", 14), potency("Trim for extraction", TYPES.trim)] },
];
