import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BUILT_IN_CATALOG, createCatalog } from "../../src/rules/catalog/catalog.ts";
import { type MatchOptions, matchName } from "../../src/rules/spreadsheets/compounds/match-name.ts";

const matched = (printed: string, options?: MatchOptions) =>
  matchName(printed, BUILT_IN_CATALOG, options).compound?.name ?? null;

function suggested(printed: string, options?: MatchOptions) {
  const match = matchName(printed, BUILT_IN_CATALOG, options);
  return match.compound ? `matched ${match.compound.name}` : match.suggestions.map(({ name }) => name);
}

// biome-ignore format: a table
const SPELLINGS: Record<string, Record<string, string>> = {
  "Greek letters and their stand-ins": {
    "Δ9-THC": "d9_thc", "Δ⁹-THC": "d9_thc", "Delta-8 THC": "d8_thc", "△8 THCV": "d8_thcv", D10THC: "d10_thc",
    "b-Myrcene": "beta_myrcene", "ß-Pinene": "beta_pinene", "ɣ-Eudesmol": "gamma_eudesmol", betaelemene: "beta_elemene",
    "ρ-Cymene": "p_cymene", "para-Xylene": "p_xylene", "lambda cyhalothrin": "lambda_cyhalothrin",
  },
  "stereo prefixes": {
    "(1S)-(−)-β-Pinene": "beta_pinene", "(1R)-(+)-Camphor": "camphor", "DL-Menthol": "menthol", "(±)-Linalool": "linalool",
    "(1R)-endo-(+)-Fenchyl alcohol": "fenchol", "(E)-β-Ocimene": "trans_ocimene", "(Z)-Nerolidol": "cis_nerolidol",
    "(9S)-HHC": "9s_hhc", "(6aR,9R)-delta-10-THC": "9r_d10_thc", "n-Butyl acetate": "butyl_acetate",
  },
  "punctuation, spacing and ornaments": {
    " cbg-a ": "cbga", "THCV-A": "thcva", "MGK 264": "mgk_264", "4,4′-DDE": "p_p_dde", "Aflatoxin B₁": "b1",
    "Boscalid*": "boscalid", "Ocimene¹": "ocimene", "Lead [µg/kg]": "lead", "CBN (mg/serving)": "cbn", "m+p-Xylene": "m_p_xylene",
  },
  "word order": {
    "Nerolidol, trans": "trans_nerolidol", "THC (Δ8)": "d8_thc", "Pinene alpha": "alpha_pinene", "HHC (9R)": "9r_hhc",
    "Hexane, 3-methyl-": "3_methylhexane", "THC, total": "total_thc", "Methyl thiophanate": "thiophanate_methyl",
  },
  "a name given twice": {
    "Cannabidiol (CBD)": "cbd", "CBDV - cannabidivarin": "cbdv", "CBL: Cannabicyclol": "cbl", "Nickel (NI)": "nickel",
    "Δ9-Tetrahydrocannabinolic Acid (THCA-A)": "thca", "Isopropyl alcohol (IPA) 67-63-0": "isopropanol",
    "Spinetoram (Spinetoram J)": "spinetoram_j", "CBGA - cannabigerollic acid": "cbga",
  },
  "CAS numbers": { "13956-29-1": "cbd", "CAS No. 78-70-6": "linalool", "5989-27-5": "limonene", "Naled (CAS 300-76-5)": "naled" },
  "plurals, totals and groups": {
    Xylene: "xylenes", "Total Hexane": "hexanes", "Nitrate": "nitrates", "Cypermethrin (sum of isomers)": "cypermethrin",
    "Total Yeast Count": "yeast", "Yeasts and Moulds": "yeast_and_mold", "Total Aflatoxins (B1+B2+G1+G2)": "total_aflatoxins",
    "Xylenes (o, m, p)": "xylenes", "Permethrin (cis & trans)": "permethrin", "Pyrethrin 2": "pyrethrin_ii",
  },
  "elements and species": {
    Pb: "lead", "111Cd": "cadmium", "75 As [He]": "arsenic", "P. aeruginosa": "pseudomonas_aeruginosa", "Listeria species": "listeria",
    "Salmonella (in 25 g)": "salmonella", "Listeria /25g": "listeria", "STEC per 1 g": "shiga_toxin_ecoli", "Total Coliforms (CC)": "coliforms",
  },
};

describe("a name as a lab prints it", () => {
  it.each(Object.entries(SPELLINGS))("matches through %s", (_, spellings) => {
    expect(Object.fromEntries(Object.keys(spellings).map((name) => [name, matched(name)]))).toEqual(
      spellings,
    );
  });

  it("matches every compound by each name, CAS number and letter case that the catalog gives it", () => {
    for (const { name, displayName, synonyms, cas, otherCas = [] } of BUILT_IN_CATALOG.compounds) {
      const spellings = [name, displayName, name.toUpperCase(), ...synonyms, ...otherCas];
      const shouted = [displayName, ...synonyms].map((spelling) => spelling.toUpperCase());
      for (const spelling of [...spellings, ...shouted, ...(cas ? [cas, `${displayName} (${cas})`] : [])]) {
        expect(matched(spelling), spelling).toBe(name);
      }
    }
  });

  it("matches a compound that an operator added by the same rules", () => {
    const added = { name: "alpha_guaiene", displayName: "α-Guaiene", synonyms: [], otherCategories: [] };
    const catalog = createCatalog([{ ...added, category: "terpenes" }]);
    expect(matchName("(-)-a-Guaiene", catalog).compound?.name).toBe("alpha_guaiene");
  });
});

// biome-ignore format: a table
const DOUBTFUL: Record<string, string[]> = {
  "halves that disagree": ["CBD (cannabidiolic acid)", "THCV - tetrahydrocannabivarinic acid", "Δ8-THC (tetrahydrocannabinol)",
    "Lead (Cd)", "Linalool (80-56-8)", "Linalool (126-91-0)", "CBD (cannabidiolic)", "Ethanol (methanal)"],
  "two substances in one row": ["THC + THCA", "Δ8/Δ9-THC", "CBD(A)", "THC/A", "α- and β-Pinene", "Aflatoxin B1 + B2", "CBD:THC"],
  "part of a group": ["Aflatoxins (B1, B2)", "Total Aflatoxins (B1)", "Xylenes (o, m)", "Pyrethrins I", "δ-Terpineol"],
  "a total of something else": ["Total CBL", "Total THCA", "Total Δ8-THC", "CBDs", "Terpenes", "Total caryophyllene", "THC per 100 g"],
  "an internal standard": ["THC-d3", "THC-d9", "CBD-D3", "Δ9-THC-d9", "Toluene-d8", "Myclobutanil-d4", "13C-Aflatoxin B1"],
  "a relative that is not listed": ["THCA-B", "Δ7-THC", "THC-COOH", "Fipronil sulfone", "δ-Lindane", "Chromium VI", "Methylmercury",
    "1-Methyl-2-propanol", "1,3-Dichloroethane", "(1S,2S,5R)-Menthol", "N-Nitrate", "Nitrite", "Salmonella typhi", "Metalaxyl-M"],
  "an isomer left unsaid": ["Pinene", "Terpinene", "Cymene", "Propanol", "Dichloroethane", "Parathion", "a-THC", "o-THC"],
  "no compound at all": ["", "   ", "Total", "Sample", "N", "NA", "mg", "%", "9", "constructor", "__proto__", "THC ".repeat(500)],
};

describe("a name in doubt", () => {
  it.each(Object.entries(DOUBTFUL))("is never matched: %s", (_, names) => {
    expect(names.filter((name) => matched(name) !== null)).toEqual([]);
  });

  it.each([
    ["Myclobutanyl", "myclobutanil"],
    ["Gama-Terpinene", "gamma_terpinene"],
    ["Cadmuim", "cadmium"],
    ["Spirotetramate (NH4 adduct)", "spirotetramat"],
    ["THCVAA", "thcva"],
  ])("%s gets the suggestion %s", (printed, nearest) => {
    expect(suggested(printed)[0]).toBe(nearest);
  });

  it("gets no suggestion when nothing is close", () => {
    expect(["Injection volume", "TestInterims"].flatMap((name) => suggested(name))).toEqual([]);
  });

  it("is not matched after any slip inside a long word, unless that spells another listed name", () => {
    const names = BUILT_IN_CATALOG.compounds
      .map(({ name }) => name)
      .filter((name) => /^[a-z]{8,}$/.test(name));
    const slip = fc.tuple(
      fc.constantFrom(...names),
      fc.integer({ min: 1, max: 6 }),
      fc.stringMatching(/^[a-z]?$/),
    );
    fc.assert(
      fc.property(slip, ([name, at, letter]) => {
        const typed = name.slice(0, at) + letter + name.slice(at + 1);
        expect(matched(typed)).toBe(BUILT_IN_CATALOG.find(typed)?.name ?? null);
      }),
      { seed: 7, numRuns: 150 },
    );
  });
});

describe("a category", () => {
  it("keeps matches and suggestions inside it", () => {
    expect(suggested("Lead", { category: "cannabinoids" })).toEqual([]);
    expect(matched("Zinc", { category: "nutrients" })).toBe("zinc");
  });

  it("lets an element be named by a one-letter symbol", () => {
    expect([matched("K", { category: "nutrients" }), matched("K")]).toEqual(["potassium", null]);
  });
});

describe("a lab's alias", () => {
  const aliases = new Map([
    ["Peak 7", "cbn"],
    ["Heptane", "heptanes"],
    ["Gone", "no_such_compound"],
  ]);

  it("matches in any letter case, with or without a unit", () => {
    expect(["peak  7", "PEAK 7 (%)", "Peak 77"].map((name) => matched(name, { aliases }))).toEqual([
      "cbn",
      "cbn",
      null,
    ]);
  });

  it("comes before the rules", () => {
    expect(matched("Heptane", { aliases })).toBe("heptanes");
  });

  it("matches nothing when its compound is unknown or of another category", () => {
    expect([matched("Gone", { aliases }), matched("Peak 7", { aliases, category: "metals" })]).toEqual([
      null,
      null,
    ]);
  });
});
