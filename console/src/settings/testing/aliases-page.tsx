import { Tags } from "lucide-react";
import type { ReactNode } from "react";
import type { Alias } from "../../api/client.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordsPage } from "../../records/record-table.tsx";
import { Empty } from "../../ui/states.tsx";
import { CompoundField, useDisplayName } from "./compounds.tsx";

export function AliasesPage(): ReactNode {
  const displayName = useDisplayName();
  const kind: RecordKind<Alias> = {
    noun: "alias",
    plural: "aliases",
    permission: "results.submit",
    fields: [
      { name: "printed", label: "Name in your files", required: true, hint: "Letter case does not matter." },
      {
        name: "compound",
        label: "Means",
        required: true,
        control: (props) => <CompoundField {...props} />,
        column: { cell: ({ compound }) => displayName(compound) },
      },
    ],
    notes: { remove: "Results that were imported with it stay as they are." },
  };
  return (
    <RecordsPage
      kind={kind}
      title="Compound aliases"
      description="What the names in your instruments' files mean. An alias comes before every other rule of matching."
      empty={
        <Empty icon={Tags} title="No aliases">
          Common spellings are known already. An alias is for a name of your own.
        </Empty>
      }
    />
  );
}
