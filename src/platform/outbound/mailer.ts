import type { SendMailOptions } from "nodemailer";

export interface MailOptions {
  smtpUrl?: string | undefined;
  mailFrom?: string | undefined;
  publicUrl?: string | undefined;
}

/** The operator's mail server. */
export interface Mailer {
  readonly from: string;
  /** Resolves with the server's reply once it has taken the message. Rejects with a `NodemailerError`. */
  send(message: SendMailOptions): Promise<string>;
}

const TIMEOUTS = { connectionTimeout: 15_000, greetingTimeout: 15_000, socketTimeout: 60_000 };
const ADDRESS = /^(?:[^<>]*<)?([^\s<>@,]+@[^\s<>@,]+)>?$/;

/** Null when mail is off. No error quotes the URL, which may hold a password. */
export async function openMailer({ smtpUrl, mailFrom, publicUrl }: MailOptions): Promise<Mailer | null> {
  if (!smtpUrl && !mailFrom) return null;
  if (!smtpUrl || !mailFrom) throw new Error("Give both --smtp-url and --mail-from, or neither.");
  if (!/^smtps?:\/\/[^/]/.test(smtpUrl) || !URL.canParse(smtpUrl)) {
    throw new Error(
      "Give --smtp-url as smtps://user:password@host:465 or smtp://host:587, with symbols percent-encoded.",
    );
  }
  const [, from] = ADDRESS.exec(mailFrom.trim()) ?? [];
  if (!from) throw new Error("Give --mail-from as an address, such as results@lab.example.");

  const { createTransport } = await import("nodemailer");
  const transport = createTransport({
    url: smtpUrl,
    requireTLS: new URL(smtpUrl).password !== "",
    // Relays refuse a greeting that names no real host.
    name: publicUrl ? new URL(publicUrl).hostname : from.slice(from.indexOf("@") + 1),
    ...TIMEOUTS,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return { from, send: async (message) => (await transport.sendMail(message)).response };
}
