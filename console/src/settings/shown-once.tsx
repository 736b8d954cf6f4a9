import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { CopyBox } from "../ui/copy-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";

interface Props {
  title: string;
  description: ReactNode;
  /** By their labels. */
  secrets: Record<string, string>;
  onClose(): void;
}

export function ShownOnce({ secrets, ...dialog }: Props): ReactNode {
  return (
    <Dialog {...dialog}>
      {Object.entries(secrets).map(([label, text]) => (
        <div key={label} className="field">
          <h3>{label}</h3>
          <CopyBox text={text} label={`Copy ${label}`} />
        </div>
      ))}
      <Notice tone="caution">Copy this now. It is not shown again.</Notice>
      <div className="form-actions">
        <Button variant="primary" onClick={dialog.onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
