import { type FormEvent, type ReactNode, useState } from "react";
import { Link } from "react-router";
import { isForClient, suitsType } from "../../../../src/rules/samples/offers.ts";
import type { OfferedTestPackage } from "../../api/client.ts";
import { useAll } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { CheckboxGroup } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/states.tsx";

/** Loads the test packages that can be ordered. */
export function WithPackages({
  children,
}: {
  children(packages: OfferedTestPackage[]): ReactNode;
}): ReactNode {
  return (
    <Loaded query={useAll(useSession().isLab ? "listTestPackages" : "listOwnTestPackages", {})}>
      {(all) => children(all.filter((each) => !("archived" in each && each.archived)))}
    </Loaded>
  );
}

interface Props {
  name: string;
  packages: readonly (OfferedTestPackage & { client_ids?: number[] })[];
  /** Where these are known, only the packages for them are offered. */
  clientId?: number | undefined;
  typeId?: number | undefined;
  /** Those that are ticked at first. One that is no longer offered can still be kept. */
  ordered: readonly { id: number; name?: string }[];
}

/** Follows the type that is chosen among the fields that get `onChange`. */
export function useChosenType(first: number | undefined): {
  typeId: number | undefined;
  onChange(event: FormEvent): void;
} {
  const [typeId, setTypeId] = useState(first);
  function onChange({ target }: FormEvent): void {
    const { name, value } = target as HTMLSelectElement;
    if (name.endsWith("type_id")) setTypeId(Number(value) || undefined);
  }
  return { typeId, onChange };
}

export function PackageChoice({ name, packages, ordered, clientId, typeId }: Props): ReactNode {
  // One that was ticked stays in sight when the type or client changes, so that no test is dropped unseen.
  const [ticked, setTicked] = useState(ordered.map(({ id }) => id));
  const retired = ordered.filter(({ id }) => !packages.some((offered) => offered.id === id));
  const shown = packages.filter(
    ({ client_ids = [], ...each }) =>
      ticked.includes(each.id) ||
      (suitsType(each, typeId) && (!clientId || isForClient({ client_ids }, clientId))),
  );
  const options = [
    ...shown.map(({ id, name, description, test_types, price, client_ids }) => ({
      value: id,
      label: name,
      // The lab's list has list prices, which need not be this client's.
      hint: [description ?? test_types.map((type) => type.name).join(", "), !client_ids && price]
        .filter(Boolean)
        .join(" · "),
    })),
    ...retired.map(({ id, name = "" }) => ({ value: id, label: name, hint: "No longer offered" })),
  ];
  return (
    <div
      className="wide"
      onChange={({ target }) => setTicked([...ticked, Number((target as HTMLInputElement).value)])}
    >
      <CheckboxGroup
        name={name}
        label="Tests"
        hint={
          options.length === 0 && (packages.length > 0 ? "No package is for this sample." : <NoPackages />)
        }
        options={options}
        defaultValue={ordered.map(({ id }) => id)}
      />
    </div>
  );
}

function NoPackages(): ReactNode {
  const { isLab, can } = useSession();
  if (!isLab) return "The lab lists no tests yet. Say in the comments what you need.";
  return (
    <>
      There is nothing to order yet. {can("settings.manage") ? "Make" : "Ask an admin to make"} a package in{" "}
      <Link to="/settings/packages">Settings, Test packages</Link>.
    </>
  );
}
