import type { ReactNode } from "react";
import { addDays } from "../../../../src/rules/dashboard/period.ts";
import { startOfDay } from "../../../../src/rules/dates.ts";
import { api } from "../../api/client.ts";
import { saveDownload } from "../../api/download.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { LinkButton } from "../../ui/button.tsx";
import { CopyBox } from "../../ui/copy-button.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form, type FormValues } from "../../ui/form.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";

export function AuditExportPage(): ReactNode {
  const zone = useSession().lab.time_zone;

  async function download(values: FormValues): Promise<void> {
    const [first, last] = [values.optional("since"), values.optional("until")];
    if (first && last && last < first) throw new Error("The last day is before the first. Swap them.");
    const after = last && addDays(last, 1);
    const [since, until] = [first, after].map((day) => (day ? startOfDay(zone, day) : undefined));
    await saveDownload(await api.exportAuditEntries({ since, until }));
  }

  return (
    <Page
      title="Audit export"
      description="Who changed what and when, as a file for an assessor."
      actions={<LinkButton to="/audit">Browse the trail</LinkButton>}
    >
      <Card title="Export" description="Leave the days empty for the whole trail.">
        <Form guarded={false} action={download} submit="Download CSV">
          <div className="fields">
            <TextField name="since" label="First day" type="date" max="9998-12-31" />
            <TextField name="until" label="Last day" type="date" max="9998-12-31" />
          </div>
        </Form>
      </Card>
      <Card
        title="Head of the trail"
        description="The newest entry's number and hash. Keep it somewhere else: assay audit verify --head then shows whether anything up to it has changed."
      >
        <Loaded query={useApi("listAuditEntries", { limit: 1 })}>
          {({ head }) => <CopyBox text={head} label="Copy the head" />}
        </Loaded>
      </Card>
    </Page>
  );
}
