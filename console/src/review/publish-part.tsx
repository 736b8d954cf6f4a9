import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import { type Check, isBinding } from "../../../src/rules/checks/checks.ts";
import { assaysIn } from "../../../src/rules/results/assays.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { PublishFields, publicationIn, publishSeen, usePublishing } from "./publishing.tsx";
import type { Reviewing } from "./seen.ts";

type Props = Pick<Reviewing, "seen" | "onDecided"> & { onClose(): void };

export function PublishPartDialog({ seen, onDecided, onClose }: Props): ReactNode {
  const { sample } = seen;
  const sample_id = sample.id;
  const [categories, setCategories] = useState<AssayCategory[]>([]);
  const whole = usePublishing([sample_id]);
  const isChosen = ({ category }: Check) =>
    category === null || category === "general" || categories.includes(category);
  const holding = whole.holding.filter(isChosen);
  const open = {
    ...whole,
    checks: whole.checks?.filter(isChosen),
    departures: whole.departures.filter(isChosen),
    holding,
    isHeld: holding.some(isBinding),
  };

  return (
    <FormDialog
      title={`Publish some assays of ${sample_id}?`}
      description="The others stay in the draft. While an ordered test is pending, the certificate is titled Preliminary."
      submit="Publish these"
      disabled={categories.length === 0 || open.isHeld}
      action={async (values) =>
        publishSeen({ seen, onDecided }, { ...(await publicationIn(values, open)), categories })
      }
      success={(done) => done}
      onClose={onClose}
    >
      {assaysIn(sample.lab_data_draft).map(([name]) => (
        <Checkbox
          key={name}
          name={name}
          label={CATEGORIES[name].title}
          hint={sample.lab_data?.categories[name] && "Left out, it keeps its published measurements."}
          checked={categories.includes(name)}
          onChange={({ target }) =>
            setCategories(
              target.checked ? [...categories, name] : categories.filter((other) => other !== name),
            )
          }
        />
      ))}
      <PublishFields open={open} />
    </FormDialog>
  );
}
