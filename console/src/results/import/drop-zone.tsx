import { FileSpreadsheet, FileUp } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { toast } from "../../ui/toast.tsx";

export const FILE_TYPES = ".csv,.tsv,.txt,.xlsx";

interface DropProps {
  "data-dropping": boolean;
  onDragOver(event: DragEvent): void;
  onDragLeave(): void;
  onDrop(event: DragEvent): void;
}

/** The props that let an element take a dropped file. */
export function useFileDrop(onFile: (file: File) => void): DropProps {
  const [isOver, setOver] = useState(false);
  return {
    "data-dropping": isOver,
    onDragOver(event) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event) {
      const [file, another] = event.dataTransfer.files;
      setOver(false);
      if (!file) return;
      event.preventDefault();
      if (another) toast("Drop one file at a time.", "fail");
      else onFile(file);
    },
  };
}

export function DropZone({ file, onFile }: { file: File | undefined; onFile(file: File): void }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className={file ? "drop-zone filled" : "drop-zone"} {...useFileDrop(onFile)}>
      {file ? <FileSpreadsheet /> : <FileUp />}
      <strong>{file?.name ?? "Drop a spreadsheet or an instrument's export"}</strong>
      {!file && (
        <p className="muted">
          CSV, TSV or .xlsx, also from LabSolutions and MassHunter. You see a preview first.
        </p>
      )}
      <Button onClick={() => picker.current?.click()}>{file ? "Choose another" : "Choose a file"}</Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept={FILE_TYPES}
        aria-label="File of results"
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = "";
        }}
      />
    </div>
  );
}
