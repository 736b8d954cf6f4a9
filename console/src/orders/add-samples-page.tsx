import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { api, type OfferedTestPackage } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { WithPackages } from "../samples/desk/packages.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { orderTrail } from "./order-trail.ts";
import { ignoreEnter, useSampleEntry } from "./use-sample-entry.tsx";

export function AddSamplesPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <Page
      narrow
      title="Add samples"
      trail={orderTrail(id)}
      description="They take the order's next ids, and wait to be received."
    >
      <WithPackages>{(packages) => <AddSamplesForm id={id} packages={packages} />}</WithPackages>
    </Page>
  );
}

function AddSamplesForm({ id, packages }: { id: string; packages: OfferedTestPackage[] }): ReactNode {
  const { isLab } = useSession();
  const navigate = useNavigate();
  const order = useApi("getOrder", { id }, { enabled: isLab }).data?.order;
  const entry = useSampleEntry(packages, order?.client_id);
  function add(values: FormValues): Promise<unknown> {
    const samples = entry.read(values);
    return isLab ? api.addSamples({ id, samples }) : api.addOwnSamples({ id, samples });
  }
  return (
    <>
      <Form
        submit="Add to the order"
        success="Samples added"
        warn={entry.warn}
        action={add}
        onDone={() => navigate(`/orders/${id}`)}
      >
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only listens to the fields within */}
        <div className="stack" onKeyDown={ignoreEnter}>
          {entry.fields}
        </div>
      </Form>
      {entry.dialog}
    </>
  );
}
