import { describe, expect, test } from "vitest";
import type { Api } from "../support/api.ts";
import { gummy, TEN_SERVINGS } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { newPerson, newSigner, PASSWORD as password } from "../support/people.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample(TEN_SERVINGS);
  const path = `/v0/labs/sample/${id}`;
  return {
    ...{ lab, id, path },
    save: (who: Api, categories: object) =>
      who.ok.post(`${path}/test_results`, { test_results: { categories } }),
    merge: (who: Api, categories: object) =>
      who.ok.patch(`${path}/test_results`, { test_results: { categories } }),
    publish: async (who: Api) => (await who.post(`${path}/publish`)).body.error_code ?? "published",
    approved: async () => (await lab.read(id)).approvals.map(({ category }) => category),
  };
}

describe("require_review", () => {
  const metals = (compounds: Record<string, string>, units = "ppb") => ({ metals: assay(units, compounds) });
  async function reviewed() {
    const made = await scene({ require_review: true });
    const [first, second, third] = await Promise.all(
      [1, 2, 3].map(() => newPerson(service, made.lab, "reviewer")),
    );
    return { ...made, first, second, third };
  }

  test("an author stays one while a figure of theirs stands, however it is written", async () => {
    const { save, publish, first, second } = await reviewed();
    await save(first, metals({ lead: "100" }));
    await save(second, metals({ lead: "0.10", mercury: "0.005" }, "ppm"));
    expect([await publish(first), await publish(second)]).toEqual(["review_required", "review_required"]);
    await save(second, metals({ lead: "90", mercury: "5" }));
    expect(await publish(first)).toBe("published");
  });

  test("so does whoever changed only a limit", async () => {
    const { lab, save, publish, first } = await reviewed();
    await save(lab, lead(600));
    const raised = { metals: assay("ppb", { lead: { value: "600", limit: "700" } }) };
    await save(first, raised);
    await save(lab, raised);
    expect(await publish(first)).toBe("review_required");
  });

  test("neither the submitter nor the editor reissues alone", async () => {
    const { path, save, publish, first, second, third } = await reviewed();
    await save(first, lead(1));
    expect(await publish(second)).toBe("published");
    await third.ok.patch(path, { batch_id: "B-2" });
    expect([await publish(first), await publish(third), await publish(second)]).toEqual([
      "review_required",
      "review_required",
      "published",
    ]);
  });

  test("an edit before the results, a key's edit and judging again are no authorship", async () => {
    const { lab, path, save, publish, first, second } = await reviewed();
    await second.ok.patch(path, { name: "Mango" });
    await save(first, gummy());
    await second.ok.post(`${path}/rejudge`);
    expect(await publish(second)).toBe("published");
    await lab.ok.patch(path, { servings_per_container: 20 });
    expect(await publish(lab)).toBe("published");
  });
});

describe("approval", () => {
  test("takes a reviewer who is signed in and gives their password", async () => {
    const { lab, path, save, approved } = await scene({ require_review: true });
    const reviewer = await newSigner(service, lab);
    const refusal = async (who: Api, form = {}) =>
      (await who.post(`${path}/approve`, { password, ...form })).body;
    expect((await refusal(reviewer)).error_message).toContain("no results to approve");
    await save(lab, lead(1));
    expect((await refusal(lab)).error_code).toBe("invalid_credentials_type");
    expect((await refusal(await newPerson(service, lab, "analyst"))).error_code).toBe("permission_denied");
    expect((await refusal(reviewer, { password: "wrong" })).error_details).toHaveProperty("password");
    expect((await refusal(reviewer, { categories: "terpenes" })).error_details).toHaveProperty("categories");
    await save(reviewer, lead(2));
    expect((await refusal(reviewer)).error_code).toBe("review_required");
    expect(await approved()).toEqual([]);
  });

  test("lapses with its own assay's results, and no reason stands in for it", async () => {
    const { lab, id, path, save, merge, publish, approved } = await scene({ require_approval: true });
    const reviewer = await newSigner(service, lab);
    await save(lab, { ...gummy(), ...lead(1) });
    await reviewer.ok.post(`${path}/approve`, { password, categories: "metals" });
    const held = await lab.post(`${path}/publish`, { override_reason: "In a hurry" });
    expect(held).toMatchObject({
      status: 409,
      body: { checks: [{ code: "not_approved", category: "cannabinoids" }] },
    });

    await reviewer.ok.post(`${path}/approve`, { password });
    await lab.ok.patch(path, { servings_per_container: 20 });
    expect(await approved()).toEqual(["metals"]);
    await merge(lab, lead(2));
    await merge(lab, lead(1));
    expect(await approved()).toEqual([]);

    await reviewer.ok.post(`${path}/approve`, { password });
    expect(await publish(lab)).toBe("published");
    await lab.ok.patch(path, { name: "Renamed" });
    expect(await publish(lab)).toBe("published");
    expect((await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample).not.toHaveProperty("approvals");

    await lab.ok.patch(path, { servings_per_container: 30 });
    expect(await publish(lab)).toBe("publication_held");
    expect((await reviewer.post(`${path}/approve`, { password })).body.error_message).toContain(
      "Judge them again",
    );
  });

  test("many in a row are not taken for guesses at the password", async () => {
    const { lab, path, save } = await scene();
    const reviewer = await newSigner(service, lab);
    await save(lab, lead(1));
    for (let count = 0; count < 11; count++) await reviewer.ok.post(`${path}/approve`, { password });
    expect((await lab.ok.get(path)).sample.approvals).toHaveLength(1);
  });
});
