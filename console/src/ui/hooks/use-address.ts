import { useSearchParams } from "react-router";

type Values = Record<string, string | undefined>;

interface Address {
  /** Undefined when absent or empty. */
  get(name: string): string | undefined;
  set(values: Values): void;
  /** This page's address with other values, for a link. */
  with(values: Values): string;
}

/** What a view is showing lives in the query string, so that a reload keeps it and a colleague can be sent it. */
export function useAddress(): Address {
  const [params, setParams] = useSearchParams();

  function changed(from: URLSearchParams | string, values: Values): URLSearchParams {
    const next = new URLSearchParams(from);
    for (const [name, value] of Object.entries(values)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    return next;
  }

  return {
    get: (name) => params.get(name) || undefined,
    set: (values) => setParams(changed(location.search, values), { replace: true, preventScrollReset: true }),
    with: (values) => `?${changed(params, values)}`,
  };
}
