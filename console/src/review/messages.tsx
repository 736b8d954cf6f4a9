import type { ReactNode } from "react";
import { Notice } from "../ui/notice.tsx";

interface Props {
  tone: "fail" | "caution";
  title: string;
  messages: readonly string[];
}

/** The server's sentences, each once. Nothing if there are none. */
export function Messages({ tone, title, messages }: Props): ReactNode {
  if (messages.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      <ul>
        {[...new Set(messages)].map((message) => (
          <li key={message}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
