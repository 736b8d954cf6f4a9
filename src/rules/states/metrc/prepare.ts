import type { Catalog } from "../../catalog/compound.ts";
import type { MetrcBlocker } from "../../checks/checks.ts";
import type { Problem, RowFault, StateFacts } from "../../checks/facts.ts";
import { blockersAt } from "../../checks/table.ts";
import type { Results } from "../../results/lab-data.ts";
import { FAILED } from "../../results/statuses.ts";
import { isResearchName, type MappedTest } from "./mapping.ts";
import { counts, type FilingRows, filingRows, type MetrcRow, type RowSource } from "./rows.ts";
import { unitConflict } from "./suggest.ts";

export interface FilingSource extends StateFacts, Pick<RowSource, "quantities" | "conventions"> {
  /** The sample's test packages, each with its mapping if it has one. */
  packages: readonly { name: string; tests: readonly MappedTest[] | undefined }[];
  sentVersions: readonly number[];
  /** The other samples with this tag that have gone to Metrc, each with its names if those are known. */
  sameTag: readonly { id: string; names: readonly string[] | null }[];
}

export interface PreparedFiling extends Omit<FilingRows, "faults"> {
  blockers: MetrcBlocker[];
}

/** The rows for a sample's results, and all that keeps them from going out. A name with a blocker has no row. */
export function prepareFiling(source: FilingSource): PreparedFiling {
  const { results, isResearch, catalog } = source;
  const { tests, faults } = results ? testsOf(source.packages) : { tests: [], faults: [] };
  const { rows, asked, faults: inRows } = filingRows({ ...source, tests });
  faults.push(...inRows);
  const namesIn = (problem: Problem) => namesOf(problem, tests, catalog);
  const isAmong = (names: readonly string[]) => (row: MetrcRow) => names.includes(row.LabTestTypeName);
  const found = blockersAt("metrc", {
    ...source,
    faults,
    filed: faults.length > 0 ? undefined : rows,
    complianceName: tests.find(({ name }) => !isResearchName(name))?.name ?? null,
    filedUnderTag: source.sameTag.flatMap(({ id, names }) => (!names || rows.some(isAmong(names)) ? id : [])),
    // Metrc passes a package whose compliance rows all pass, whatever was left out of them.
    statesPass: (problem) =>
      (results?.status !== FAILED && !isResearch) ||
      rows.filter(isAmong(namesIn(problem))).some((row) => row.Passed),
  });

  // A name keeps its first blocker, since the later ones follow from it.
  const blocked = new Set<string>();
  const blockers = found.flatMap((problem) => {
    const names = namesIn(problem);
    const name = names.find((each) => !blocked.has(each));
    for (const each of names) blocked.add(each);
    return names.length > 0 && !name
      ? []
      : { code: problem.code, message: problem.message, ...(name && { name }) };
  });
  return { rows: rows.filter((row) => !blocked.has(row.LabTestTypeName)), asked, blockers };
}

/** The names whose rows a problem is about. */
function namesOf(
  { name, category, compounds }: Problem,
  tests: readonly MappedTest[],
  catalog: Catalog,
): string[] {
  if (!compounds) return name ? [name] : [];
  const isAbout = ({ compound }: MappedTest) =>
    !compound || compounds === "all" || compounds.some((part) => counts(compound, part, catalog));
  return tests.filter((test) => test.category === category && isAbout(test)).map((test) => test.name);
}

/** The last day of testing, or null if no assay gives one. */
export function lastTested({ categories }: Results): string | null {
  const days = Object.values(categories).flatMap(({ info_fields }) => info_fields.date_tested ?? []);
  return days.map(String).toSorted().at(-1) ?? null;
}

function testsOf(packages: FilingSource["packages"]): { tests: MappedTest[]; faults: RowFault[] } {
  const tests = new Map<string, MappedTest>();
  const faults: RowFault[] = [];
  if (packages.length === 0) {
    faults.push({
      kind: "no_mapping",
      category: null,
      message: "The sample has no test package, so no names to file under.",
    });
  }
  for (const { name, tests: own } of packages) {
    if (!own) {
      const message = `The test package ${name} is not mapped to Metrc's names. Map it, to none if nothing of it is filed.`;
      faults.push({ kind: "no_mapping", category: null, message });
    }
    for (const test of own ?? []) {
      const other = tests.get(test.name) ?? test;
      if (
        other.category !== test.category ||
        other.compound !== test.compound ||
        other.units !== test.units ||
        other.basis !== test.basis
      ) {
        const message = `The sample's test packages give ${test.name} different meanings. Correct a mapping.`;
        faults.push({ kind: "conflicting_mapping", category: null, message, name: test.name });
      }
      const conflict = unitConflict(test);
      if (conflict) {
        const message = `${test.name} ${conflict} Correct the mapping of ${name}.`;
        faults.push({ kind: "conflicting_mapping", category: null, message, name: test.name });
      }
      tests.set(test.name, { ...other, required: other.required || test.required });
    }
  }
  return { tests: [...tests.values()], faults };
}
