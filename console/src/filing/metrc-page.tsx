import { PlugZap } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Link } from "react-router";
import { api, type MetrcSettings } from "../api/client.ts";
import { useAction, useAll, useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { FieldControls, readFields } from "../records/record-field.tsx";
import type { RecordField } from "../records/record-kind.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { changedFrom } from "../ui/changed.ts";
import { counted } from "../ui/counted.ts";
import { Checkbox, TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Card, Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { rowLink, Table, withNote } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

const BELOW_LOQ = [
  { value: "zero", label: "0" },
  { value: "half_loq", label: "Half the LOQ" },
  { value: "loq", label: "The LOQ" },
];
const DEADLINE_FROM = [
  { value: "published", label: "Publishing" },
  { value: "tested", label: "The end of the last day of testing" },
];

const CONVENTIONS: RecordField<MetrcSettings>[] = [
  { name: "nd_note", label: "Note for ND", read: ({ text }) => text("nd_note") },
  { name: "below_loq_note", label: "Note for <LOQ", read: ({ text }) => text("below_loq_note") },
  { name: "below_loq_as", label: "Number for <LOQ", type: "select", required: true, options: BELOW_LOQ },
  { name: "deadline_hours", label: "Deadline, in hours", type: "number", required: true, input: { min: 1 } },
  { name: "deadline_from", label: "Counted from", type: "select", required: true, options: DEADLINE_FROM },
];

const OUTCOMES = {
  ok: { tone: "pass", label: "Works" },
  failed: { tone: "fail", label: "Failed" },
  untried: { tone: "neutral", label: "Not tried" },
} as const;

export function MetrcPage(): ReactNode {
  const mayEdit = useSession().can("settings.manage");
  return (
    <Page
      title="Metrc"
      description="Map each test package to the state's names, then file by CSV or over a connection."
    >
      <Loaded query={useApi("getMetrc", {})}>
        {({ metrc }) => (
          <>
            {!metrc.license_number && (
              <Notice tone="caution">
                <p>
                  Filing needs the lab's <Link to="/settings/regulator">license number</Link>.
                </p>
              </Notice>
            )}
            <Mappings mayEdit={mayEdit} />
            {mayEdit ? (
              <>
                <Connection metrc={metrc} />
                <Conventions metrc={metrc} />
              </>
            ) : (
              <Notice>An admin sets up the mappings and the connection.</Notice>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Mappings({ mayEdit }: { mayEdit: boolean }): ReactNode {
  const mappings = new Map(
    useAll("listMetrcMappings", {}).data?.map((mapping) => [mapping.test_package_id, mapping]),
  );
  return (
    <Card title="Mappings" description="The names that each test package is filed under." flush>
      <Loaded query={useAll("listTestPackages", {})}>
        {(packages) =>
          packages.length === 0 ? (
            <Empty title="No test packages yet" />
          ) : (
            <Table
              label="Mappings"
              rows={packages.filter(({ id, archived }) => !archived || mappings.has(id))}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: "Test package",
                  cell: ({ id, name }) => (mayEdit ? rowLink(String(id), name) : name),
                },
                {
                  header: "Filed under",
                  cell({ id }) {
                    const mapping = mappings.get(id);
                    if (!mapping) return <Badge>Not mapped</Badge>;
                    return (
                      <>
                        {counted(mapping.tests.length, "name")}
                        <small>
                          Confirmed by {mapping.confirmed_by},{" "}
                          <Time value={mapping.date_confirmed} dateOnly />
                        </small>
                      </>
                    );
                  },
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

function Connection({ metrc }: { metrc: MetrcSettings }): ReactNode {
  const test = useAction(() => api.testMetrc({}));
  const outcome = test.data?.connection;
  const { license_number: profileLicense } = useSession().lab;
  const ownLicense = metrc.license_number === profileLicense ? null : metrc.license_number;
  const key = {
    type: "password",
    autoComplete: "new-password",
    placeholder: metrc.connected ? "Stored; type to replace it" : undefined,
  };

  function save(values: FormValues) {
    test.reset();
    const entered = {
      base_url: values.optional("base_url"),
      license_number: values.optional("license_number"),
      auto_file: values.checked("auto_file"),
    };
    return api.editMetrc({
      ...changedFrom({ ...metrc, license_number: ownLicense }, entered),
      vendor_key: values.optional("vendor_key") ?? undefined,
      user_key: values.optional("user_key") ?? undefined,
    });
  }

  return (
    <Card
      title="Connection"
      description="Optional. It brings in manifests, and files results with their certificate."
      actions={
        metrc.connected && (
          <Button icon={PlugZap} busy={test.isPending} onClick={() => test.mutate()}>
            Test the connection
          </Button>
        )
      }
    >
      {outcome && <ConnectionTest {...outcome} />}
      {/* The keys make each field show what is stored now, so that a save undoes no change of a colleague's. */}
      <Form
        key={`${metrc.base_url} ${metrc.connected}`}
        submit="Save connection"
        success="Saved"
        action={save}
      >
        <div className="fields">
          <TextField
            wide
            name="base_url"
            label="Address"
            hint="Your state's, such as https://api-ca.metrc.com. A new address needs both keys again, resets the license and turns automatic filing off."
            defaultValue={metrc.base_url ?? ""}
          />
          <TextField
            key={`license ${ownLicense}`}
            name="license_number"
            label="License"
            hint="Only for a sandbox, which has its own. It is never printed."
            placeholder={profileLicense ?? undefined}
            defaultValue={ownLicense ?? ""}
          />
          <TextField name="vendor_key" label="Vendor key" {...key} />
          <TextField name="user_key" label="User key" {...key} />
          <Checkbox
            wide
            key={`automatic ${metrc.auto_file}`}
            name="auto_file"
            label="File each sample as it is published"
            hint="It skips what has a blocker, was published earlier, was downloaded as CSV or went to a bridge."
            defaultChecked={metrc.auto_file}
          />
        </div>
      </Form>
    </Card>
  );
}

type Outcome = Awaited<ReturnType<typeof api.testMetrc>>["connection"];

function ConnectionTest({ ok, message, checks }: Outcome): ReactNode {
  const allRead = checks.every(({ outcome }) => outcome === "ok");
  return (
    <>
      <Notice urgent tone={!ok ? "fail" : allRead ? "pass" : "caution"}>
        {ok || allRead ? message : "Assay cannot make every read that it needs."}
      </Notice>
      {checks.length > 0 && (
        <Table
          label="Reads"
          rows={checks}
          rowKey={({ name }) => name}
          columns={[
            {
              header: "Read",
              cell: (check) => withNote(check.name, check.message),
            },
            {
              header: "Outcome",
              align: "right",
              cell: ({ outcome }) => <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>,
            },
          ]}
        />
      )}
    </>
  );
}

function Conventions({ metrc }: { metrc: MetrcSettings }): ReactNode {
  const shown = useRef(metrc);

  async function save(values: FormValues): Promise<void> {
    const edit = changedFrom(shown.current, readFields(CONVENTIONS, values));
    await api.editMetrc(edit);
    shown.current = { ...shown.current, ...edit };
  }

  return (
    <Card
      title="Your state's rules"
      description="Metrc has no field for ND or <LOQ, so each goes as a number with a note."
    >
      <Form submit="Save rules" success="Saved" action={save}>
        <div className="fields">
          <FieldControls fields={CONVENTIONS} record={metrc} />
        </div>
      </Form>
    </Card>
  );
}
