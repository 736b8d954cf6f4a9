import { join } from "node:path";
import { getSystemErrorMap } from "node:util";

/** The options of the command that failed, which say where it was working. */
interface Places {
  data?: string;
  databaseUrl?: string | undefined;
  url?: string;
}

/** One line that names the cause and the file or server. Libraries and the system often give only one of them. */
export function explain(error: unknown, { data = "", databaseUrl, url }: Places): string {
  if (!(error instanceof Error)) return String(error);
  const { code, errno = 0, syscall, path, message } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno)?.[1];

  if (cause && path) return `Cannot use ${path}: ${cause} (${code}).`;
  if (String(code).startsWith("SQLITE_")) return `Cannot use ${join(data, "assay.sqlite")}: ${message}.`;
  const fromSocket =
    /^E(CONN|PIPE|TIMEDOUT)/.test(String(code)) || /^(Connection terminated|Client )/.test(message);
  if (databaseUrl && URL.canParse(databaseUrl) && ("severity" in error || fromSocket)) {
    const { host, pathname } = new URL(databaseUrl);
    return `Cannot use PostgreSQL at ${host}${pathname}: ${message || code}.`;
  }
  if (cause && syscall === "write") return `Cannot write the output: ${cause} (${code}).`;
  if (url && message === "terminated") {
    return `The connection to ${url} broke off before the answer was complete. Is the server still running?`;
  }
  return message;
}
