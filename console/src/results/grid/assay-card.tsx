import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { flagValue } from "../../../../src/rules/results/read-values.ts";
import { AssayVerdict } from "../../lab-data/results-view.tsx";
import { Checkbox } from "../../ui/fields.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Messages } from "../../ui/messages.tsx";
import { Card } from "../../ui/page.tsx";
import { placeOf, SKIP_COA, withRemoval } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";
import { Grid } from "./grid.tsx";
import { AddField, InfoFields } from "./info-fields.tsx";
import { Unlimited } from "./unlimited.tsx";

interface Props {
  category: CategoryName;
  work: Workbench;
  check: Check;
  catalog: Catalog;
}

export function AssayCard({ category, work, check, catalog }: Props): ReactNode {
  const { title, fields } = CATEGORIES[category];
  const result = check.results?.categories[category];
  const unplaced = [...check.faults].flatMap(([address, message]) => {
    const place = placeOf(address);
    return place.category === category && !place.compound && !fields.has(place.key) ? message : [];
  });
  // No warning for a missing result, since the blank row already shows it.
  const warnings = check.warnings
    .filter(({ error_category, code }) => error_category === category && !code.startsWith("missing_"))
    .map(({ message }) => message);
  const missing = check.warnings.flatMap(({ error_category, code, error_compound }) =>
    error_category === category && code === "missing_compound" ? (error_compound ?? []) : [],
  );

  if (category === "general") {
    return (
      <Card
        title={title}
        description="About the results as a whole."
        actions={<AddField {...{ category, work, check }} />}
      >
        <Messages tone="fail" messages={unplaced} />
        <InfoFields {...{ category, work, check }} />
        <Checkbox
          name="skip_coa"
          label="Do not generate a certificate"
          hint="For a lab that uploads its own."
          checked={flagValue(work.cells.get(SKIP_COA)) === true}
          onChange={({ target }) => work.enter([[SKIP_COA, target.checked || ""]])}
        />
        <Messages tone="caution" messages={warnings} />
      </Card>
    );
  }
  const actions = (
    <>
      {result && <AssayVerdict result={result} />}
      <AddField {...{ category, work, check }} />
      <Menu label={`More for ${title}`}>
        <MenuItem danger icon={Trash2} onSelect={() => work.setEdits(withRemoval(work.edits, category))}>
          Remove this assay
        </MenuItem>
      </Menu>
    </>
  );
  return (
    <Card title={title} actions={actions}>
      <Messages tone="fail" messages={unplaced} />
      <InfoFields {...{ category, work, check }} />
      <Grid {...{ category, work, check, catalog, missing }} />
      {result && <Unlimited {...{ category, result, work, catalog }} />}
      <Messages tone="caution" messages={warnings} />
    </Card>
  );
}
