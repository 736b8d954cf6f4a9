import "./facet-filters.css";
import { ListFilter, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SAMPLE_CATEGORIES, SAMPLE_TYPES } from "../../../src/rules/catalog/taxonomy.ts";
import { TEST_TYPES } from "../../../src/rules/catalog/test-types.ts";
import type { Input } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";

const VERDICTS = [
  { id: "passed", name: "Pass" },
  { id: "failed", name: "Fail" },
  { id: "completed", name: "Neither pass nor fail" },
] as const;

const DAYS = {
  received_from: "Received from",
  received_to: "Received to",
  published_from: "Published from",
  published_to: "Published to",
};

type Facets = Pick<Input<"listSamples">, "type_id" | "test_type_id" | "verdict" | keyof typeof DAYS>;

/** The filters by type, test, verdict and date that the address holds. */
export function useFacets(): Facets {
  const address = useAddress();
  const chosen = <Id extends string | number>(name: string, list: readonly { id: Id }[]) =>
    list.find(({ id }) => String(id) === address.get(name))?.id;
  return {
    type_id: chosen("type_id", SAMPLE_TYPES),
    test_type_id: chosen("test_type_id", TEST_TYPES),
    verdict: chosen("verdict", VERDICTS),
    ...Object.fromEntries(Object.keys(DAYS).map((name) => [name, address.get(name)])),
  };
}

/** A button for a row, and below that row the filters that it unfolds. They stay in view while any is set. */
export function FacetFilters(): ReactNode {
  const address = useAddress();
  const facets = useFacets();
  const isSet = Object.values(facets).some(Boolean);
  const [isOpen, setOpen] = useState(isSet);
  const isShown = isOpen || isSet;

  const toggle = (): void => {
    if (isShown) address.set(Object.fromEntries(Object.keys(facets).map((name) => [name, undefined])));
    setOpen(!isShown);
  };
  const select = (name: keyof Facets, label: string, options: ReactNode): ReactNode => (
    <label className="field">
      {label}
      <select value={facets[name] ?? ""} onChange={({ target }) => address.set({ [name]: target.value })}>
        <option value="">Any</option>
        {options}
      </select>
    </label>
  );

  return (
    <>
      <Button icon={isSet ? X : ListFilter} aria-expanded={isShown} onClick={toggle}>
        {isSet ? "Clear filters" : "Filters"}
      </Button>
      {isShown && (
        <fieldset className="facets" aria-label="Filters" onFocus={() => setOpen(true)}>
          {select(
            "type_id",
            "Sample type",
            SAMPLE_CATEGORIES.map(({ id, name }) => (
              <optgroup key={id} label={name}>
                {optionsOf(SAMPLE_TYPES.filter(({ category_id }) => category_id === id))}
              </optgroup>
            )),
          )}
          {select("test_type_id", "Test", optionsOf(TEST_TYPES))}
          {select("verdict", "Published verdict", optionsOf(VERDICTS))}
          {Object.entries(DAYS).map(([name, label]) => (
            <label key={name} className="field">
              {label}
              <input
                type="date"
                min="1900-01-01"
                max="2099-12-31"
                defaultValue={address.get(name)}
                // A year that is half typed is out of range.
                onChange={({ target }) => address.set({ [name]: target.validity.valid ? target.value : "" })}
              />
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}

function optionsOf(list: readonly { id: string | number; name: string }[]): ReactNode {
  return list.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}
