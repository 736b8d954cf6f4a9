import { type SyntheticEvent, useState } from "react";

/** The names of the fields that a person has changed inside the element that gets `onChange`. */
export function useTouched(): { touched: Set<string>; onChange(event: SyntheticEvent): void } {
  const [touched] = useState(new Set<string>());
  return { touched, onChange: ({ target }) => touched.add((target as Element).getAttribute("name") ?? "") };
}
