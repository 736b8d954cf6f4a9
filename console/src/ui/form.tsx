import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, useEffect, useRef, useState } from "react";
import { AssayError } from "../api/client.ts";
import { refresh } from "../api/queries.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { toast } from "./toast.tsx";

export interface FormValues {
  text(name: string): string;
  /** Null when empty, which clears a field. */
  optional(name: string): string | null;
  checked(name: string): boolean;
  /** The values of the ticked boxes of that name. */
  all(name: string): string[];
  file(name: string): File;
}

export interface FormProps<Result> {
  action(values: FormValues): Promise<Result>;
  /** The words on the button. */
  submit: string;
  danger?: boolean;
  /** The toast once it has worked. */
  success?: string;
  onDone?(result: Result): void;
  onCancel?(): void;
  children?: ReactNode;
}

/** The server's messages about each field, by the field's name. */
export const FieldErrors = createContext<ReadonlyMap<string, string[]>>(new Map());

/** Keeps what was typed when the server refuses it, and shows each of the server's messages at its field. */
export function Form<Result>(props: FormProps<Result>): ReactNode {
  const { action, submit, danger, success, onDone, onCancel, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const [unplaced, setUnplaced] = useState<string[]>([]);
  const { mutate, error, isPending } = useMutation({
    mutationFn: action,
    onSuccess: async (result) => {
      await refresh();
      if (success) toast(success);
      onDone?.(result);
    },
  });

  useEffect(() => {
    if (!form.current) return;
    setUnplaced(error ? messagesWithoutField(error, form.current) : []);
    revealFirstError(form.current);
  }, [error]);

  return (
    <form
      ref={form}
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!isPending) mutate(valuesOf(event.currentTarget));
      }}
    >
      <FieldErrors value={detailsOf(error)}>{children}</FieldErrors>
      <div className="form-end">
        {unplaced.length > 0 && (
          <Notice tone="fail">
            {unplaced.map((message) => (
              <p key={message}>{message}</p>
            ))}
          </Notice>
        )}
        <div className="form-actions">
          {onCancel && <Button onClick={onCancel}>Cancel</Button>}
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={isPending}>
            {submit}
          </Button>
        </div>
      </div>
    </form>
  );
}

export function valuesOf(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  const text = (name: string): string => String(data.get(name) ?? "");
  return {
    text,
    optional: (name) => (text(name).trim() === "" ? null : text(name)),
    checked: (name) => data.has(name),
    all: (name) => data.getAll(name).map(String),
    file: (name) => data.get(name) as File,
  };
}

function detailsOf(error: Error | null): Map<string, string[]> {
  return new Map(error instanceof AssayError ? Object.entries(error.details) : []);
}

function messagesWithoutField(error: Error, form: HTMLFormElement): string[] {
  const details = [...detailsOf(error)];
  if (details.length === 0) return [error.message];
  return details
    .filter(([name]) => !form.querySelector(`[data-field="${CSS.escape(name)}"]`))
    .map(([name, messages]) => `${name}: ${messages.join(" ")}`);
}

function revealFirstError(form: HTMLFormElement): void {
  const invalid = form.querySelectorAll<HTMLElement>("[aria-invalid=true]");
  for (const control of invalid) control.closest("details")?.setAttribute("open", "");
  invalid[0]?.focus();
}
