import { ABSENT_IN_1_G, below, EXEMPT, each, type PackRow, ruleText, type Table } from "./table.ts";

const PATHOGENIC_E_COLI = "An exact match for pathogenic E. coli, which is given as the narrower STEC.";
const MYCOTOXINS = {
  category: "mycotoxins",
  units: "ppb",
  limits: below({ total_aflatoxins: "20", ochratoxin_a: "20" }),
} as const;
const MICROBIALS = { category: "microbials", units: "cfu/g" } as const;

const LA_RULE = { ...ruleText("casetext.com", "2024-11-20"), citation: "LAC 51:XXIX.713(F)" };
const LA_HEMP_RULE = { ...ruleText("law.cornell.edu", null), citation: "LAC 49:I.519(C)(7)" };
const LA_SOLVENTS = {
  butanes: "800",
  heptanes: "500",
  benzene: "1",
  toluene: "1",
  hexanes: "10",
  xylenes: "1",
};
const LA_WITH_ETHANOL = {
  category: "solvents",
  units: "ppm",
  limits: below({ ...LA_SOLVENTS, ethanol: "5000" }),
} as const;
const LA_MEDICAL: Table[] = [
  {
    ...LA_RULE,
    category: "metals",
    units: "ppm",
    limits: below({ arsenic: "10", cadmium: "4.1", lead: "10", mercury: "2" }),
  },
  {
    ...LA_RULE,
    ...MICROBIALS,
    limits: below({ yeast_and_mold: "10000", shiga_toxin_ecoli: "1", salmonella: "1" }),
  },
  { ...LA_RULE, ...MYCOTOXINS, limits: below({ total_aflatoxins: "20", total_ochratoxins: "20" }) },
];
const LA_LACKS = ["Pesticides, and every assay that is not listed.", PATHOGENIC_E_COLI];
const ONLY_SOLVENTS = ["Pesticides, and every other assay but solvents."];

const MN_RULE = { ...ruleText("revisor.mn.gov", "2022-06-15"), valid_from: "2022-06-15" };
const ND_RULE = { ...ruleText("casetext.com", "2024-10-01"), valid_from: "2018-04-01" };
const ONLY_MICROBES = "Every assay but microbials and mycotoxins.";

function northDakota(id: string, product: string, counts: Record<string, string>): PackRow {
  const limits = { ...counts, ...each(["shiga_toxin_ecoli", "salmonella"], ABSENT_IN_1_G) };
  const tables = [
    { ...ND_RULE, ...MICROBIALS, citation: "N.D. Admin. Code 33-44-01-48(2)", limits },
    { ...ND_RULE, ...MYCOTOXINS, citation: "N.D. Admin. Code 33-44-01-48(3)" },
  ];
  return {
    id,
    state: "nd",
    name: `North Dakota: ${product}`,
    tables,
    lacks: [ONLY_MICROBES, PATHOGENIC_E_COLI],
  };
}

export const OTHER_STATES: readonly PackRow[] = [
  {
    id: "la-medical-plant",
    state: "la",
    name: "Louisiana: medical plant material",
    tables: LA_MEDICAL,
    lacks: LA_LACKS,
  },
  {
    id: "la-medical-product",
    state: "la",
    name: "Louisiana: other medical products",
    tables: [...LA_MEDICAL, { ...LA_RULE, ...LA_WITH_ETHANOL }],
    lacks: LA_LACKS,
  },
  {
    id: "la-hemp-product",
    state: "la",
    name: "Louisiana: hemp products other than flower and topicals",
    tables: [{ ...LA_HEMP_RULE, ...LA_WITH_ETHANOL }],
    lacks: ONLY_SOLVENTS,
  },
  {
    id: "la-hemp-topical",
    state: "la",
    name: "Louisiana: hemp topicals",
    tables: [{ ...LA_HEMP_RULE, ...LA_WITH_ETHANOL, limits: { ...below(LA_SOLVENTS), ethanol: EXEMPT } }],
    lacks: ONLY_SOLVENTS,
  },
  {
    id: "mn-medical-flower",
    state: "mn",
    name: "Minnesota: medical flower",
    tables: [
      {
        ...MN_RULE,
        ...MICROBIALS,
        citation: "Minn. R. 4770.3021, subp. 2",
        limits: {
          ...below({
            aerobic_bacteria: "100000",
            yeast_and_mold: "10000",
            coliforms: "1000",
            btgn_bacteria: "1000",
          }),
          ...each(["ecoli", "salmonella"], ABSENT_IN_1_G),
        },
      },
      {
        ...MN_RULE,
        ...MYCOTOXINS,
        citation: "Minn. R. 4770.3021, subp. 3",
        limits: { ...MYCOTOXINS.limits, b1: "5" },
      },
    ],
    lacks: [ONLY_MICROBES],
  },
  northDakota("nd-medical-concentrate", "medical concentrates", {
    aerobic_bacteria: "10000",
    yeast_and_mold: "1000",
    coliforms: "100",
    btgn_bacteria: "100",
  }),
  northDakota("nd-medical-product", "medical products", {
    aerobic_bacteria: "100000",
    yeast_and_mold: "10000",
    coliforms: "1000",
    btgn_bacteria: "1000",
  }),
  {
    id: "ut-medical",
    state: "ut",
    name: "Utah: medical mycotoxins",
    tables: [{ ...ruleText("law.cornell.edu", null), ...MYCOTOXINS, citation: "Utah Admin. Code R66-3-12" }],
    lacks: [
      "Every assay but mycotoxins.",
      'A ruling on a result of exactly 20 ppb: the text says "exceed" and its table "<20". Here it fails.',
    ],
  },
];
