import { ExternalLink, FileX, Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { pathOf, type Sample } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSample } from "../samples/use-sample.ts";
import { FileButton } from "../ui/button.tsx";
import { PdfPages } from "../ui/files/pdf-pages.tsx";
import { Messages } from "../ui/messages.tsx";
import { Card } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const PROBLEMS = "The certificate has problems";

export function Certificate({ sample }: { sample: Sample }): ReactNode {
  const isDraft = sample.lab_data_draft !== null || sample.coa_draft !== null;
  const file = isDraft ? sample.coa_draft : sample.coa;
  const isGenerated = isDraft && file?.sha256 === null;
  // Uses the live sample, since rendering a certificate and renewing links do not change its ETag.
  const live = useSample().sample;
  const fresh = live.last_modified === sample.last_modified ? (isDraft ? live.coa_draft : live.coa) : null;
  const actions = file && (
    <FileButton small icon={ExternalLink} url={(fresh ?? file).url}>
      Open PDF
    </FileButton>
  );
  return (
    <aside className="review-certificate">
      <Card
        title={isDraft ? "Draft certificate" : `${sample.suspended ? "Suspended" : "Published"} certificate`}
        description={file && (isDraft && !isGenerated ? `Uploaded: ${file.filename}` : file.filename)}
        actions={actions}
      >
        {isGenerated && <DraftProblems sampleId={sample.id} />}
        {!isDraft && <Messages tone="fail" title={PROBLEMS} messages={live.coa_problems} />}
        {sample.coa_additions_draft.map(({ id, url, filename }) => (
          <a key={id} href={pathOf(url)} target="_blank" rel="noreferrer">
            <Paperclip /> New addition: {filename}
          </a>
        ))}
        {file ? (
          <PdfPages key={file.url} title="Certificate of analysis" url={pathOf(file.url)} />
        ) : (
          <Empty icon={FileX} title="No certificate">
            None is generated for these results, and none was uploaded.
          </Empty>
        )}
      </Card>
    </aside>
  );
}

function DraftProblems({ sampleId }: { sampleId: string }): ReactNode {
  // Each check renders the whole certificate.
  const query = useApi("checkDraftCertificate", { sample_id: sampleId }, { staleTime: 60_000 });
  return (
    <Loaded query={query}>
      {({ coa_problems }) => <Messages tone="fail" title={PROBLEMS} messages={coa_problems} />}
    </Loaded>
  );
}
