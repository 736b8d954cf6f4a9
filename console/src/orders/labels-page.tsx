import "./labels.css";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientName } from "../clients/client-name.tsx";
import type { AnySummary } from "../samples/use-sample.ts";
import { Button } from "../ui/button.tsx";
import { SelectField } from "../ui/fields.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Barcode, QrCode } from "./codes.tsx";
import { orderTrail } from "./order-trail.ts";

type Labeled = Pick<AnySummary, "id" | "name" | "batch_id" | "client_id" | "test_types">;

const PAPERS = [
  { value: "roll", label: "Label printer, 2¼ × 1¼ in" },
  { value: "sheet", label: "Plain paper, to cut" },
];
const COPIES = [1, 2, 3, 4, 5, 6];
const CODES = [
  { value: "bars", label: "Barcode (Code 128)" },
  { value: "qr", label: "QR code" },
];

export function LabelsPage(): ReactNode {
  const { id = "" } = useParams();
  const only = useAddress().get("sample");
  const order = useApi(useSession().isLab ? "getOrder" : "getOwnOrder", { id });
  const all: AnySummary[] | undefined = order.data?.order.samples;
  const data = all?.filter((sample) => (only ? sample.id === only : !sample.rejection));
  return <Labels samples={{ data, error: order.error, refetch: order.refetch }} trail={orderTrail(id)} />;
}

interface Props {
  samples: { data: Labeled[] | undefined; error: Error | null; refetch(): unknown };
  trail: { to: string; label: string }[];
}

export function Labels({ samples, trail }: Props): ReactNode {
  const address = useAddress();
  const paper = address.get("paper") === "sheet" ? "sheet" : "roll";
  const code = address.get("code") === "qr" ? "qr" : "bars";
  const copies = COPIES.find((count) => count === Number(address.get("copies"))) ?? 1;
  const print = (
    <Button variant="primary" icon={Printer} disabled={!samples.data} onClick={() => window.print()}>
      Print
    </Button>
  );
  return (
    <Page title="Labels" trail={trail} description="Scan one on any page to open its sample." actions={print}>
      <div className="fields">
        <SelectField
          name="paper"
          label="Paper"
          options={PAPERS}
          value={paper}
          onChange={({ target }) => address.set({ paper: target.value })}
        />
        <SelectField
          name="code"
          label="Code"
          options={CODES}
          value={code}
          onChange={({ target }) => address.set({ code: target.value })}
        />
        <SelectField
          name="copies"
          label="Copies of each"
          options={COPIES.map((count) => ({ value: count, label: String(count) }))}
          value={copies}
          onChange={({ target }) => address.set({ copies: target.value })}
        />
      </div>
      <Loaded query={samples}>
        {(all) => (
          <div className={`labels ${paper}`}>
            {all.flatMap((sample) =>
              COPIES.slice(0, copies).map((copy) => (
                <Label key={`${sample.id} ${copy}`} sample={sample} code={code} />
              )),
            )}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Label({ sample, code }: { sample: Labeled; code: "bars" | "qr" }): ReactNode {
  const { isLab, organisation_name } = useSession();
  return (
    <div className="sample-label" data-code={code}>
      <strong>{sample.id}</strong>
      {code === "qr" ? <QrCode text={sample.id} /> : <Barcode text={sample.id} />}
      <p className="clipped-line">{sample.name}</p>
      {sample.batch_id && <p className="batch">Batch {sample.batch_id}</p>}
      <p>{sample.test_types.map((type) => type.abbreviation).join(" ")}</p>
      <p className="clipped-line">{isLab ? <ClientName id={sample.client_id} /> : organisation_name}</p>
    </div>
  );
}
