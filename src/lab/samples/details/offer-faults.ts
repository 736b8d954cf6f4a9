import type { Change } from "../../../platform/writer/change.ts";
import { isForClient, suitsType } from "../../../rules/samples/offers.ts";
import { taxonomyNames } from "../../../rules/samples/taxonomy-names.ts";
import { labSettings } from "../../accounts/profile.ts";
import type { TestPackageRow } from "../../methods/tables.ts";
import { testPackages } from "../../methods/test-packages/test-packages.ts";

/** Why a sample cannot be given these packages. A client is not told that another's package exists. */
export function packageFault(
  change: Change,
  sample: { client_id: number; type_id: number | undefined },
  ids: readonly number[],
  found: readonly TestPackageRow[],
): string[] | undefined {
  const rows = ids.flatMap((id) => found.filter((row) => row.id === id && !row.archived));
  const foreign = rows.find((row) => !isForClient(testPackages.view(row), sample.client_id));
  if (rows.length < ids.length || (foreign && change.clientId !== null))
    return ["Choose among the test packages that the lab now offers."];
  if (foreign) return [`The package “${foreign.name}” is only for other clients.`];
  const misfit = misfitOf(rows, sample.type_id);
  return misfit ? [`${misfit} Choose another package, or correct the type.`] : undefined;
}

/** Says which of these packages is not for a sample of this type, if one is not. */
export function misfitOf(
  packages: readonly TestPackageRow[],
  type_id: number | undefined,
): string | undefined {
  const misfit = packages.find((row) => !suitsType(testPackages.view(row), type_id));
  return misfit && `The package “${misfit.name}” is not for ${taxonomyNames({ type_id }).category_name}.`;
}

/** The lab itself may still log one, as from a manifest. */
export function hiddenTypeFault({ lab, clientId }: Change, type_id: number): string[] | undefined {
  if (clientId === null || !labSettings(lab).hidden_type_ids.includes(type_id)) return undefined;
  return [
    `The lab does not test ${taxonomyNames({ type_id }).type_name}. Choose another type, or ask the lab.`,
  ];
}
