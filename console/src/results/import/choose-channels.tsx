import type { ReactNode } from "react";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { compoundLabel } from "../../../../src/rules/results/labels.ts";
import { SelectField } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import type { Preview } from "./use-preview.ts";

interface Props {
  choices: Preview["choices"];
  catalog: Catalog;
  onChosen(channels: string[]): void;
}

export function ChooseChannels({ choices, catalog, onChosen }: Props): ReactNode {
  return (
    <Card
      title="Masses and modes"
      description="These elements were measured in more than one way. Choose the one to report."
    >
      <Form
        submit="Use these"
        guarded={false}
        action={async (values) => choices.map(({ compound }) => values.text(compound))}
        onDone={onChosen}
      >
        <div className="fields">
          {choices.map(({ compound, channels }) => (
            <SelectField
              key={compound}
              required
              name={compound}
              label={compoundLabel(catalog, compound)}
              blank="Choose…"
              options={channels.map((value) => ({ value, label: value }))}
            />
          ))}
        </div>
      </Form>
    </Card>
  );
}
