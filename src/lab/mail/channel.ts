import type { Attachment, NodemailerError } from "nodemailer";
import { wholeLab } from "../../platform/actor.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { readIntact } from "../../platform/files/read-intact.ts";
import { emailAddress } from "../../platform/forms/text.ts";
import type { Mailer } from "../../platform/outbound/mailer.ts";
import type { Services } from "../../platform/services.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { getLab } from "../accounts/labs.ts";
import { labProfile } from "../accounts/profile.ts";
import { withoutMetadata } from "../attachments/without-metadata.ts";
import type { Attempt, Channel, Sent } from "../outbox/queue/channel.ts";
import type { DeliveryRow } from "../outbox/tables.ts";
import { asHtml, asText, type Content, LOGO_ID, oneLine } from "./layout.ts";
import { type Letter, letterOf, OUT_OF_DATE, subjectOf } from "./letter.ts";
import { writeLinkLetter } from "./write-link-letter.ts";
import { writeNotice } from "./write-notice.ts";

const KEPT_CHARACTERS = 1024;
const TOO_LARGE = "It was too large for the mail server, and goes again without attachments";
/** Gmail's and Microsoft's answers when an account has sent all that it may for the day. */
const QUOTA = /\b5\.4\.5\b|\b5\.2\.0\b.*quota|(daily|sending) .*(quota|limit)/i;

/** Undefined when mail is off. */
export function emailChannel(services: Services): Channel | undefined {
  const { mailer } = services;
  return mailer ? { atOnce: 2, send: (attempt) => send(services, mailer, attempt) } : undefined;
}

async function send(
  services: Services,
  mailer: Mailer,
  { delivery, earlier, signal }: Attempt,
): Promise<Sent> {
  const lab = await getLab(services.database.read, wholeLab(delivery.lab_id));
  const mayAttach = !earlier.some(({ error }) => error?.startsWith(TOO_LARGE));
  const logo = mayAttach ? await logoOf(services, lab) : [];
  const content = await write(services, lab, letterOf(delivery), mayAttach);
  if (!content) return { outcome: "failed", error: OUT_OF_DATE, retry: "cancel" };

  await noteAsSent(services, delivery, content);

  const profile = labProfile(lab);
  const name = oneLine(profile.name);
  const attachments = [...logo, ...(content.attachments ?? [])];
  try {
    const reply = await mailer.send({
      // Addresses go as objects, which are never parsed, so a name cannot add a recipient.
      from: { name, address: mailer.from },
      to: { name: oneLine(content.to.name), address: content.to.address },
      replyTo: emailAddress.safeParse(profile.email).data,
      subject: `${content.subject} · ${name}`,
      // The same in every attempt, so that a mailbox can drop a repeat.
      messageId: `<${delivery.message_id}@${mailer.from.split("@")[1]}>`,
      headers: { "auto-submitted": "auto-generated" },
      text: asText(content, profile),
      html: asHtml(content, profile, logo.length > 0),
      attachments,
      signal,
    });
    return { outcome: "delivered", response: redacted(reply) };
  } catch (error) {
    return refusalOf(error as NodemailerError, attachments.length > 0);
  }
}

/** A notice is composed anew for each attempt, and the log must name what went out. */
async function noteAsSent(
  { database }: Services,
  delivery: DeliveryRow,
  { to, subject }: Content,
): Promise<void> {
  const letter = letterOf(delivery);
  if (to.address === letter.to.address && subject === (letter.subject ?? subjectOf(letter))) return;
  await database.transaction((db) =>
    ofLab(db, delivery.lab_id)
      .updateTable("deliveries")
      .set({ body: JSON.stringify({ ...letter, to, subject }) })
      .where((eb) => eb.and({ id: delivery.id, attempt_count: delivery.attempt_count }))
      .execute(),
  );
}

function write(
  services: Services,
  lab: LabRow,
  letter: Letter,
  mayAttach: boolean,
): Promise<Content | null> | Content {
  if (letter.type === "notice") return writeNotice(services, lab, letter, mayAttach);
  if (letter.type === "backups") {
    return {
      to: letter.to,
      subject: subjectOf(letter),
      lead: letter.lines.join(" "),
      action: { label: "See the backups", url: `${services.links.origin()}/settings/backups` },
      notes: ["You get this as an admin of the lab, for as long as it lasts."],
    };
  }
  if (letter.type !== "test") return writeLinkLetter(services, lab, letter);
  return {
    to: letter.to,
    subject: subjectOf(letter),
    lead: "This is a test. Email from Assay works.",
    notes: [],
  };
}

async function logoOf({ files }: Services, lab: LabRow): Promise<Attachment[]> {
  const logo = fromJson(lab.files).find(({ kind }) => kind === "logo");
  const content = logo && (await readIntact(files, logo.sha256));
  if (!Buffer.isBuffer(content)) return [];
  return [{ cid: LOGO_ID, contentType: logo?.content_type, content: withoutMetadata(content) }];
}

function refusalOf(refusal: NodemailerError, hasAttachments: boolean): Sent {
  const { code, message, response, responseCode = 0 } = refusal;
  if (hasAttachments && (responseCode === 552 || /\b5\.3\.4\b|message size/i.test(message)))
    return { outcome: "failed", error: `${TOO_LARGE}: ${redacted(message)}` };
  if (!response) {
    const mayHaveArrived = code === "ETIMEDOUT" || code === "ECONNECTION" || code === "EABORT";
    const error = `The mail server could not be reached, or did not answer: ${redacted(message)}`;
    return { outcome: mayHaveArrived ? "unknown" : "failed", error };
  }
  const error = `The mail server answered: ${redacted(response)}`;
  // These are no fault of the message, which can wait for the operator or for tomorrow.
  const isOfConnection = code !== "EENVELOPE" && code !== "EMESSAGE";
  return responseCode >= 500 && !(isOfConnection || responseCode === 530 || QUOTA.test(response))
    ? { outcome: "failed", error, retry: "never" }
    : { outcome: "failed", error };
}

/** Makes the server's reply safe to store: a spam filter may quote the message, including a link's token. */
function redacted(reply: string): string {
  return oneLine(reply)
    .replace(/(#|%23)[\w-]{8,}/g, "$1…")
    .slice(0, KEPT_CHARACTERS);
}
