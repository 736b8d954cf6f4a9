import type { ReactNode } from "react";
import { useApi } from "../../api/queries.ts";
import { Checkbox } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { LabForm } from "./lab-form.tsx";

const GROUPS = [
  {
    title: "Results",
    description: "These apply from the next submission. Stored results stay as they are.",
    settings: [
      {
        name: "total_thc_includes_d8",
        label: "Count Δ8-THC towards total THC",
        hint: "Otherwise total THC is Δ9-THC + 0.877 × THCA.",
      },
      {
        name: "assume_default_units",
        label: "Assume default units",
        hint: "Results without units take their category's default, with a warning, and are not refused. A wrong guess can be off a thousandfold.",
      },
    ],
  },
  {
    title: "Publishing",
    description: "These apply at once.",
    settings: [
      {
        name: "require_review",
        label: "Require a second person's review",
        hint: "Whoever submitted a draft cannot publish it.",
      },
      {
        name: "public_page",
        label: "Give published samples a public page",
        hint: "The certificate's QR code leads there, so anyone who holds a certificate can check it.",
      },
    ],
  },
] as const;

export function RulesPage(): ReactNode {
  return (
    <Page title="Lab settings" description="How results are read, and how they reach clients.">
      <Loaded query={useApi("getLab", {})}>
        {({ lab }) =>
          GROUPS.map(({ settings, ...card }) => (
            <Card key={card.title} {...card}>
              <LabForm lab={lab} fields={settings.map(({ name }) => name)}>
                {settings.map((setting) => (
                  <Checkbox key={setting.name} {...setting} defaultChecked={lab[setting.name]} />
                ))}
              </LabForm>
            </Card>
          ))
        }
      </Loaded>
    </Page>
  );
}
