import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useRef, useState } from "react";
import { OPERATIONS } from "../../../src/sdk/operations.generated.ts";
import { toast } from "../ui/toast.tsx";
import { AssayError, api, type Input, type Lists, type Operations, type Output } from "./client.ts";
import { withFieldLabels } from "./error-wording.ts";
import { type IdempotencyKeys, withIdempotencyKeys } from "./idempotency.ts";
import { queryClient } from "./query-client.ts";

interface ReadOptions {
  enabled?: boolean;
  staleTime?: number;
  refetchInterval?: number | false;
  /** Goes on showing the last answer while the one for new input loads. */
  keepPrevious?: boolean;
}

export type Pages<Row> = UseInfiniteQueryResult<Row[]>;

const PAGE_SIZE = 50;

/** Reads one route: `useApi("getOrder", { id })`. */
export function useApi<Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions = {},
): UseQueryResult<Output<Name>> {
  return useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal) as Promise<Output<Name>>,
    ...queryOptions(options),
  }) as UseQueryResult<Output<Name>>;
}

/** Reads a list a page at a time. Its `data` is the records so far. */
export function usePages<Name extends keyof Lists>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions = {},
): Pages<Lists[Name]> {
  return useInfiniteQuery({
    queryKey: [name, input, "pages"],
    queryFn: ({ pageParam, signal }) => call(name, { limit: PAGE_SIZE, ...input, cursor: pageParam }, signal),
    initialPageParam: undefined as unknown,
    getNextPageParam: (page) => (page.more_results ? page.next_cursor : undefined),
    select: ({ pages }) => pages.flatMap((page) => page[OPERATIONS[name].records] as Lists[Name][]),
    ...queryOptions(options),
  });
}

/** Reads every record of a short list, such as the test packages. */
export function useAll<Name extends keyof Lists>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions = {},
): UseQueryResult<Lists[Name][]> {
  return useQuery({
    ...queryOptions(options),
    queryKey: [name, input, "all"],
    queryFn: async ({ signal }) => {
      const records: Lists[Name][] = [];
      const rest = [input, { signal }] as unknown as Parameters<Operations[Name]>;
      for await (const record of api.each(name, ...rest)) records.push(record);
      return records;
    },
  });
}

/** Refetches every query on screen. Every write ends with this, since it may have changed any of them. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

interface WriteHandlers<Argument, Result> {
  /** Runs once the screen has been refreshed. The write stays pending until it ends. */
  onSuccess?(result: Result, argument: Argument): unknown;
  onError?(error: Error): void;
  /** Runs when the server has refused, once the screen has been refreshed. */
  onRefused?(error: AssayError, argument: Argument): void;
}

/**
 * The hook for all writes. A repeated press takes effect once, and the screen is refreshed on success or
 * failure.
 */
export function useWrite<Argument = void, Result = unknown>(
  write: (argument: Argument) => Promise<Result>,
  { onSuccess, onError, onRefused }: WriteHandlers<Argument, Result>,
): UseMutationResult<Result, Error, Argument> {
  const [keys] = useState<IdempotencyKeys>(new Map());
  const running = useRef(false);
  const mutation = useMutation({
    mutationFn: (argument: Argument) => withIdempotencyKeys(keys, () => write(argument)),
    async onSuccess(result, argument) {
      await refresh();
      await onSuccess?.(result, argument);
    },
    onError(error, argument) {
      onError?.(error);
      void refresh().then(
        () => error instanceof AssayError && setTimeout(() => onRefused?.(error, argument)),
      );
    },
    onSettled() {
      running.current = false;
    },
  });
  return {
    ...mutation,
    // A double click's second press can come before React has shown the first as pending.
    mutate(...given) {
      if (running.current) return;
      running.current = true;
      mutation.mutate(...given);
    },
  };
}

/** A write behind a button, which says how it went in a toast. */
export function useAction<Argument = void, Result = unknown>(
  write: (argument: Argument) => Promise<Result>,
  success?: string,
): UseMutationResult<Result, Error, Argument> {
  return useWrite(write, {
    onSuccess: (result) => announce(success, result),
    onError: (error) => toast(error.message, "fail"),
  });
}

/** Says that a write worked, with any `warnings` of its answer that the person has not been shown. */
export function announce(success: string | undefined, answer: unknown, shown: readonly string[] = []): void {
  const warnings = warningsOf(answer).filter((warning) => !shown.includes(warning));
  if (warnings.length > 0) toast([`${success ?? "Done"}.`, ...warnings].join(" "), "caution");
  else if (success) toast(success);
}

function warningsOf(answer: unknown): string[] {
  type Warning = string | { message?: string; error_message?: string };
  const { warnings = [] } = (answer ?? {}) as { warnings?: Warning[] };
  const texts = warnings.map((each) =>
    typeof each === "string" ? each : (each.message ?? each.error_message),
  );
  return [...new Set(texts)].flatMap((text) => (text ? withFieldLabels(text) : []));
}

function call(name: keyof Operations, input: object, signal: AbortSignal): Promise<Record<string, unknown>> {
  return (api[name] as (input: object, options: object) => Promise<never>)(input, { signal });
}

function queryOptions({ keepPrevious, ...options }: ReadOptions) {
  return keepPrevious ? { ...options, placeholderData: keepPreviousData } : options;
}
