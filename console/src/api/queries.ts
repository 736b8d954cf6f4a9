import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { OPERATIONS } from "../../../src/sdk/operations.generated.ts";
import { toast } from "../ui/toast.tsx";
import { api, type Input, type Lists, type Operations, type Output } from "./client.ts";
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
): UseQueryResult<Lists[Name][]> {
  return useQuery({
    queryKey: [name, input, "all"],
    queryFn: async ({ signal }) => {
      const records: Lists[Name][] = [];
      const rest = [input, { signal }] as unknown as Parameters<Operations[Name]>;
      for await (const record of api.each(name, ...rest)) records.push(record);
      return records;
    },
  });
}

/** Reads again whatever is on screen. A write may change any of it, so each one ends with this. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

/** A write behind a button: it refreshes the screen, and says how it went in a toast. */
export function useAction<Argument = void, Result = unknown>(
  write: (argument: Argument) => Promise<Result>,
  success?: string,
): UseMutationResult<Result, Error, Argument> {
  return useMutation({
    mutationFn: write,
    onSuccess: () => success && toast(success),
    onError: (error) => toast(error.message, "fail"),
    onSettled: refresh,
  });
}

function call(name: keyof Operations, input: object, signal: AbortSignal): Promise<Record<string, unknown>> {
  return (api[name] as (input: object, options: object) => Promise<never>)(input, { signal });
}

function queryOptions({ keepPrevious, ...options }: ReadOptions) {
  return keepPrevious ? { ...options, placeholderData: keepPreviousData } : options;
}
