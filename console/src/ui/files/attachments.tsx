import type { ReactNode } from "react";
import type { Attachment } from "../../api/client.ts";
import { Card } from "../page.tsx";
import { Time } from "../time.tsx";
import { FileRow } from "./file-list.tsx";
import { UploadButton } from "./upload-button.tsx";

interface Props {
  /** Of any kind. Undefined while they load. */
  files: readonly Attachment[] | undefined;
  /** What people attach here, as in "a calibration certificate". */
  example: string;
  mayChange: boolean;
  upload(file: File): Promise<unknown>;
  remove(file_id: string): Promise<unknown>;
}

/** A record's private files. */
export function Attachments({ files, example, mayChange, upload, remove }: Props): ReactNode {
  const attached = files?.filter(({ kind }) => kind === "attachment");
  const add = (
    <UploadButton multiple upload={upload}>
      Attach files
    </UploadButton>
  );
  return (
    <Card title="Private files" actions={mayChange && add}>
      {attached?.length === 0 && <p className="muted">Such as {example}. Only the lab sees them.</p>}
      {attached?.map((file) => (
        <FileRow
          key={file.id}
          file={file}
          note={<Time value={file.date_created} />}
          remove={mayChange && remove}
        />
      ))}
    </Card>
  );
}
