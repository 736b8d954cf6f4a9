import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { Button } from "./button.tsx";
import { Form, type FormProps } from "./form.tsx";
import { useStrayScan } from "./hooks/use-stray-scan.ts";
import { Notice } from "./notice.tsx";
import { hasUnsaved } from "./unsaved.ts";

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose(): void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. The browser's own modal traps the focus and gives it back. */
export function Dialog({ title, description, wide, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [isAsking, setAsking] = useState(false);
  const [scanned, setScanned] = useState<string>();
  const watchForScan = useStrayScan(setScanned);

  function close(): void {
    if (hasUnsaved(dialog.current)) setAsking(true);
    else onClose();
    dialog.current?.scrollTo(0, 0);
  }

  useLayoutEffect(() => {
    const element = dialog.current;
    // A menu's item is gone by the time that the dialog closes, so its menu's button takes the focus.
    const menuButton = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
    element?.showModal();
    element?.querySelector<HTMLElement>("input:not([hidden]), select, textarea")?.focus();
    return () => {
      element?.close();
      if (menuButton) document.getElementById(menuButton)?.focus();
    };
  }, []);

  return (
    <dialog
      ref={dialog}
      className={wide ? "dialog wide" : "dialog"}
      aria-labelledby={titleId}
      // A file picker's own cancel event bubbles up to here.
      onCancel={(event) => event.target === dialog.current && onClose()}
      onKeyDown={(event) => {
        const { currentTarget: own, target, key } = event;
        if ((target as Element).closest("dialog") !== own || !own.querySelector("form")) return;
        watchForScan(event);
        if (key !== "Escape" || !hasUnsaved(own)) return;
        event.preventDefault();
        close();
      }}
    >
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <Button small variant="ghost" icon={X} aria-label="Close" onClick={close} />
      </div>
      {isAsking && (
        <Notice urgent tone="caution" title="What you typed has not been saved">
          <div className="row">
            <Button small onClick={() => setAsking(false)}>
              Keep editing
            </Button>
            <Button small variant="danger" onClick={onClose}>
              Discard it
            </Button>
          </div>
        </Notice>
      )}
      {scanned && (
        <Notice urgent tone="caution">
          The scan of {scanned} was ignored. Finish or close this first.
        </Notice>
      )}
      {description && <p className="muted">{description}</p>}
      {children}
    </dialog>
  );
}

/** A form in a dialog that closes when it has worked. With no fields, it asks for confirmation. */
export function FormDialog<Result>(props: Props & FormProps<Result>): ReactNode {
  const { title, description, wide, onClose, onDone, ...form } = props;
  return (
    <Dialog {...{ title, description, wide, onClose }}>
      <Form
        {...form}
        onCancel={onClose}
        onDone={(result) => {
          onClose();
          return onDone?.(result);
        }}
      />
    </Dialog>
  );
}
