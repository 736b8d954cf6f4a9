import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { saveDownload } from "../../api/download.ts";
import { Button } from "../button.tsx";
import { toast } from "../toast.tsx";

export function ExportButton({ read, children }: { read(): Promise<Response>; children: string }): ReactNode {
  const { mutate, isPending } = useMutation({
    mutationFn: async () => saveDownload(await read()),
    onError: (error) => toast(error.message, "fail"),
  });
  return (
    <Button icon={Download} busy={isPending} onClick={() => mutate()}>
      {children}
    </Button>
  );
}
