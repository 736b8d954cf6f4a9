import type { ReactNode } from "react";
import { Card, Page } from "../../ui/page.tsx";
import { SettingsForm } from "./settings-form.tsx";

export function RulesPage(): ReactNode {
  return (
    <Page title="Lab settings" description="How results are read, and how they reach clients.">
      <Card
        title="Results"
        description="These apply from the next submission. Stored results stay as they are."
      >
        <SettingsForm group="results" />
      </Card>
      <Card title="Publishing" description="These apply at once.">
        <SettingsForm group="publishing" />
      </Card>
      <Card title="Quality control" description="The bounds apply from the next submission.">
        <SettingsForm group="quality" />
      </Card>
      <Card title="Orders" description="These apply at once.">
        <SettingsForm group="orders" />
      </Card>
      <Card title="Storage" description="This applies at once, to every sample that the lab still has.">
        <SettingsForm group="storage" />
      </Card>
    </Page>
  );
}
