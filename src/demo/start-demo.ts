import { createKey } from "../lab/accounts/keys.ts";
import { issueSignInLink } from "../lab/accounts/people/links.ts";
import { createPerson, findPersonByEmail } from "../lab/accounts/people/people.ts";
import { operatorOf } from "../platform/actor.ts";
import { ofLab } from "../platform/database/scoped.ts";
import type { Vault } from "../platform/secrets/vault.ts";
import type { Services } from "../platform/services.ts";
import type { Change } from "../platform/writer/change.ts";
import { SIGNATORY } from "./demo-lab.ts";
import { type DemoKey, findDemoRecord, saveDemoRecord } from "./demo-record.ts";
import { type Admission, greeting } from "./greeting.ts";
import { seedDemo } from "./seed-demo.ts";

/** Fills an empty store with the demo, and gives the text to print. A later start keeps what is there. */
export async function startDemo(services: Services): Promise<string> {
  const { database, writer, vault, links } = services;
  const record = (await findDemoRecord(database.read, vault)) ?? (await seedDemo(services));
  const { labId, clientId } = record;

  return writer.write(operatorOf(labId), async (change) => {
    const labKey = await workingKey(change, vault, null, record.labKey);
    const clientKey = await workingKey(change, vault, clientId, record.clientKey);
    await saveDemoRecord(change.db, vault, { labId, clientId, labKey, clientKey });

    const origin = links.origin();
    const lab = await admit(change, origin, null, "Demo Lab Admin", "admin@lab.example");
    const client = await admit(change, origin, clientId, "Demo Client Admin", "admin@example-farms.example");
    return greeting(origin, { ...lab, key: labKey }, { ...client, key: clientKey });
  });
}

/** Signing is optional on these keys, so that a plain `curl` works. */
async function workingKey(
  change: Change,
  vault: Vault,
  clientId: number | null,
  earlier?: DemoKey,
): Promise<DemoKey> {
  if (earlier) {
    const query = ofLab(change.db, change.labId)
      .selectFrom("api_keys")
      .select("revoked_at")
      .where("id", "=", earlier.id);
    if (!(await query.executeTakeFirstOrThrow()).revoked_at) return earlier;
  }
  const { row, api_key, api_secret } = await createKey(change, vault, clientId, {
    name: "Demo",
    signing: false,
    signs_as: clientId === null ? SIGNATORY : null,
  });
  return { id: row.id, api_key, api_secret };
}

async function admit(
  change: Change,
  origin: string,
  clientId: number | null,
  name: string,
  email: string,
): Promise<Omit<Admission, "key">> {
  const person =
    (await findPersonByEmail(change.db, { labId: change.labId, clientId }, email)) ??
    (await createPerson(change, clientId, { name, email, role: "admin" }));
  return { email, signInUrl: (await issueSignInLink(change, origin, person)).url };
}
