import { Columns3, Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { flushSync } from "react-dom";
import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import { keyLabel } from "../../../../src/rules/results/labels.ts";
import type { NameMatch } from "../../../../src/rules/spreadsheets/compounds/match-name.ts";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { addressOf, type Edit, PRESENCE, textAt } from "../sheet/cells.ts";
import type { Workbench } from "../use-work.ts";

interface Props {
  category: AssayCategory;
  compounds: readonly string[];
  columns: readonly string[];
  work: Workbench;
  catalog: Catalog;
  match(printed: string): NameMatch;
}

export function GridTools(props: Props): ReactNode {
  const { category, compounds, columns, work, catalog } = props;
  const [first] = compounds;
  const otherColumns = [...COMPOUND_KEYS.keys()].filter((key) => key !== "finding" && !columns.includes(key));
  // The server computes totals, and groups whose members are listed.
  const blanks = compounds
    .filter((name) => {
      const { total, members = [] } = catalog.find(name) ?? {};
      return !total && !members.some((member) => compounds.includes(member));
    })
    .map((name) => addressOf(category, name, "value"))
    .filter((address) => textAt(work.cells, address).trim() === "");

  return (
    <>
      <div className="grid-tools">
        <AddAnalyte {...props} />
        {first && (
          <Menu label="Add a column" trigger={<Button icon={Columns3}>Add a column</Button>}>
            {otherColumns.map((key) => (
              <MenuItem key={key} onSelect={() => work.enter([[addressOf(category, first, key), ""]])}>
                {keyLabel(key)}
              </MenuItem>
            ))}
          </Menu>
        )}
        {blanks.length > 0 && (
          <Button onClick={() => work.enter(blanks.map((address): Edit => [address, "ND"]))}>
            Set {counted(blanks.length, "blank")} to ND
          </Button>
        )}
      </div>
      <small>
        Type a number, ND, &lt;LOQ, &lt;0.05, TNTC or NT, or paste from a spreadsheet. Blank rows are not
        saved.{" "}
        <span className="desktop-only">
          <kbd>Enter</kbd> and the arrows move, <kbd>Ctrl D</kbd> copies the cell above, <kbd>Esc</kbd>{" "}
          restores a cell, <kbd>Ctrl Z</kbd> undoes, <kbd>Ctrl S</kbd> saves.
        </span>
      </small>
    </>
  );
}

function AddAnalyte({ category, compounds, work, catalog, match }: Props): ReactNode {
  const id = useId();
  const [text, setText] = useState("");
  const [error, setError] = useState("");

  function add(form: HTMLFormElement): void {
    const listed = catalog.inCategory(category).find(({ displayName }) => displayName === text);
    const found = listed ? { compound: listed } : match(text);
    if (!found.compound) {
      const nearest = found.suggestions.map(({ displayName }) => displayName).join(" or ");
      setError(`“${text}” is not an analyte of this assay.${nearest && ` Did you mean ${nearest}?`}`);
      return;
    }
    const { name } = found.compound;
    flushSync(() => {
      work.enter([[addressOf(category, name, PRESENCE), false]]);
      setText("");
    });
    form.closest(".sheet")?.querySelector<HTMLElement>(`[data-compound="${name}"] input`)?.focus();
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) add(event.currentTarget);
      }}
    >
      <input
        aria-label="Add an analyte"
        aria-invalid={error !== ""}
        aria-describedby={`${id}-error`}
        placeholder="Add an analyte"
        list={id}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setError("");
        }}
      />
      <Button type="submit" icon={Plus} aria-label="Add the row" />
      <datalist id={id}>
        {catalog
          .inCategory(category)
          .filter(({ name }) => !compounds.includes(name))
          .map(({ name, displayName }) => (
            <option key={name} value={displayName} />
          ))}
      </datalist>
      <p id={`${id}-error`} className="field-notes field-error" aria-live="polite">
        {error}
      </p>
    </form>
  );
}
