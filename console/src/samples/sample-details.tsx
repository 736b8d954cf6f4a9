import type { ReactNode } from "react";
import { Link } from "react-router";
import { CANCELED, COMPLETED } from "../../../src/rules/samples/order-statuses.ts";
import { api } from "../api/client.ts";
import { useAction } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { valueText } from "../audit/wording.ts";
import { Button } from "../ui/button.tsx";
import { Card, type Fact, Facts } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";
import { isOpen } from "./desk/desk-actions.tsx";
import { ALL_FIELDS, FIELDS, type FieldName, labelOf } from "./field-groups.ts";
import type { FieldDefaults } from "./sample-fields.tsx";
import { DueDate } from "./sample-state.tsx";
import { isLabSample, useAnySample } from "./use-sample.ts";

const IN_HEADER: readonly FieldName[] = ["name", "type_id"];
const LOCKED = new Map([
  [COMPLETED, "To edit these, revise the order first."],
  [CANCELED, "To edit these, restore the order first."],
]);

export function SampleDetails(): ReactNode {
  const sample = useAnySample();
  const { can, lab } = useSession();
  const mayEdit = can("orders.write") && isLabSample(sample) && !sample.historic;
  const fields = ALL_FIELDS.filter((name) => !IN_HEADER.includes(name) && FIELDS[name].kind !== "size_unit");
  return (
    <Card title="Details" description={mayEdit && LOCKED.get(sample.order_status_id)}>
      <Facts
        facts={[
          ["Tests", sample.test_packages.map(({ name }) => name).join(", ")],
          [
            "Results expected",
            !isLabSample(sample) && sample.expected_date && (
              <Time key="expected" value={sample.expected_date} />
            ),
          ],
          ["Priority", sample.priority_name],
          ["Price", sample.price],
          [
            "Due, as the client wishes",
            sample.requested_due_date && (
              <WishedDue
                key="wish"
                id={sample.id}
                day={sample.requested_due_date}
                mayTake={mayEdit && isOpen(sample)}
              />
            ),
          ],
          [
            "Arrival, as the client says",
            sample.stated_date_received && <Time key="stated" value={sample.stated_date_received} />,
          ],
          ["Former id", sample.former_id],
          ["Regulator's id", sample.regulator_sample_id],
          ...fields.map(
            (name): Fact => [
              labelOf(name, lab),
              name === "due_date" && sample.due_date ? (
                <DueDate key={name} sample={sample} />
              ) : (
                shown(sample, name)
              ),
            ],
          ),
          ["Ordered", sample.historic ? null : <Time key="ordered" dateOnly value={sample.date_created} />],
        ]}
      />
    </Card>
  );
}

function WishedDue({ id, day, mayTake }: { id: string; day: string; mayTake: boolean }): ReactNode {
  const take = useAction(() => api.editSample({ sample_id: id, due_date: day }), "Due date set");
  return (
    <span className="row">
      <Time value={day} />
      {mayTake && (
        <Button small busy={take.isPending} onClick={() => take.mutate()}>
          Agree
        </Button>
      )}
    </span>
  );
}

function shown(sample: FieldDefaults, name: FieldName): ReactNode {
  const value = sample[name];
  if (value === null || value === undefined) return null;
  if (FIELDS[name].kind === "sample_id") return <Link to={`/samples/${value}`}>{String(value)}</Link>;
  if (FIELDS[name].kind === "date") return <Time value={String(value)} />;
  const unit = sample[`${name}_unit` as FieldName];
  return unit ? `${value} ${unit}` : valueText(name, value);
}
