import type { ReactNode } from "react";
import { useApi } from "../../api/queries.ts";
import { QualitySettings } from "../../quality/quality-settings.tsx";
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
        name: "dry_weight_potency",
        label: "Report dry-weight potency on plant material",
        hint: "Total THC and total CBD are also given dry, by the sample's moisture assay.",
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
        hint: "Whoever entered a figure, or edited the sample after its results came, cannot approve or publish it.",
      },
      {
        name: "require_approval",
        label: "Require a signed approval of each assay",
        hint: "A reviewer signs with their password. Nothing overrides a missing approval.",
      },
      {
        name: "hold_on_checks",
        label: "Hold publications on every open check",
        hint: "A doubt about a Pass always holds it. With this, every other check needs a reason too, whatever the verdict.",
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
        {({ lab }) => (
          <>
            {GROUPS.map(({ settings, ...card }) => (
              <Card key={card.title} {...card}>
                <LabForm lab={lab} fields={settings.map(({ name }) => name)}>
                  {settings.map((setting) => (
                    <Checkbox key={setting.name} {...setting} defaultChecked={lab[setting.name]} />
                  ))}
                </LabForm>
              </Card>
            ))}
            <QualitySettings lab={lab} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
