import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { CANCELED } from "../../../src/rules/samples/order-statuses.ts";
import { api } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { FileButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Attachments } from "../ui/files/attachments.tsx";
import { FileRow, Photo } from "../ui/files/file-list.tsx";
import { IMAGE_TYPES, UploadButton } from "../ui/files/upload-button.tsx";
import { Card } from "../ui/page.tsx";
import { RepairCertificate } from "./repair-certificate.tsx";
import { isLabSample, useAnySample } from "./use-sample.ts";

export function Certificates(): ReactNode {
  const sample = useAnySample();
  const { id: sample_id, coa, coa_additions, public_url } = sample;
  const drafts = isLabSample(sample) ? sample : undefined;
  const mayChange =
    useSession().can("results.submit") && sample.order_status_id !== CANCELED && !sample.historic;
  const remove = mayChange && ((file_id: string) => api.removeSampleFile({ sample_id, file_id }));
  return (
    <Card title="Certificate">
      {drafts?.coa_draft && (
        <FileRow
          file={drafts.coa_draft}
          note={drafts.coa_draft.id ? "Draft, uploaded" : "Draft"}
          remove={remove}
        />
      )}
      {drafts?.coa_additions_draft.map((file) => (
        <FileRow key={file.id} file={file} note="Draft addition" remove={remove} />
      ))}
      {coa && <FileRow file={coa} note={sample.suspended ? "Suspended: do not pass it on" : "Published"} />}
      {drafts && mayChange && <RepairCertificate sample={drafts} />}
      {coa_additions.map((file) => (
        <FileRow key={file.id} file={file} note="Published addition" />
      ))}
      {!coa && !drafts?.coa_draft && (
        <p className="muted">
          {drafts && !sample.historic
            ? "Assay draws one from the results, or you can upload your own."
            : sample.withdrawn
              ? "The lab withdrew it."
              : sample.suspended
                ? "The lab has suspended it."
                : "None has been published."}
        </p>
      )}
      {public_url && (
        <div className="row">
          <FileButton small icon={ExternalLink} url={public_url}>
            Public page
          </FileButton>
          <CopyButton text={public_url} label="Copy the public page's link" />
        </div>
      )}
      {mayChange && (
        <div className="row">
          <UploadButton accept="application/pdf" upload={(file) => api.uploadCoa({ sample_id, file })}>
            Upload own
          </UploadButton>
          <UploadButton
            multiple
            accept={`application/pdf,${IMAGE_TYPES}`}
            upload={(file) => api.uploadCoaAddition({ sample_id, file })}
          >
            Append pages
          </UploadButton>
        </div>
      )}
    </Card>
  );
}

export function Photos(): ReactNode {
  const { id: sample_id, images, historic } = useAnySample();
  const mayChange = useSession().can("results.submit") && !historic;
  if (!mayChange && images.length === 0) return null;
  const add = (
    <UploadButton multiple accept={IMAGE_TYPES} upload={(file) => api.uploadSampleImage({ sample_id, file })}>
      Add photos
    </UploadButton>
  );
  return (
    <Card title="Photos" actions={mayChange && add}>
      {images.length === 0 ? (
        <p className="muted">The client sees a photo as soon as it is added.</p>
      ) : (
        <div className="photos">
          {images.map((file) => (
            <Photo
              key={file.id}
              file={file}
              remove={mayChange && ((file_id) => api.removeSampleFile({ sample_id, file_id }))}
            />
          ))}
        </div>
      )}
    </Card>
  );
}

export function SampleAttachments({ id: sample_id }: { id: string }): ReactNode {
  return (
    <Attachments
      files={useApi("listSampleFiles", { sample_id }).data?.files}
      example="an investigation, or a photo that is not for the client"
      mayChange={useSession().can("results.submit")}
      upload={(file) => api.uploadSampleAttachment({ sample_id, file })}
      remove={(file_id) => api.removeSampleFile({ sample_id, file_id })}
    />
  );
}
