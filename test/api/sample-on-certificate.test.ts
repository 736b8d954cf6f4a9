import { describe, expect, test } from "vitest";
import { FLOWER, ofSample } from "../support/front-desk.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });

describe("what a certificate says of its sample", () => {
  async function publishedPage(lab: TestLab, id: string, ppb = 1): Promise<string> {
    await lab.submit(id, lead(ppb), { publish_data: true });
    return (await fetch((await lab.read(id)).public_url)).text();
  }

  test("research is not for compliance, and a retest names the first result", async () => {
    const lab = await service.newLab();
    const first = await lab.newSample();
    expect((await lab.read(first)).purpose).toBe("compliance");
    expect(await publishedPage(lab, first, 900)).not.toMatch(/compliance|retest/i);
    expect(await publishedPage(lab, await lab.newSample({ purpose: "r_and_d" }))).toContain(
      "Not for compliance",
    );

    const page = await publishedPage(lab, await lab.newSample({ purpose: "retest", retest_of: first }));
    expect(page).toContain(`This is a retest of sample ${first}.`);
    expect(page).toMatch(/The first result was issued .*: Fail\./);

    const order = { samples: [{ ...FLOWER, retest_of: first }] };
    const foreign = await (await lab.newClient()).post("/v0/clients/order", { order });
    expect(foreign.body.error_details).toHaveProperty(["samples.0.retest_of"]);
    expect((await lab.patch(ofSample(first), { retest_of: first })).body.error_details).toHaveProperty(
      "retest_of",
    );
  });

  test("a client's words print only as its statement, and its date of receipt not at all", async () => {
    const lab = await service.newLab();
    const stated = { date_received: "2020-01-01", report_heading: "PASSED ALL TESTS", notes: "Organic" };
    const { order } = await lab.client.ok.post("/v0/clients/order", {
      order: { samples: [{ ...FLOWER, ...stated }] },
    });
    const { id } = order.samples[0];

    const page = await publishedPage(lab, id, 900);
    expect(page).not.toContain("2020-01-01");
    expect(page.match(/PASSED ALL TESTS|Organic/g)).toHaveLength(2);
    expect(page).toMatch(/Stated by the client.*\n?.*“PASSED ALL TESTS” “Organic”/);

    await lab.ok.patch(ofSample(id), {
      notes: "Arrived warm",
      report_heading: "",
      date_received: "2020-01-01",
    });
    const amended = await publishedPage(lab, id, 900);
    expect(amended).not.toContain("Stated by the client");
    expect(amended).toMatch(/2020-01-01.*Arrived warm/s);
  });
});
