import "./file-list.css";
import { FileText, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type FileLink, pathOf } from "../../api/client.ts";
import { Button } from "../button.tsx";
import { FormDialog } from "../dialog.tsx";

interface FileProps {
  file: FileLink;
  /** Left out where the file cannot be removed. */
  remove?: ((file_id: string) => Promise<unknown>) | false;
}

export function FileRow({ file, note, remove }: FileProps & { note?: ReactNode }): ReactNode {
  return (
    <div className="file-row">
      <FileText />
      <div>
        <a href={pathOf(file.url)} target="_blank" rel="noreferrer">
          {file.filename}
        </a>
        <small>{note}</small>
      </div>
      <RemoveButton file={file} remove={remove} />
    </div>
  );
}

export function Photo({ file, remove }: FileProps): ReactNode {
  // Every answer signs a new link to the same bytes; following it would load them again.
  const [source] = useState(pathOf(file.url));
  return (
    <div className="photo">
      <a href={pathOf(file.url)} target="_blank" rel="noreferrer">
        <img src={source} alt={file.filename} />
      </a>
      <RemoveButton file={file} remove={remove} />
    </div>
  );
}

function RemoveButton({ file: { id, filename }, remove }: FileProps): ReactNode {
  const [asking, setAsking] = useState(false);
  if (!remove || !id) return null;
  return (
    <>
      <Button small icon={Trash2} aria-label={`Remove ${filename}`} onClick={() => setAsking(true)} />
      {asking && (
        <FormDialog
          danger
          title={`Remove ${filename}?`}
          submit="Remove"
          success="Removed"
          action={() => remove(id)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
