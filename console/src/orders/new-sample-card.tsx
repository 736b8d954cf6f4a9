import { ChevronDown, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { NewSample, OfferedTestPackage } from "../api/client.ts";
import { PackageChoice, useChosenType } from "../samples/desk/packages.tsx";
import { ALL_FIELDS, fieldValue, MAIN_FIELDS } from "../samples/field-groups.ts";
import { FurtherFields, SampleControls } from "../samples/sample-fields.tsx";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { PrioritySelect } from "./priority.tsx";

export type SampleStart = Partial<Pick<NewSample, "type_id" | "test_package_ids">> & { key: number };

interface Props {
  start: SampleStart;
  index: number;
  packages: OfferedTestPackage[];
  clientId: number | undefined;
  onRemove?(): void;
}

export function NewSampleCard({ start, index, packages, clientId, onRemove }: Props): ReactNode {
  const [detailed, setDetailed] = useState(false);
  const fields = useRef<HTMLDivElement>(null);
  const prefix = prefixOf(index);
  const { typeId, onChange } = useChosenType(start.type_id);
  const title = `Sample ${index + 1}`;

  useEffect(() => {
    if (start.key > 0) fields.current?.querySelector("input")?.focus();
  }, [start.key]);

  return (
    <Card
      title={title}
      actions={
        onRemove && (
          <Button small variant="ghost" icon={Trash2} aria-label={`Remove ${title}`} onClick={onRemove} />
        )
      }
    >
      <div ref={fields} className="fields" onChange={onChange}>
        <SampleControls names={MAIN_FIELDS} prefix={prefix} defaults={start} />
        <TextField
          name={`${prefix}regulator_sample_id`}
          label="Regulator's sample id"
          hint="Once set, it cannot be changed."
        />
        <PackageChoice
          name={`${prefix}test_package_ids`}
          {...{ packages, clientId, typeId }}
          ordered={(start.test_package_ids ?? []).map((id) => ({ id }))}
        />
      </div>
      {detailed ? (
        <>
          <div className="fields">
            <PrioritySelect name={`${prefix}priority_id`} blank="As the order" />
          </div>
          <FurtherFields prefix={prefix} defaults={start} />
        </>
      ) : (
        <div>
          <Button small icon={ChevronDown} onClick={() => setDetailed(true)}>
            More details
          </Button>
        </div>
      )}
    </Card>
  );
}

export function readSample(values: FormValues, index: number): NewSample {
  const prefix = prefixOf(index);
  const fields = ALL_FIELDS.map((name) => [name, fieldValue(name, values.optional(prefix + name))]);
  return {
    ...Object.fromEntries(fields.filter(([, value]) => value !== null)),
    regulator_sample_id: values.optional(`${prefix}regulator_sample_id`),
    priority_id: Number(values.text(`${prefix}priority_id`)) || undefined,
    test_package_ids: values.all(`${prefix}test_package_ids`).map(Number),
  };
}

/** The prefix of this sample's field names in the API's validation errors. */
function prefixOf(index: number): string {
  return `samples.${index}.`;
}
