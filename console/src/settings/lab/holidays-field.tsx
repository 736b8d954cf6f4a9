import { type ReactNode, useState } from "react";
import { federalHolidays } from "../../../../src/rules/samples/working-days.ts";
import { useToday } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { markTyped } from "../../ui/form.tsx";

export function daysIn(text: string): string[] {
  return [...new Set(text.split(/[\s,;]+/).filter(Boolean))].sort();
}

export function HolidaysField(props: {
  name: string;
  label: string;
  hint?: string;
  days: string[];
}): ReactNode {
  const { days, ...labeled } = props;
  const [text, setText] = useState(days.join(", "));
  const year = Number(useToday().slice(0, 4));

  function addFederal(form: HTMLFormElement | null): void {
    setText(daysIn([text, federalHolidays(year), federalHolidays(year + 1)].join()).join(", "));
    if (form) markTyped(form);
  }

  return (
    <div className="stack wide">
      <TextArea {...labeled} value={text} onChange={({ target }) => setText(target.value)} />
      <div>
        <Button small onClick={({ currentTarget }) => addFederal(currentTarget.form)}>
          Add the US federal days of {year} and {year + 1}
        </Button>
      </div>
    </div>
  );
}
