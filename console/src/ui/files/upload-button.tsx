import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useAction } from "../../api/queries.ts";
import { Button } from "../button.tsx";

export const IMAGE_TYPES = "image/png,image/jpeg";

interface Props {
  children: string;
  accept?: string;
  multiple?: boolean;
  upload(file: File): Promise<unknown>;
  /** Called once every chosen file has been tried. */
  onSent?(): void;
}

export function UploadButton({ children, upload, onSent, ...picker }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const sending = useAction(async (files: File[]) => {
    const refusals: string[] = [];
    for (const file of files) {
      await upload(file).catch((error: Error) => refusals.push(`${file.name}: ${error.message}`));
    }
    onSent?.();
    const uploaded = files.length - refusals.length;
    const others = uploaded > 0 ? [`Uploaded ${uploaded} of ${files.length} files.`] : [];
    if (refusals.length > 0) throw new Error([...others, ...refusals].join(" "));
  }, "Uploaded");
  return (
    <>
      <Button small icon={Upload} busy={sending.isPending} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        aria-label={children}
        onChange={({ target }) => {
          if (target.files?.length) sending.mutate([...target.files]);
          target.value = "";
        }}
        {...picker}
      />
    </>
  );
}
