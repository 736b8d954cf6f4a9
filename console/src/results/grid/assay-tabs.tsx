import { CircleAlert, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import { ASSAY_CATEGORIES, type CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import { shownVerdict } from "../../../../src/rules/results/shown.ts";
import { FAILED } from "../../../../src/rules/results/statuses.ts";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { addressOf, compoundsIn, placeOf, textAt } from "../sheet/cells.ts";
import type { Check } from "../use-check.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  categories: readonly CategoryName[];
  category: CategoryName;
  work: Workbench;
  check: Check;
  onAdd(category: CategoryName): void;
  children: ReactNode;
}

export function AssayTabs({ categories, category, work, check, onAdd, children }: Props): ReactNode {
  const tabs = categories.map((name) => ({
    to: `?assay=${name}`,
    label: CATEGORIES[name].title,
    current: name === category,
    count: standingOf(name, work, check),
  }));
  return (
    <div className="assay-tabs">
      <Tabs label="Assays" tabs={tabs} />
      <div className="row">
        <Menu label="Add an assay" trigger={<Button icon={Plus}>Add an assay</Button>}>
          {ASSAY_CATEGORIES.filter((name) => !categories.includes(name)).map((name) => (
            <MenuItem key={name} onSelect={() => onAdd(name)}>
              {CATEGORIES[name].title}
            </MenuItem>
          ))}
        </Menu>
        {children}
      </div>
    </div>
  );
}

/** The tab's badge: errors, else a failure, else how many rows have a result. */
function standingOf(category: CategoryName, { cells }: Workbench, { faults, results }: Check): ReactNode {
  const errors = [...faults.keys()].filter((address) => placeOf(address).category === category).length;
  const result = results?.categories[category];
  if (errors > 0 || (result && shownVerdict(result) === FAILED)) {
    return (
      <span className="tab-alarm">
        {errors > 0 ? <CircleAlert /> : <X />}
        {errors > 0 ? counted(errors, "error") : "Fail"}
      </span>
    );
  }
  const rows = compoundsIn(cells, category);
  const done = rows.filter((name) => textAt(cells, addressOf(category, name, "value")).trim()).length;
  if (category === "general") return undefined;
  return done === rows.length ? done : `${done}/${rows.length}`;
}
