import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { AssayError, api, type Input } from "../../api/client.ts";
import { saveDownload } from "../../api/download.ts";
import { useAction } from "../../api/queries.ts";
import { Button } from "../../ui/button.tsx";
import { PdfPages } from "../../ui/files/pdf-pages.tsx";
import { usePause } from "../../ui/hooks/use-pause.ts";
import { Messages } from "../../ui/messages.tsx";
import { Card } from "../../ui/page.tsx";

type Previewed = Input<"previewReportFormat">;

/** The certificate of a made-up sample, rendered again whenever typing pauses. */
export function FormatPreview({ format }: { format: Previewed }): ReactNode {
  const [product, setProduct] = useState<Previewed["product"]>("flower");
  const asked = usePause(JSON.stringify({ ...format, product }));
  const { data: pdf, error } = useQuery({
    queryKey: ["format preview", asked],
    queryFn: async ({ signal }) => (await api.previewReportFormat(JSON.parse(asked), { signal })).blob(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const download = useAction(async () => saveDownload(await api.previewReportFormat(JSON.parse(asked))));
  const url = useObjectUrl(pdf);
  const faults = error instanceof AssayError ? Object.values(error.details).flat() : [];

  return (
    <Card
      title="Preview"
      description="On a made-up sample."
      actions={
        <>
          <select
            className="filter"
            aria-label="Made-up sample"
            value={product}
            onChange={({ target }) => setProduct(target.value as Previewed["product"])}
          >
            <option value="flower">Flower</option>
            <option value="gummy">Gummy</option>
          </select>
          <Button small icon={Download} onClick={() => download.mutate(undefined)}>
            PDF
          </Button>
        </>
      }
    >
      {error && <Messages tone="fail" messages={faults.length > 0 ? faults : [error.message]} />}
      {url && <PdfPages key={url} title="Preview of the certificate" url={url} />}
    </Card>
  );
}

function useObjectUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = blob && URL.createObjectURL(blob);
    setUrl(made);
    return () => (made ? URL.revokeObjectURL(made) : undefined);
  }, [blob]);
  return url;
}
