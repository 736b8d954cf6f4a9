import { CheckboxGroup, type Option } from "../ui/fields.tsx";
import type { RecordField } from "./record-kind.ts";

/** A field of many boxes that most records leave empty. */
export function foldedChoices<Row>(
  summary: string,
  options: readonly Option[] | undefined,
  hint: string | undefined,
): Pick<RecordField<Row>, "type" | "options" | "control"> {
  return {
    type: "choices",
    options,
    control(props, value) {
      const chosen = (value ?? []) as number[];
      return (
        options && (
          <details className="folded wide" open={chosen.length > 0}>
            <summary>{summary}</summary>
            <CheckboxGroup {...props} {...{ hint, options }} defaultValue={chosen} />
          </details>
        )
      );
    },
  };
}
