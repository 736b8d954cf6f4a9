import fc from "fast-check";
import { expect, test } from "vitest";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { getPublication } from "../../src/lab/samples/publications.ts";
import { fromJson } from "../../src/platform/database/json.ts";
import { clientResults } from "../../src/rules/results/client-results.ts";
import { evaluate } from "../../src/rules/results/evaluate.ts";
import { containerLimit, edibles, gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { contextWith } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const step = fc.oneof(
  fc.record({ submit: fc.constantFrom("1", "2.6", "5"), publish_data: fc.boolean() }),
  fc.record({
    merge: fc.constantFrom(gummy({ value: "3.1" }), lead(100), lead(900)),
    publish_data: fc.boolean(),
  }),
  fc.record({ edit: fc.record({ servings_per_container: fc.constantFrom("5", "10", "20") }) }),
  fc.record({
    edit: fc.record({ units_per_serving: fc.constantFrom("0.5", "2"), name: fc.constantFrom("A", "B") }),
  }),
  fc.record({ limit: fc.constantFrom(50, 110, 400) }),
  {
    weight: 3,
    arbitrary: fc.record({ post: fc.constantFrom("publish", "publish", "complete", "rejudge", "withdraw") }),
  },
);

const OVERRIDE = { override_reason: "Edits and new limits are the point here" };

test("every issued certificate equals a fresh judgment of what it prints", {
  timeout: 120_000,
}, async () => {
  const lab = await service.newLab();
  const { sample, setLimit } = await edibles(lab);
  const limitByVersion = new Map([[1, 110]]);
  let [issued, judgedAgain] = [0, 0];

  async function expectFresh(id: string, version: number, categories: object) {
    const db = service.services.database.read;
    const row = await getPublication(db, { lab_id: lab.id, id }, version, ["snapshot", "client_data"]);
    const [snapshot, data] = [fromJson(row.snapshot), fromJson<any>(row.client_data as never)];
    const certificate = composeCertificate(snapshot, data);
    const printed = (label: string) => certificate.facts.find((fact) => fact.label === label)?.text ?? null;
    const counts = {
      units_per_serving: printed("Units per serving"),
      servings_per_container: printed("Servings"),
    };
    expect(await lab.read(id)).toMatchObject({ ...counts, needs_reissue: false });

    const limitSets = data.limit_sets.map((set) => ({
      ...set,
      limits: containerLimit(Number(limitByVersion.get(set.version))),
    }));
    const fresh = evaluate(
      { categories },
      contextWith({ sample: counts, limitSets, orderedCategories: ["cannabinoids"] }),
    );
    if (!fresh.ok) throw new Error(JSON.stringify(fresh.faults));
    expect(certificate).toEqual(composeCertificate(snapshot, clientResults(fresh.results)));
  }

  async function story(steps: any[]) {
    const id = await lab.newSample(sample);
    const [path, order] = [`/v0/labs/sample/${id}`, `/v0/labs/order/${id.split(".")[0]}/status`];
    let categories = {};
    let checked = 0;
    for (const { submit, merge, publish_data, edit, limit, post } of [{ submit: "2.6" }, ...steps]) {
      if (submit || merge) {
        const sent = merge ?? gummy({ value: submit });
        await lab.ok[merge ? "patch" : "post"](`${path}/test_results`, {
          test_results: { categories: sent },
          publish_data,
          ...OVERRIDE,
        });
        categories = { ...(merge && categories), ...sent };
      } else if (edit) await lab.ok.patch(path, edit);
      else if (limit) limitByVersion.set((await setLimit(limit)).limit_set.version, limit);
      else if (post === "complete")
        for (const action of [post, "revise"]) await lab.ok.post(`${order}/${action}`, OVERRIDE);
      else {
        // After a withdrawal there is nothing to publish, judge or withdraw.
        const { status } = await lab.post(
          `${path}/${post}`,
          post === "withdraw"
            ? { reason: "Recalled", keep_withdrawn: true }
            : post === "publish"
              ? OVERRIDE
              : {},
        );
        expect([200, 400]).toContain(status);
        if (post === "withdraw" && !(await lab.read(id)).lab_data_draft) categories = {};
      }
      const version = (await lab.read(id)).lab_data?.version ?? 0;
      if (version <= checked) continue;
      await expectFresh(id, version, categories);
      checked = version;
      issued++;
    }
    judgedAgain += (await lab.ok.get(`${path}/revisions`)).revisions.filter(
      (each) => each.judged_from,
    ).length;
  }

  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), story), {
    seed: 13,
    numRuns: 15,
  });
  expect(issued).toBeGreaterThan(25);
  expect(judgedAgain).toBeGreaterThan(25);
  expect(await verifyTrails(service.services, { lab: lab.id })).toMatchObject([{ problems: [] }]);
});
