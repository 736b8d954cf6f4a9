import type { Field } from "../../forms/read-fields.ts";
import { parseUrlencoded } from "./urlencoded.ts";

interface RequestTarget {
  /** As it was sent. */
  path: string;
  /** Without doubled or trailing slashes. */
  tidyPath: string;
  query: Field[];
}

export function readTarget(url: string): RequestTarget {
  const mark = url.indexOf("?");
  const path = mark < 0 ? url : url.slice(0, mark);
  return {
    path,
    tidyPath: path.replace(/\/+/g, "/").replace(/(?<=.)\/$/, ""),
    query: mark < 0 ? [] : parseUrlencoded(url.slice(mark + 1)),
  };
}
