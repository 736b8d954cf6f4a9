import type { ReactNode } from "react";
import { addDays } from "../../../../src/rules/dashboard/period.ts";
import { api } from "../../api/client.ts";
import { saveDownload } from "../../api/download.ts";
import { useToday } from "../../api/session.ts";
import { TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import { LabForm } from "./lab-form.tsx";

export function HempReport({ mayEdit }: { mayEdit: boolean }): ReactNode {
  const today = useToday();
  return (
    <Card
      title="Hemp report"
      description="What 7 CFR 990 has a lab report, for each compliance sample that a limit on dry total THC judged."
    >
      {mayEdit && <LabForm fields={[{ name: "dea_registration", label: "DEA registration" }]} />}
      <Form
        guarded={false}
        submit="Download hemp report"
        action={async (values) =>
          saveDownload(await api.exportHempReport({ from: values.text("from"), to: values.text("to") }))
        }
      >
        <div className="fields">
          <TextField name="from" label="First day" type="date" defaultValue={addDays(today, -29)} required />
          <TextField name="to" label="Last day" type="date" defaultValue={today} required />
        </div>
      </Form>
    </Card>
  );
}
