import { below, type PackRow, ruleText, type Table } from "./table.ts";

// biome-ignore format: a table
const PESTICIDES_TO_PYRIDABEN = {
  abamectin: "0.50", acephate: "0.40", acequinocyl: "2.0", acetamiprid: "0.20", aldicarb: "0.40",
  azoxystrobin: "0.20", bifenazate: "0.20", bifenthrin: "0.20", boscalid: "0.40", carbaryl: "0.20",
  carbofuran: "0.20", chlorantraniliprole: "0.20", chlorfenapyr: "1.0", chlorpyrifos: "0.20",
  clofentezine: "0.20", cyfluthrin: "1.0", cypermethrin: "1.0", daminozide: "1.0", dichlorvos: "0.10",
  diazinon: "0.20", dimethoate: "0.20", ethoprophos: "0.20", etofenprox: "0.40", etoxazole: "0.20",
  fenoxycarb: "0.20", fenpyroximate: "0.40", fipronil: "0.40", flonicamid: "1.0", fludioxonil: "0.40",
  hexythiazox: "1.0", imazalil: "0.20", imidacloprid: "0.40", kresoxim_methyl: "0.40", malathion: "0.20",
  metalaxyl: "0.20", methiocarb: "0.20", methomyl: "0.40", parathion_methyl: "0.20", mgk_264: "0.20",
  myclobutanil: "0.20", naled: "0.50", oxamyl: "1.0", paclobutrazol: "0.40", permethrin: "0.20",
  phosmet: "0.20", piperonyl_butoxide: "2.0", prallethrin: "0.20", propiconazole: "0.40", propoxur: "0.20",
  pyrethrins: "1.0", pyridaben: "0.20",
};

// biome-ignore format: a table
const LATER_PESTICIDES = {
  spinosad: "0.2", spiromesifen: "0.2", spirotetramat: "0.2", spiroxamine: "0.4", tebuconazole: "0.4",
  thiacloprid: "0.2", thiamethoxam: "0.2", trifloxystrobin: "0.2",
};

const QUALITY = {
  ...ruleText("regulations.justia.com", "2024-09-15"),
  citation: "WAC 314-55-102(3)",
  valid_from: "2022-04-02",
};
const PESTICIDES = {
  category: "pesticides",
  units: "ppm",
  citation: "WAC 314-55-108",
  valid_from: "2022-07-09",
} as const;

const FOR_ALL: Table[] = [
  { ...PESTICIDES, ...ruleText("lawfilesext.leg.wa.gov", "2022-07-09"), limits: PESTICIDES_TO_PYRIDABEN },
  {
    ...PESTICIDES,
    source: "a lab's certificate of 2022, for the last eight",
    second_hand: true,
    known_to: "2022-07-09",
    limits: LATER_PESTICIDES,
  },
  {
    ...QUALITY,
    category: "mycotoxins",
    units: "ppb",
    limits: { total_aflatoxins: "20", ochratoxin_a: "20" },
  },
];

function microbials(btgn_bacteria: string): Table {
  const limits = { btgn_bacteria, ...below({ shiga_toxin_ecoli: "1", salmonella: "1" }) };
  return { ...QUALITY, category: "microbials", units: "cfu/g", limits };
}

const LACKS = [
  "Solvents, heavy metals, water activity and foreign matter.",
  "The limit for pesticides that the rule does not list, and any listed after trifloxystrobin.",
  "The amendments that were proposed in 2025.",
  "An exact match for pyrethrins: the rule sums I and II, and Assay adds cinerins and jasmolins if they are reported.",
];

export const WASHINGTON: readonly PackRow[] = [
  {
    id: "wa-unprocessed-plant",
    state: "wa",
    name: "Washington: unprocessed plant material",
    tables: [...FOR_ALL, microbials("10000")],
    lacks: LACKS,
  },
  {
    id: "wa-processed-plant",
    state: "wa",
    name: "Washington: processed plant material",
    tables: [...FOR_ALL, microbials("1000")],
    lacks: LACKS,
  },
];
