import type { ReactNode } from "react";
import type { Lab } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import type { RecordField } from "../../records/record-kind.ts";
import { Card, Page } from "../../ui/page.tsx";
import { LabForm } from "./lab-form.tsx";

const FIELDS: RecordField<Lab>[] = [
  { name: "name", label: "Name", required: true },
  { name: "license_number", label: "License number" },
  { name: "url", label: "Website" },
  { name: "email", label: "Email" },
  { name: "phone", label: "Phone" },
  { name: "address_line_1", label: "Address", input: { wide: true } },
  { name: "address_line_2", label: "Address, second line", input: { wide: true } },
  { name: "city", label: "City" },
  { name: "state", label: "State" },
  { name: "zipcode", label: "ZIP code" },
];

export function ProfilePage(): ReactNode {
  const { code, time_zone } = useSession().lab;
  const zones = [...new Set(["UTC", time_zone, ...Intl.supportedValuesOf("timeZone")])];
  const options = zones.map((value) => ({ value, label: value.replaceAll("_", " ") }));
  return (
    <Page
      title="Profile"
      description="How the lab appears to clients and on certificates. Those already published stay as they are."
    >
      <Card
        title="Name and address"
        description={`The lab's code, ${code}, is part of every order id and cannot change.`}
      >
        <LabForm fields={FIELDS} />
      </Card>
      <Card
        title="Time"
        description="Dates on certificates, due dates and every time shown here follow the lab's zone."
      >
        <LabForm
          fields={[{ name: "time_zone", label: "Time zone", type: "select", required: true, options }]}
        />
      </Card>
    </Page>
  );
}
