import { AssayError } from "../api/client.ts";

interface SentList {
  /** What the screen calls each entry, in the order that they were sent. */
  names: readonly string[];
  /** By the API's keys. */
  labels: Partial<Record<string, string>>;
}

const ENTRY = /^Entry (\d+)(?:, ([^:]+))?:/;
/** Other keys, such as `every` and `expected`, are also words of the messages. */
const BOUND = /\b(?:low|high|max)\b/g;

/** For `catch`: turns a refusal's "Entry 37, max" into "Lead, “ULOQ”". `lists` are by their fields' names. */
export function namingEntries(lists: Record<string, SentList>): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof AssayError)) throw error;
    for (const [field, list] of Object.entries(lists)) {
      const messages = error.details[field];
      if (messages) error.details[field] = messages.map((message) => reworded(message, list));
    }
    throw error;
  };
}

function reworded(message: string, { names, labels }: SentList): string {
  const labelOf = (key: string) => (labels[key] ? `“${labels[key]}”` : key);
  const [lead = "", number, key] = ENTRY.exec(message) ?? [];
  const rest = message.slice(lead.length).replace(BOUND, labelOf);
  if (!lead) return rest;
  return `${[names[Number(number) - 1], key && labelOf(key)].filter(Boolean).join(", ")}:${rest}`;
}
