import { CircleAlert, Inbox, LoaderCircle, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { AssayError } from "../api/client.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

export function Loading(): ReactNode {
  return (
    <div className="state loading" role="status">
      <LoaderCircle className="spin" />
      Loading…
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="state">
      <Icon />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry(): void }): ReactNode {
  const missing = error instanceof AssayError && error.status === 404;
  return (
    <div role="alert">
      <Empty
        icon={missing ? SearchX : CircleAlert}
        title={missing ? "Not found" : "This could not be loaded"}
        action={!missing && <Button onClick={retry}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** Shows a query's loading and error states. A failed refresh keeps the view, and what was typed into it. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  const retry = (): void => void refetch();
  if (data === undefined) return error ? <Failure error={error} retry={retry} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice
          tone="caution"
          title="This may be out of date"
          action={
            <Button small onClick={retry}>
              Try again
            </Button>
          }
        >
          {error.message}
        </Notice>
      )}
      {children(data)}
    </>
  );
}
