import { distinctRows } from "../../../src/rules/results/assays.ts";
import { shownVerdict } from "../../../src/rules/results/shown.ts";
import "./lab-data.css";
import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import type { CategoryResult, LabData } from "../api/client.ts";
import { Verdict } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { AssayTables } from "./assay-tables.tsx";
import { aboutAssay, assaysOf, isUneventful } from "./figures.ts";

const LONG_TABLE = 20;

/** Every assay of some results, exactly as the server worked them out. */
export function ResultsView({ categories }: Pick<LabData, "categories">): ReactNode {
  return assaysOf(categories).map(([name, result]) => <AssayCard key={name} name={name} result={result} />);
}

/** What the figures prove, whatever the lab declared. */
export function AssayVerdict({ result }: { result: CategoryResult }): ReactNode {
  return (
    <Verdict status={shownVerdict(result)} undecided={distinctRows(result).some((row) => row.undecided)} />
  );
}

function AssayCard({ name, result }: { name: AssayCategory; result: CategoryResult }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const { title } = CATEGORIES[name];
  const { footnote } = result.info_fields;
  const all = distinctRows(result);
  const folded =
    all.length > LONG_TABLE && !unfolded ? all.filter((row) => isUneventful(row) && !("formula" in row)) : [];
  const rows = all.filter((row) => !folded.includes(row));
  return (
    <Card flush title={title} description={aboutAssay(result)} actions={<AssayVerdict result={result} />}>
      <AssayTables title={title} rows={rows} />
      {folded.length > 0 && (
        <button type="button" className="assay-note" onClick={() => setUnfolded(true)}>
          Show {folded.length} not detected
        </button>
      )}
      {footnote && <p className="assay-note">{footnote}</p>}
    </Card>
  );
}
