import { BookOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { api, type Method } from "../api/client.ts";
import { useAll } from "../api/queries.ts";
import { LinkButton } from "../ui/button.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Card, Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { BatchFields, batchDetails } from "./batch-fields.tsx";
import { controlsInWords } from "./methods/wording.ts";
import { pickedSamples, SamplePicker } from "./sample-picker.tsx";

export function NewBatchPage(): ReactNode {
  const testTypeId = Number(useAddress().get("test_type_id"));
  return (
    <Page narrow title="New batch" trail={[{ to: "/batches", label: "Batches" }]}>
      <Loaded query={useAll("listMethods", {})}>
        {(all) => {
          const methods = all.filter(
            (each) => !each.archived && (!testTypeId || each.test_type_id === testTypeId),
          );
          if (methods.length > 0) return <BatchForm methods={methods} />;
          return (
            <Empty
              icon={BookOpen}
              title="No method yet"
              action={<LinkButton to="/settings/methods">Methods</LinkButton>}
            >
              A method says which controls a batch needs. An admin adds one for each test.
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

function BatchForm({ methods }: { methods: Method[] }): ReactNode {
  const address = useAddress();
  const navigate = useNavigate();
  const [methodId, setMethodId] = useState(Number(address.get("method")));
  const method = methods.find(({ id }) => id === methodId) ?? methods[0];
  if (!method) return null;
  return (
    <Form
      submit="Make batch"
      action={(values) =>
        api.createBatch({ ...batchDetails(values), method_id: method.id, sample_ids: pickedSamples(values) })
      }
      onDone={({ batch }) => navigate(`/batches/${batch.id}`)}
    >
      <Card title="Method and samples">
        <div className="fields">
          <SelectField
            wide
            name="method_id"
            label="Method"
            hint={`Up to ${method.max_samples} samples. Controls: ${controlsInWords(method.rules)}.`}
            options={methods.map(({ id, name }) => ({ value: id, label: name }))}
            value={method.id}
            onChange={({ target }) => setMethodId(Number(target.value))}
          />
          <SamplePicker
            key={method.test_type_id}
            testTypeId={method.test_type_id}
            chosen={address.get("samples")?.split(",") ?? []}
          />
        </div>
      </Card>
      <Card title="Details">
        <BatchFields />
      </Card>
    </Form>
  );
}
