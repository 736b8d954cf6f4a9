import { FileSpreadsheet, FileUp } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { counted } from "../../ui/counted.ts";
import { FILE_TYPES } from "../../ui/files/list-file.tsx";

interface DropProps {
  "data-dropping": boolean;
  onDragOver(event: DragEvent): void;
  onDragLeave(): void;
  onDrop(event: DragEvent): void;
}

/** The props that let an element take dropped files. */
export function useFileDrop(onFiles: (files: File[]) => void): DropProps {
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
      const files = [...event.dataTransfer.files];
      setOver(false);
      if (files.length === 0) return;
      event.preventDefault();
      onFiles(files);
    },
  };
}

export function DropZone({
  files,
  onFiles,
}: {
  files: readonly File[];
  onFiles(files: File[]): void;
}): ReactNode {
  const [file] = files;
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className={file ? "drop-zone filled" : "drop-zone"} {...useFileDrop(onFiles)}>
      {file ? <FileSpreadsheet /> : <FileUp />}
      <strong>
        {files.length > 1
          ? counted(files.length, "file")
          : (file?.name ?? "Drop a spreadsheet or an instrument's export")}
      </strong>
      {!file && (
        <p className="muted">
          CSV, text or Excel: one file, several, or a zip of a run's folder. You see a preview first.
        </p>
      )}
      <Button onClick={() => picker.current?.click()}>{file ? "Choose another" : "Choose a file"}</Button>
      <input
        ref={picker}
        hidden
        type="file"
        multiple
        accept={`${FILE_TYPES},.zip`}
        aria-label="File of results"
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          target.value = "";
        }}
      />
    </div>
  );
}
