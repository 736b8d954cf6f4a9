import { ABSENT_IN_1_G, EXEMPT, each, type PackRow, ruleText, type Source, type Table } from "./table.ts";

const valid_from = "2022-11-07";

const TRANSCRIPTION: Source = {
  source: "a transcription in github.com/drawmeanelephant/thermalextractiondevices.com",
  second_hand: true,
  known_to: "2026-08-09",
};

// biome-ignore format: a table
const CATEGORY_I = [
  "aldicarb", "carbofuran", "chlordane", "chlorfenapyr", "chlorpyrifos", "coumaphos", "daminozide",
  "dichlorvos", "dimethoate", "ethoprophos", "etofenprox", "fenoxycarb", "fipronil", "imazalil",
  "methiocarb", "parathion_methyl", "mevinphos", "paclobutrazol", "propoxur", "spiroxamine", "thiacloprid",
];

/** In ppm, for inhalable products and for all others. */
// biome-ignore format: a table
const CATEGORY_II: Record<string, [inhalable: string, other: string]> = {
  abamectin: ["0.1", "0.3"], acephate: ["0.1", "5"], acequinocyl: ["0.1", "4"], acetamiprid: ["0.1", "5"],
  azoxystrobin: ["0.1", "40"], bifenazate: ["0.1", "5"], bifenthrin: ["3", "0.5"], boscalid: ["0.1", "10"],
  captan: ["0.7", "5"], carbaryl: ["0.5", "0.5"], chlorantraniliprole: ["10", "40"],
  clofentezine: ["0.1", "0.5"], cyfluthrin: ["2", "1"], cypermethrin: ["1", "1"], diazinon: ["0.1", "0.2"],
  dimethomorph: ["2", "20"], etoxazole: ["0.1", "1.5"], fenhexamid: ["0.1", "10"],
  fenpyroximate: ["0.1", "2"], flonicamid: ["0.1", "2"], fludioxonil: ["0.1", "30"],
  hexythiazox: ["0.1", "2"], imidacloprid: ["5", "3"], kresoxim_methyl: ["0.1", "1"],
  malathion: ["0.5", "5"], metalaxyl: ["2", "15"], methomyl: ["1", "0.1"], myclobutanil: ["0.1", "9"],
  naled: ["0.1", "0.5"], oxamyl: ["0.5", "0.2"], pentachloronitrobenzene: ["0.1", "0.2"],
  permethrin: ["0.5", "20"], phosmet: ["0.1", "0.2"], piperonyl_butoxide: ["3", "8"],
  prallethrin: ["0.1", "0.4"], propiconazole: ["0.1", "20"], pyrethrins: ["0.5", "1"],
  pyridaben: ["0.1", "3"], spinetoram: ["0.1", "3"], spinosad: ["0.1", "3"], spiromesifen: ["0.1", "12"],
  spirotetramat: ["0.1", "13"], tebuconazole: ["0.1", "2"], thiamethoxam: ["5", "4.5"],
  trifloxystrobin: ["0.1", "30"],
};

// biome-ignore format: a table
const SOLVENTS = {
  "1_2_dichloro_ethane": "1.0", benzene: "1.0", chloroform: "1.0", ethylene_oxide: "1.0",
  dichloro_methane: "1.0", trichloroethene: "1.0", acetone: "5000", acetonitrile: "410", n_butane: "5000",
  ethyl_acetate: "5000", ethyl_ether: "5000", heptane: "5000", n_hexane: "290", methanol: "3000",
  n_pentane: "5000", propane: "5000", toluene: "890", xylenes: "2170",
};

const ASPERGILLI = [
  "aspergillus_fumigatus",
  "aspergillus_flavus",
  "aspergillus_niger",
  "aspergillus_terreus",
];

function contaminants(inhalable: boolean): Table[] {
  const pesticides = {
    ...TRANSCRIPTION,
    category: "pesticides",
    units: "ppm",
    valid_from,
    valid_until: "2026-09-30",
  } as const;
  const categoryII = Object.entries(CATEGORY_II).map(([name, limits]) => [name, limits[inhalable ? 0 : 1]]);
  return [
    {
      ...pesticides,
      citation: "4 CCR 15719, Category I",
      limits: each(CATEGORY_I, { limit: "0", limit_text: "Not detected", max_loq: "0.1" }),
    },
    { ...pesticides, citation: "4 CCR 15719, Category II", limits: Object.fromEntries(categoryII) },
    {
      ...ruleText("govt.westlaw.com/calregs", valid_from),
      category: "metals",
      units: "ppm",
      citation: "4 CCR 15723(c)",
      valid_from,
      limits: inhalable
        ? { cadmium: "0.2", lead: "0.5", arsenic: "0.2", mercury: "0.1" }
        : { cadmium: "0.5", lead: "0.5", arsenic: "1.5", mercury: "3.0" },
    },
    {
      ...TRANSCRIPTION,
      category: "microbials",
      units: "cfu/g",
      citation: inhalable ? "4 CCR 15720(c)" : "4 CCR 15720(d)",
      valid_from,
      limits: each(["shiga_toxin_ecoli", "salmonella", ...(inhalable ? ASPERGILLI : [])], ABSENT_IN_1_G),
    },
    {
      ...TRANSCRIPTION,
      category: "mycotoxins",
      units: "ppb",
      citation: "4 CCR 15721(c)",
      valid_from,
      limits: { total_aflatoxins: "20", ochratoxin_a: "20" },
    },
    {
      ...TRANSCRIPTION,
      category: "foreign_matter",
      units: "%",
      citation: "4 CCR 15722(e)",
      valid_from,
      limits: {
        ...each(["sand_soil_cinders_dirt", "mold", "imbedded"], { limit_text: "25 % of the sample's area" }),
        ...each(["insect_fragments", "hair", "mammal_excrement"], { limit_text: "1 per 3 g" }),
      },
    },
  ];
}

function solvents(...exempt: string[]): Table {
  return {
    ...ruleText("casetext.com", "2024-04-26"),
    category: "solvents",
    units: "ppm",
    citation: "4 CCR 15718(c)",
    valid_from,
    limits: { ...SOLVENTS, ethanol: "5000", isopropanol: "5000", ...each(exempt, EXEMPT) },
  };
}

function waterActivity(limit: string, citation: string): Table {
  const source = ruleText("rogowaylaw.com", null);
  return {
    ...source,
    category: "water_activity",
    units: "aw",
    citation,
    valid_from,
    limits: { water_activity: limit },
  };
}

const LACKS = [
  "The pesticide limits in force from 2026-10-01, and those from 2028-04-01.",
  "The caps on THC in a serving and a package.",
  "Figures for foreign matter: its limits are in words, so each result needs the finding pass or fail.",
];

function pack(id: string, product: string, tables: Table[]): PackRow {
  return { id: `ca-${id}`, state: "ca", name: `California: ${product}`, tables, lacks: LACKS };
}

const [INHALABLE, OTHER] = [contaminants(true), contaminants(false)];
const DRY_FLOWER = waterActivity("0.65", "4 CCR 15717(a)(1)");

export const CALIFORNIA: readonly PackRow[] = [
  pack("flower", "flower", [...INHALABLE, DRY_FLOWER]),
  pack("pre-roll", "pre-rolls", [...INHALABLE, solvents(), DRY_FLOWER]),
  pack("inhalable", "other inhalable products", [...INHALABLE, solvents()]),
  pack("solid-edible", "solid edibles", [...OTHER, solvents(), waterActivity("0.85", "4 CCR 15717(b)")]),
  pack("tincture", "tinctures", [...OTHER, solvents("ethanol")]),
  pack("topical", "topicals", [...OTHER, solvents("ethanol", "isopropanol")]),
  pack("other", "other products that are not inhaled", [...OTHER, solvents()]),
];
