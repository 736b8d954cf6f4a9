import { type ReactNode, useState } from "react";

/** Phones, and browsers without a viewer, would download the file instead of showing it. Give them a button. */
export function PdfPages({ title, url }: { title: string; url: string }): ReactNode {
  const [canShow] = useState(() => navigator.pdfViewerEnabled && matchMedia("(min-width: 761px)").matches);
  return (
    canShow && <iframe className="desktop-only" title={title} src={`${url}#toolbar=0&navpanes=0&view=FitH`} />
  );
}
