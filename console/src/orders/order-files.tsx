import { type ReactNode, useState } from "react";
import { type Attachment, api } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { SelectField } from "../ui/fields.tsx";
import { FileRow } from "../ui/files/file-list.tsx";
import { UploadButton } from "../ui/files/upload-button.tsx";
import { Card } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";

const READERS = [
  { value: "attachment", label: "Only the lab" },
  { value: "document", label: "The lab and the client" },
];

export function OrderFiles({ id }: { id: string }): ReactNode {
  const files = useApi("listOrderFiles", { id }).data?.files ?? [];
  const mayChange = useSession().can("orders.write");
  if (!mayChange && files.length === 0) return null;
  return (
    <Card title="Documents">
      {files.map((file) => (
        <FileRow
          key={file.id}
          file={file}
          note={
            <>
              {READERS.find(({ value }) => value === file.kind)?.label} · <Time value={file.date_created} />
            </>
          }
          remove={mayChange && ((file_id) => api.removeOrderFile({ id, file_id }))}
        />
      ))}
      {mayChange && <AddFiles id={id} />}
    </Card>
  );
}

/** The choice goes back to the lab alone after each upload, so that sharing is always meant. */
function AddFiles({ id }: { id: string }): ReactNode {
  const [kind, setKind] = useState("attachment");
  const upload = kind === "document" ? api.uploadOrderDocument : api.uploadOrderAttachment;
  return (
    <>
      <SelectField
        name="readers"
        label="Who may see a new file"
        options={READERS}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      <div className="row">
        <UploadButton multiple upload={(file) => upload({ id, file })} onSent={() => setKind("attachment")}>
          Add documents
        </UploadButton>
      </div>
    </>
  );
}

export function OwnDocuments({ documents }: { documents: readonly Attachment[] }): ReactNode {
  if (documents.length === 0) return null;
  return (
    <Card title="Documents">
      {documents.map((file) => (
        <FileRow key={file.id} file={file} note={<Time value={file.date_created} />} />
      ))}
    </Card>
  );
}
