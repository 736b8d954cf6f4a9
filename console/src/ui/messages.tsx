import type { ComponentProps, ReactNode } from "react";
import { withFieldLabels } from "../api/error-wording.ts";
import { Notice } from "./notice.tsx";

type Props = ComponentProps<typeof Notice> & { messages: readonly string[] };

/** A notice with each message once, in the screen's words, and as a list if it has a title. Nothing if there are none. */
export function Messages({ messages, children, ...notice }: Props): ReactNode {
  if (messages.length === 0) return null;
  const Line = notice.title ? "li" : "p";
  const lines = [...new Set(messages)].map((message) => (
    <Line key={message}>{withFieldLabels(message)}</Line>
  ));
  return (
    <Notice {...notice}>
      {notice.title ? <ul>{lines}</ul> : lines}
      {children}
    </Notice>
  );
}
