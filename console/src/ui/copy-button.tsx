import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { toast } from "./toast.tsx";

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  return <Button small variant="ghost" icon={Copy} aria-label={label} onClick={() => copy(text)} />;
}

/** A secret or a link, shown whole. */
export function CopyBox({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="copy-box">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    toast("The browser does not allow copying here. Select the text and copy it.", "fail");
  }
}
