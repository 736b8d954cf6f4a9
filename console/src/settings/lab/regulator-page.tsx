import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { TRACKER_FIELDS } from "../../../../src/rules/catalog/tracker-fields.ts";
import { dayIn } from "../../../../src/rules/dates.ts";
import { api, type Lab } from "../../api/client.ts";
import { saveDownload } from "../../api/download.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import type { RecordField } from "../../records/record-kind.ts";
import { LinkButton } from "../../ui/button.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Card, Facts, Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Deliveries } from "../webhooks/deliveries.tsx";
import { HempReport } from "./hemp-report.tsx";
import { LabForm } from "./lab-form.tsx";

const TRACKED_STATES = [
  ...new Set([...TRACKER_FIELDS.values()].map(({ state }) => state.toUpperCase())),
].sort();

const FIELDS: RecordField<Lab>[] = [
  {
    name: "regulator",
    label: "State",
    hint: `Two letters. ${TRACKED_STATES.join(", ")} have tracking fields of their own.`,
    control: (props, value) => (
      <TextField {...props} maxLength={2} defaultValue={String(value ?? "").toUpperCase()} />
    ),
    read: (values) => values.optional("regulator")?.toLowerCase() ?? null,
  },
  { name: "license_number", label: "License number" },
];

export function RegulatorPage(): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  return (
    <Page
      title="Regulator"
      description="Each publication makes a report of what the state's tracking system asks for."
    >
      <Notice
        title="These reports are not sent to any state"
        action={
          <LinkButton small to="/settings/metrc">
            Metrc
          </LinkButton>
        }
      >
        They are for a bridge of your own, or for filing by hand. Assay files in Metrc separately.
      </Notice>
      <Loaded query={useApi("getLab", {})}>
        {({ lab }) => (
          <>
            <Card title="Who the lab reports to" description="A report cannot be filed without both.">
              {mayEdit ? (
                <LabForm fields={FIELDS} />
              ) : (
                <Facts
                  facts={[
                    ["State", lab.regulator?.toUpperCase() ?? "Not set"],
                    ["License number", lab.license_number ?? "Not set"],
                  ]}
                />
              )}
            </Card>
            <Card
              title="A day's reports"
              description="A row for each result, with anything that would stop its filing."
            >
              <Form
                guarded={false}
                submit="Download CSV"
                action={async (values) =>
                  saveDownload(await api.exportRegulatorReports({ date: values.text("date") }))
                }
              >
                <div className="fields">
                  <TextField
                    name="date"
                    label="Published on"
                    type="date"
                    defaultValue={dayIn(lab.time_zone, new Date())}
                    required
                  />
                </div>
              </Form>
            </Card>
            <HempReport mayEdit={mayEdit} />
            <Deliveries
              title="Reports sent to your bridge"
              filter={{ type: "regulator_report.ready" }}
              empty={
                <Empty
                  icon={Send}
                  title="No reports sent"
                  action={mayEdit && <LinkButton to="/settings/webhooks">Go to webhooks</LinkButton>}
                >
                  They go to each webhook that has the event regulator_report.ready.
                </Empty>
              }
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
