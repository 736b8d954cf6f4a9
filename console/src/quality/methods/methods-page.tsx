import { BookOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { TEST_TYPES } from "../../../../src/rules/catalog/test-types.ts";
import { RULE_SETS } from "../../../../src/rules/qc/rule-sets.ts";
import type { Method } from "../../api/client.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordsPage } from "../../records/record-table.tsx";
import { SelectField } from "../../ui/fields.tsx";
import { Empty } from "../../ui/states.tsx";
import { controlsInWords } from "./wording.ts";

const ruleSetNamed = (chosen: string) => RULE_SETS.find(({ name }) => name === chosen);

const METHOD: RecordKind<Method> = {
  noun: "method",
  permission: "settings.manage",
  pathOf: ({ id }) => `/settings/methods/${id}`,
  fields: [
    { name: "name", label: "Name", required: true, hint: "Printed on certificates." },
    {
      name: "test_type_id",
      label: "Test",
      type: "select",
      required: true,
      options: TEST_TYPES.map(({ id, name }) => ({ value: id, label: name })),
      column: true,
    },
    {
      name: "rules",
      label: "Controls",
      control: () => <RuleSetField />,
      read: (values) => ruleSetNamed(values.text("rules"))?.rules,
      column: { desktopOnly: true, cell: ({ rules }) => controlsInWords(rules) },
    },
  ],
};

export function MethodsPage(): ReactNode {
  return (
    <RecordsPage
      kind={METHOD}
      title="Methods"
      description="How each test is run: its controls, its limits of detection and its preparation."
      columns={[{ header: "Version", align: "right", cell: ({ version }) => version }]}
      empty={
        <Empty icon={BookOpen} title="No methods">
          With a method you can run samples in batches, whose results wait for their controls.
        </Empty>
      }
    />
  );
}

function RuleSetField(): ReactNode {
  const [ruleSet, setRuleSet] = useState<(typeof RULE_SETS)[number]>();
  return (
    <SelectField
      wide
      name="rules"
      label="Controls to start from"
      blank="None"
      hint={
        ruleSet
          ? `${controlsInWords(ruleSet.rules)}. ${ruleSet.source}`
          : "Check any of these against your state's rules of today."
      }
      options={RULE_SETS.map(({ name }) => ({ value: name, label: name }))}
      onChange={({ target }) => setRuleSet(ruleSetNamed(target.value))}
    />
  );
}
