import { createContext, type ReactNode, useEffect, useRef, useState } from "react";
import { EMAIL_ADDRESS } from "../../../src/rules/records/email-address.ts";
import { AssayError, ConnectionError } from "../api/client.ts";
import { aboutFields } from "../api/error-wording.ts";
import { announce, useWrite } from "../api/queries.ts";
import { Button } from "./button.tsx";
import { Messages } from "./messages.tsx";
import { toast } from "./toast.tsx";
import { hasUnsaved } from "./unsaved.ts";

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
  /** Any `warnings` in the answer that it returns are shown. */
  action(values: FormValues): Promise<Result>;
  /** The words on the button. */
  submit: string;
  danger?: boolean;
  /** Disables the button. The form should say why. */
  disabled?: boolean;
  /** The toast once it has worked. Where the answer decides what happened, a function of it. */
  success?: string | ((result: Result) => string);
  /** Warnings about the input. The first press shows them, and a second press submits. */
  warn?(values: FormValues): string[] | Promise<string[]>;
  /** False for a form that saves nothing, so that leaving it needs no confirmation. */
  guarded?: boolean;
  /** The form stays busy until this has ended, so return a navigation. */
  onDone?(result: Result): unknown;
  onCancel?(): void;
  children?: ReactNode;
}

/** The server's messages about each field, by the field's name. */
export const FieldErrors = createContext<ReadonlyMap<string, string[]>>(new Map());

/** Thrown instead of submitting, to show warnings that the person has not seen yet. */
class Doubts extends Error {}

/**
 * Submits once per press, and asks before unsaved input is lost. If the server refuses, the input stays and
 * each error is shown at its field.
 */
export function Form<Result>(props: FormProps<Result>): ReactNode {
  const {
    action,
    submit,
    danger,
    disabled,
    success,
    warn,
    guarded = true,
    onDone,
    onCancel,
    children,
  } = props;
  const form = useRef<HTMLFormElement>(null);
  const [unplaced, setUnplaced] = useState<string[]>([]);
  const [doubts, setDoubts] = useState<string[]>([]);
  const [isTyped, setTyped] = useState(false);
  const typedSincePress = useRef(false);

  function noteTyping(): void {
    typedSincePress.current = true;
    setTyped(guarded);
    setDoubts([]);
  }

  async function send(element: HTMLFormElement): Promise<Result> {
    const values = valuesOf(element);
    // After a lost response, a warning may be about the very record that this form has just created.
    const isRepeat = error instanceof ConnectionError && error.idempotencyKey && !typedSincePress.current;
    typedSincePress.current = false;
    if (isRepeat) return action(values);
    const found = [...(guarded ? doubtfulEmails(element) : []), ...((await warn?.(values)) ?? [])];
    setDoubts(found);
    if (found.some((doubt) => !doubts.includes(doubt))) throw new Doubts();
    return action(values);
  }

  const { mutate, error, isPending } = useWrite(send, {
    onSuccess(result) {
      const isAlone = !hasUnsaved() || form.current?.closest("dialog");
      const done = typeof success === "function" ? success(result) : success;
      announce(done && !isAlone ? `${done}. Another part of this page is unsaved` : done, result, doubts);
      setTyped(guarded && typedSincePress.current);
      setDoubts([]);
      return onDone?.(result);
    },
    // The refresh after a refusal can take the form off the page, and its message with it.
    onRefused: (refusal, element) => element.isConnected || toast(refusal.message, "fail"),
  });

  useEffect(() => {
    if (!form.current) return;
    setUnplaced(error && !(error instanceof Doubts) ? messagesWithoutField(error, form.current) : []);
    revealFirstError(form.current);
  }, [error]);

  return (
    <form
      ref={form}
      className="form"
      data-unsaved={isTyped ? (isPending ? "sending" : "typed") : undefined}
      // A dialog opened from within this form has a form of its own.
      onChange={({ target, currentTarget }) =>
        (target as Element).closest("form") === currentTarget && noteTyping()
      }
      onInput={({ target, currentTarget }) => target === currentTarget && noteTyping()}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        mutate(event.currentTarget);
      }}
    >
      <FieldErrors value={detailsOf(error)}>{children}</FieldErrors>
      <div className="form-end">
        <Messages urgent tone="caution" messages={doubts} />
        <Messages urgent tone="fail" messages={unplaced} />
        <div className="form-actions">
          {isTyped && !onCancel && <span className="muted">Not saved yet</span>}
          {onCancel && <Button onClick={onCancel}>Cancel</Button>}
          <Button type="submit" variant={danger ? "danger" : "primary"} disabled={disabled} busy={isPending}>
            {doubts.length > 0 ? `${submit} anyway` : submit}
          </Button>
        </div>
      </div>
    </form>
  );
}

/** For a change that no field of the form made, such as rows that were read from a file. */
export function markTyped(form: HTMLFormElement): void {
  form.dispatchEvent(new Event("input", { bubbles: true }));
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
  return aboutFields(details.filter(([name]) => !form.querySelector(`[data-field="${CSS.escape(name)}"]`)));
}

/** The server stores any text as a profile's email. A required one signs in or gets mail, and the server checks it. */
function doubtfulEmails(form: HTMLFormElement): string[] {
  return [...form.querySelectorAll<HTMLInputElement>("input[name$=email]:optional:read-write")]
    .filter(({ value }) => value.trim() && !EMAIL_ADDRESS.test(value.trim()))
    .map(({ value }) => `“${value}” does not look like an email address.`);
}

function revealFirstError(form: HTMLFormElement): void {
  const invalid = form.querySelectorAll<HTMLElement>("[aria-invalid=true]");
  for (const control of invalid) control.closest("details")?.setAttribute("open", "");
  invalid[0]?.focus();
}
