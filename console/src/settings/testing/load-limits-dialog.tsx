import { type ReactNode, useState } from "react";
import { addDays } from "../../../../src/rules/dashboard/period.ts";
import { addEntries, entryBefore, startingOn } from "../../../../src/rules/results/limits/dated-limits.ts";
import { overlayLimit, setsRule } from "../../../../src/rules/spreadsheets/limits/overlay-limit.ts";
import {
  api,
  type Input,
  type LimitEntry,
  type LimitSet,
  type Output,
  type UnknownName,
} from "../../api/client.ts";
import { useToday } from "../../api/session.ts";
import { Badge } from "../../ui/badge.tsx";
import { counted } from "../../ui/counted.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, SelectField, TextField } from "../../ui/fields.tsx";
import { DECIMAL_MARKS, ENCODINGS, FILE_TYPES, HIDDEN_ROWS } from "../../ui/files/list-file.tsx";
import { Form, type FormValues } from "../../ui/form.tsx";
import { Messages } from "../../ui/messages.tsx";
import { CATEGORY_OPTIONS, CompoundField, useDisplayName } from "./compounds.tsx";
import { conditionsOf, saveLimits } from "./limit-entries.ts";
import { LimitTable } from "./limit-table.tsx";

type LimitsPreview = Output<"importLimits">;

const SKIP = "(skip)";

/** Reads a spreadsheet until it has no problem left, then shows what it would change before anything is saved. */
export function LoadLimitsDialog({ set, onClose }: { set: LimitSet; onClose(): void }): ReactNode {
  const [reading, setReading] = useState<LimitsPreview>();
  // Resolved names stay in this list, since every new read of the file must be sent their meanings again.
  const [unknown, setUnknown] = useState<UnknownName[]>([]);

  async function read(values: FormValues): Promise<void> {
    const meanings = unknown.map(({ printed }, at) => [printed, values.text(`meaning-${at}`)] as const);
    const answer = await api.importLimits({
      file: values.file("file"),
      ...(Object.fromEntries(
        ["category", "units", "decimal_mark", "hidden", "encoding"].map((name) => [
          name,
          values.optional(name) ?? undefined,
        ]),
      ) as Partial<Input<"importLimits">>),
      aliases: Object.fromEntries(meanings.filter(([, meaning]) => meaning && meaning !== SKIP)),
      skip: meanings.flatMap(([printed, meaning]) => (meaning === SKIP ? printed : [])),
    });
    setReading(answer);
    setUnknown([
      ...new Map([...unknown, ...answer.unknown_names].map((name) => [name.printed, name])).values(),
    ]);
  }

  function startOver(): void {
    setReading(undefined);
    setUnknown([]);
  }

  return (
    <Dialog wide title="Load limits from a spreadsheet" onClose={onClose}>
      {reading?.counts.problems === 0 ? (
        <Preview set={set} reading={reading} onClose={onClose} />
      ) : (
        <Form action={read} submit={reading ? "Read again" : "Read file"} onCancel={onClose}>
          <TextField
            name="file"
            label="Spreadsheet"
            hint="CSV or Excel, with a row for each compound under headings such as Analyte, Units, LOD, LOQ and Limit."
            type="file"
            accept={FILE_TYPES}
            required
            onChange={startOver}
          />
          <div className="fields">
            <SelectField
              name="category"
              label="Category"
              blank="As the file says"
              options={CATEGORY_OPTIONS}
            />
            <TextField name="units" label="Units" placeholder="As the file says" />
            <SelectField
              name="decimal_mark"
              label="Decimal mark"
              blank="As the file says"
              options={DECIMAL_MARKS}
            />
            <SelectField name="hidden" label="Hidden rows and columns" blank="Ask" options={HIDDEN_ROWS} />
            <SelectField name="encoding" label="Encoding" blank="Detect it" options={ENCODINGS} />
          </div>
          <Messages
            tone="fail"
            title={`${counted(reading?.counts.problems ?? 0, "problem")} to put right`}
            messages={reading?.problems.map(({ message }) => message) ?? []}
          />
          {unknown.length > 0 && (
            <div className="fields">
              {unknown.map(({ printed, suggestions }, at) => (
                <CompoundField
                  key={printed}
                  name={`meaning-${at}`}
                  label={`“${printed}” means`}
                  options={[
                    ...suggestions.map(({ name, display_name }) => ({ value: name, label: display_name })),
                    { value: SKIP, label: "Nothing: leave it out" },
                  ]}
                />
              ))}
            </div>
          )}
        </Form>
      )}
    </Dialog>
  );
}

function Preview({
  set,
  reading,
  onClose,
}: {
  set: LimitSet;
  reading: LimitsPreview;
  onClose(): void;
}): ReactNode {
  const displayName = useDisplayName();
  // New limits for those that have ended follow on from them.
  const end = set.ended.find(({ category }) =>
    reading.limits.some((entry) => entry.category === category && setsRule(entry)),
  );
  const [day, setDay] = useState(end ? addDays(end.valid_until, 1) : "");
  const today = useToday();
  const keyOf = ({ category, name }: LimitEntry) => `${category} ${name}`;
  const before = (entry: LimitEntry) =>
    entryBefore(set.limits, { ...entry, valid_from: day || today }, today);
  const limits = (day ? startingOn(day, reading.limits) : reading.limits).map((entry) =>
    overlayLimit(before(entry), entry),
  );
  const loaded = new Set(limits.map(keyOf));
  const others = set.limits.filter((entry) => !loaded.has(keyOf(entry)));
  const unread = [...reading.set_aside, ...reading.left_out].map(({ message }) => message);

  return (
    <Form
      submit={`Save ${counted(limits.length, "limit")}`}
      success="Saved"
      action={(values) =>
        saveLimits(
          set,
          addEntries(
            values.checked("replace") ? set.limits.filter((entry) => !others.includes(entry)) : set.limits,
            limits,
            today,
          ),
        )
      }
      onDone={onClose}
      onCancel={onClose}
    >
      <Messages tone="caution" title="Not everything in the file was taken" messages={unread} />
      <TextField
        name="valid_from"
        label="In force from"
        hint="Samples received earlier keep the limits that the set has now. Leave it empty to replace those, for every sample that is not yet published."
        type="date"
        value={day}
        onChange={({ target }) => setDay(target.value)}
      />
      {others.length > 0 && !day && (
        <Checkbox
          name="replace"
          label={`Remove the ${counted(others.length, "entry", "entries")} that the file does not list`}
          hint={others.map(({ name }) => displayName(name)).join(", ")}
        />
      )}
      <LimitTable
        label="Limits in the file"
        limits={limits}
        last={{ header: "Change", cell: (entry) => <Change from={before(entry)} to={entry} /> }}
      />
    </Form>
  );
}

function Change({ from, to }: { from: LimitEntry | undefined; to: LimitEntry }): ReactNode {
  if (!from) return <Badge tone="info">New</Badge>;
  const [was, now] = [from, { ...to, valid_from: from.valid_from }].map((entry) =>
    JSON.stringify(entry, Object.keys(entry).sort()),
  );
  if (was === now) return <span className="muted">None</span>;
  return (
    <>
      <Badge tone="caution">Changed</Badge>
      <small>
        Was {conditionsOf(from).join(", ") || "no limit"}
        {from.citation && from.citation !== to.citation && ` (${from.citation})`}
        {from.lod && from.lod !== to.lod && `, LOD ${from.lod} ${from.units}`}
        {from.loq && from.loq !== to.loq && `, LOQ ${from.loq} ${from.units}`}
      </small>
    </>
  );
}
