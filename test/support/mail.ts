import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { afterAll, beforeAll } from "vitest";

/** A real SMTP server on loopback. Call it before `useService`, and give that its `options`. */
export function useMailServer() {
  const received: any[] = [];
  /** By recipient: the code and text with which to refuse their next messages. */
  const refusals = new Map<string, (text: string, mail: any) => [number, string] | null>();
  const options = { smtpUrl: "", mailFrom: "lims@lab.example" };
  let server: any;
  let port = 0;

  async function onData(stream, session, done) {
    const mail = await simpleParser(stream, { keepCidLinks: true });
    const recipients = session.envelope.rcptTo.map(({ address }) => address);
    const [responseCode, message] = refusals.get(recipients[0])?.(mail.text, mail) ?? [];
    if (responseCode) return done(Object.assign(new Error(message), { responseCode }));
    received.push({ ...mail, recipients, greeting: session.hostNameAppearsAs });
    done();
  }

  async function start() {
    server = new SMTPServer({
      onData,
      disabledCommands: ["STARTTLS", "AUTH"],
      disableReverseLookup: true,
      closeTimeout: 100,
    });
    await once(server.on("error", () => {}).listen(port, "127.0.0.1"), "listening");
    port = (server.server.address() as AddressInfo).port;
    options.smtpUrl = `smtp://127.0.0.1:${port}`;
  }

  const stop = () => new Promise((resolve) => server.close(resolve));
  beforeAll(start);
  afterAll(stop);

  const to = (address: string) => received.filter(({ recipients }) => recipients.includes(address));
  return { options, refusals, start, stop, to };
}

export function tokenIn(text: string): string {
  return /set-password#(\S+)/.exec(text)?.[1] ?? "";
}
