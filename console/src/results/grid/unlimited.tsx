import type { ReactNode } from "react";
import { Link } from "react-router";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { foundWithoutLimit } from "../../../../src/rules/results/assays.ts";
import type { CategoryResult } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { addressOf } from "../sheet/cells.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  category: AssayCategory;
  result: CategoryResult;
  work: Workbench;
  catalog: Catalog;
}

/** The contaminants that were found and have no limit, each with a way to say that none applies. */
export function Unlimited({ category, result, work, catalog }: Props): ReactNode {
  const rows = foundWithoutLimit(category, result, catalog);
  if (rows.length === 0) return null;
  return (
    <Notice tone="caution" title="Found, with no limit to judge by">
      <p>
        Enter a limit in its row, or exempt it if the rule sets none. For every sample, an admin does so in
        the <Link to="/settings/limits">limit set</Link>.
      </p>
      <div className="row question">
        {rows.map(({ name, display_name }) => (
          <Button
            small
            key={name}
            onClick={() => work.enter([[addressOf(category, name, "no_limit"), "yes"]])}
          >
            Exempt {display_name}
          </Button>
        ))}
      </div>
    </Notice>
  );
}
