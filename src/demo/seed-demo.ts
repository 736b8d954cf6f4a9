import { clients } from "../lab/accounts/clients.ts";
import { createLab, editLab } from "../lab/accounts/labs.ts";
import { createLimitSet } from "../lab/methods/limit-sets/limit-sets.ts";
import { reportFormats } from "../lab/methods/report-formats/report-formats.ts";
import { sums } from "../lab/methods/sums.ts";
import { testPackages } from "../lab/methods/test-packages/test-packages.ts";
import { operatorOf } from "../platform/actor.ts";
import type { Services } from "../platform/services.ts";
import type { Change } from "../platform/writer/change.ts";
import { createWriter } from "../platform/writer/writer.ts";
import { TEST_TYPES } from "../rules/catalog/test-types.ts";
import { federalHolidays } from "../rules/samples/working-days.ts";
import { WRITER_HOOKS } from "../store.ts";
import { datedLimitSet, setUpFiling } from "./demo-filing.ts";
import { CLIENTS, DRY_FORMAT, HEMP_LIMITS, LAB, LAB_CODE, MINORS, PACKAGES } from "./demo-lab.ts";
import { ORDERS } from "./demo-orders.ts";
import { type DemoRecord, saveDemoRecord } from "./demo-record.ts";
import { deskMorning } from "./desk-morning.ts";
import { moveIn } from "./former-system.ts";
import { planHistory } from "./history.ts";
import { type DemoIds, daysAgo, stepsOf } from "./order-steps.ts";
import { storeroomSteps } from "./storeroom.ts";

const OPENED_DAYS_AGO = 180;
const TURNAROUND_DAYS = 5;

/** Gives an empty store the demo's lab and its history. It is one transaction, so no start leaves half a demo. */
export function seedDemo({ database, vault, links, files }: Services): Promise<DemoRecord> {
  return database.transaction(async (db) => {
    if (await db.selectFrom("labs").select("id").limit(1).executeTakeFirst()) {
      throw new Error(
        "This store already holds a lab, and the demo never mixes made-up results with real ones. " +
          "Leave out --demo, or give the demo an empty folder or database of its own.",
      );
    }
    // The usual write path with its clock set back, so that the audit trail agrees with the records.
    const writerAt = (moment: Date) =>
      createWriter({ ...database, transaction: (work) => work(db) }, vault, WRITER_HOOKS, () => moment);

    const year = new Date().getFullYear();
    const holidays = [year, year + 1].flatMap(federalHolidays);
    const opening = writerAt(daysAgo(OPENED_DAYS_AGO));
    const operator = operatorOf((await createLab(opening, LAB_CODE, LAB)).id);
    const ids = await opening.write(operator, setUpLab);

    const steps = ORDERS.flatMap((order, index) => stepsOf(order, index + 1, ids, links));
    steps.push(...(await opening.write(operator, (change) => planHistory(change, links))));
    steps.push(...storeroomSteps(files));
    for (const { at, work } of steps.sort((a, b) => a.at.getTime() - b.at.getTime())) {
      await writerAt(at).write(operator, work);
    }
    await writerAt(new Date()).write(operator, (change) => deskMorning(change, ids));
    await writerAt(new Date()).write(operator, (change) =>
      editLab(change, { hold_on_checks: true, show_prices: true, holidays }),
    );
    await setUpFiling(writerAt(new Date()), operator, vault, ids);
    await moveIn({ db, writer: writerAt(new Date()), files }, operator);
    const record = { labId: operator.labId, clientId: ids.clients.farm };
    await saveDemoRecord(db, vault, record);
    return record;
  });
}

async function setUpLab(change: Change): Promise<DemoIds> {
  await sums.create(change, MINORS);
  const limitSets = await createEach({ state: datedLimitSet(), hemp: HEMP_LIMITS }, (set) =>
    createLimitSet(change, set),
  );
  const dry = await reportFormats.create(change, DRY_FORMAT);
  return {
    clients: await createEach(CLIENTS, (profile) => clients.create(change, profile)),
    packages: await createEach(
      PACKAGES,
      ({ name, description, price, categories, only = [], limits, isDry }) =>
        testPackages.create(change, {
          name,
          description,
          price,
          category_ids: only,
          test_type_ids: TEST_TYPES.filter((type) => categories.includes(type.category)).map(
            (type) => type.id,
          ),
          report_format_id: isDry ? dry.id : null,
          turnaround_days: TURNAROUND_DAYS,
          limit_set_ids: limits ? [limitSets[limits]] : [],
        }),
    ),
  };
}

async function createEach<Key extends string, Row>(
  table: Record<Key, Row>,
  create: (row: Row) => Promise<{ id: number }>,
): Promise<Record<Key, number>> {
  const ids = {} as Record<Key, number>;
  for (const key in table) ids[key] = (await create(table[key])).id;
  return ids;
}
