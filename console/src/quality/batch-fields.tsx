import type { ReactNode } from "react";
import { equipmentName } from "../../../src/rules/qc/equipment-name.ts";
import type { Batch, Equipment, Input } from "../api/client.ts";
import { useAll } from "../api/queries.ts";
import { useSession, useToday } from "../api/session.ts";
import { CheckboxGroup, type Option, SelectField, TextArea, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Loading } from "../ui/states.tsx";

/** A batch's own details, for making one and for editing it. Read them with `batchDetails`. */
export function BatchFields({ batch }: { batch?: Batch }): ReactNode {
  const { person } = useSession();
  const today = useToday();
  const instruments = useAll("listInstruments", {}).data;
  const lots = useAll("listLots", {}).data;
  if (!instruments || !lots) return <Loading />;

  const used = [batch?.instrument, batch?.balance, ...(batch?.lots ?? [])].flatMap((item) => item?.id ?? []);
  const options = (all: Equipment[], lapsed: string): Option[] =>
    all
      .filter(({ id, archived }) => !archived || used.includes(id))
      .map((item) => ({
        value: item.id,
        label: equipmentName(item) + (item.valid_until && item.valid_until < today ? `: ${lapsed}` : ""),
      }));
  const lotOptions = options(lots, "expired");
  return (
    <div className="fields">
      <TextField name="name" label="Name" hint="Its number, if left empty." defaultValue={batch?.name} />
      <TextField required name="analyst" label="Analyst" defaultValue={batch?.analyst ?? person.name} />
      <TextField
        required
        type="date"
        name="date_prepared"
        label="Prepared"
        defaultValue={batch?.date_prepared ?? today}
      />
      <TextField
        type="date"
        name="date_tested"
        label="Tested"
        hint={!batch?.started && "The day of the first results, if left empty."}
        defaultValue={batch?.date_tested ?? ""}
      />
      <SelectField
        name="instrument_id"
        label="Instrument"
        blank="None"
        options={options(instruments, "calibration overdue")}
        defaultValue={batch?.instrument?.id}
      />
      <SelectField
        name="balance_id"
        label="Balance"
        blank="None"
        options={options(instruments, "calibration overdue")}
        defaultValue={batch?.balance?.id}
      />
      {lotOptions.length > 0 && (
        <CheckboxGroup name="lot_ids" label="Standards" options={lotOptions} defaultValue={used} />
      )}
      <TextArea name="notes" label="Notes" rows={2} defaultValue={batch?.notes ?? ""} />
    </div>
  );
}

/** An analyst or equipment that was not changed is left out, so that the batch keeps the dates that it recorded. */
export function batchDetails(values: FormValues, batch?: Batch): Omit<Input<"editBatch">, "id"> {
  const instrument_id = Number(values.text("instrument_id")) || null;
  const balance_id = Number(values.text("balance_id")) || null;
  const lot_ids = values.all("lot_ids").map(Number);
  const sameLots =
    lot_ids.length === batch?.lots.length && batch.lots.every(({ id }) => lot_ids.includes(id));
  return {
    ...(values.text("name") !== batch?.name && { name: values.optional("name") }),
    ...(values.text("analyst") !== batch?.analyst && { analyst: values.text("analyst") }),
    date_prepared: values.text("date_prepared"),
    date_tested: values.optional("date_tested"),
    notes: values.optional("notes"),
    ...(instrument_id !== (batch?.instrument?.id ?? null) && { instrument_id }),
    ...(balance_id !== (batch?.balance?.id ?? null) && { balance_id }),
    ...(!sameLots && { lot_ids }),
  };
}
