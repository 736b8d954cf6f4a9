import type { ReactNode } from "react";
import { useApi } from "../../api/queries.ts";
import { SelectField, TextField } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { LabForm } from "./lab-form.tsx";

const LABELS = {
  name: "Name",
  license_number: "License number",
  url: "Website",
  email: "Email",
  phone: "Phone",
  address_line_1: "Address",
  address_line_2: "Address, second line",
  city: "City",
  state: "State",
  zipcode: "ZIP code",
} as const;

const FIELDS = Object.keys(LABELS) as (keyof typeof LABELS)[];

export function ProfilePage(): ReactNode {
  return (
    <Page
      title="Profile"
      description="How the lab appears to clients and on certificates. Those already published stay as they are."
    >
      <Loaded query={useApi("getLab", {})}>
        {({ lab }) => (
          <>
            <Card
              title="Name and address"
              description={`The lab's code, ${lab.code}, is part of every order id and cannot change.`}
            >
              <LabForm lab={lab} fields={FIELDS}>
                <div className="fields">
                  {FIELDS.map((name) => (
                    <TextField
                      key={name}
                      name={name}
                      label={LABELS[name]}
                      defaultValue={lab[name] ?? ""}
                      required={name === "name"}
                      wide={name === "address_line_1" || name === "address_line_2"}
                    />
                  ))}
                </div>
              </LabForm>
            </Card>
            <Card
              title="Time"
              description="Dates on certificates, due dates and every time shown here follow the lab's zone."
            >
              <LabForm lab={lab} fields={["time_zone"]}>
                <div className="fields">
                  <SelectField
                    name="time_zone"
                    label="Time zone"
                    defaultValue={lab.time_zone}
                    options={[...new Set(["UTC", lab.time_zone, ...Intl.supportedValuesOf("timeZone")])].map(
                      (value) => ({ value, label: value.replaceAll("_", " ") }),
                    )}
                  />
                </div>
              </LabForm>
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
