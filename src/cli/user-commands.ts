import type { Command } from "commander";
import type { PersonRow } from "../lab/accounts/people/tables.ts";
import { operatorOf } from "../platform/actor.ts";
import type { Change } from "../platform/writer/change.ts";
import { type Options, print, publicUrl, storeCommand, usingStore } from "./options.ts";
import { type OwnerOptions, ownerOf, withOwnerOptions } from "./owner.ts";
import { readOptions } from "./read-options.ts";

interface PersonOptions extends Options, OwnerOptions {
  email: string;
  publicUrl: string;
}

type ForOwner<T> = (change: Change, clientId: number | null) => Promise<T>;

export function registerUserCommands(program: Command): void {
  const user = program.command("user").description("manage the people who sign in to the console");

  withLinkOptions(storeCommand(user, "create", "add a person, and print a link to set their password"))
    .requiredOption("--name <name>", "the person's name")
    .requiredOption("--role <role>", "admin, analyst, reviewer or viewer; for a client, admin or viewer")
    .action(create);

  withLinkOptions(storeCommand(user, "reset", "print a new link to set a person's password")).action(
    (options: PersonOptions) =>
      printLink(options, (change, clientId) => personNamed(change, clientId, options)),
  );

  withPersonOptions(
    storeCommand(user, "clear-second-factor", "clear a person's lost second factor, and sign them out"),
  ).action(clear);
}

function withPersonOptions(command: Command): Command {
  return withOwnerOptions(command).requiredOption("--email <email>", "what the person signs in with");
}

function withLinkOptions(command: Command): Command {
  return withPersonOptions(command).option(
    "--public-url <url>",
    "the service's address, for the link",
    publicUrl,
    "http://127.0.0.1:8080",
  );
}

async function create(options: PersonOptions & { name: string; role: string }): Promise<void> {
  const { createPerson, personFieldsSchema } = await import("../lab/accounts/people/people.ts");
  const fields = readOptions(personFieldsSchema, {
    email: options.email,
    name: options.name,
    role: options.role,
  });
  await printLink(options, (change, clientId) => createPerson(change, clientId, fields));
}

async function clear(options: PersonOptions): Promise<void> {
  const { clearSecondFactor } = await import("../lab/accounts/people/second-factor.ts");
  const { id, email } = await asOperator(options, async (change, clientId) => {
    const person = await personNamed(change, clientId, options);
    await clearSecondFactor(change, person);
    return person;
  });
  print(options.json, { id, email }, [`${email} has no second factor now, and has been signed out.`]);
}

async function personNamed(
  { db, labId }: Change,
  clientId: number | null,
  options: PersonOptions,
): Promise<PersonRow> {
  const { findPersonByEmail, personFieldsSchema } = await import("../lab/accounts/people/people.ts");
  const { email } = readOptions(personFieldsSchema.pick({ email: true }), { email: options.email });
  const person = await findPersonByEmail(db, { labId, clientId }, email);
  if (!person) throw new Error(`Nobody there has the email ${email}. Check it, and --lab or --client.`);
  return person;
}

async function asOperator<T>(options: PersonOptions, work: ForOwner<T>): Promise<T> {
  return usingStore(options, async ({ database, writer }) => {
    const { labId, clientId } = await ownerOf(database.read, options);
    return writer.write(operatorOf(labId), (change) => work(change, clientId));
  });
}

async function printLink(options: PersonOptions, personFor: ForOwner<PersonRow>): Promise<void> {
  const { issueSignInLink } = await import("../lab/accounts/people/links.ts");
  const made = await asOperator(options, async (change, clientId) => {
    const person = await personFor(change, clientId);
    return {
      id: person.id,
      email: person.email,
      ...(await issueSignInLink(change, options.publicUrl, person)),
    };
  });
  print(options.json, made, [
    `This link sets the password of ${made.email}. It works once, until ${made.date_expires}.`,
    made.url,
  ]);
}
