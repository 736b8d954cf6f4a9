// Takes a made-up sample from its order to a published certificate, with the typed client.
// Set ASSAY_URL, and a lab's ASSAY_API_KEY and ASSAY_API_SECRET. It adds records, so use a demo server.
import { writeFile } from "node:fs/promises";
import { AssayClient, AssayError, type TestResults } from "assay-lims/client";

const assay = new AssayClient({
  url: process.env.ASSAY_URL ?? "http://127.0.0.1:8080",
  apiKey: process.env.ASSAY_API_KEY,
  apiSecret: process.env.ASSAY_API_SECRET,
});

const test_results: TestResults = {
  categories: {
    cannabinoids: {
      info_fields: { input_units: "mg/g", report_units: "%" },
      compounds: [
        { name: "thca", value: "213.45", loq: "0.5" },
        { name: "d9_thc", value: "8.1", loq: "0.5" },
      ],
    },
    metals: {
      info_fields: { input_units: "ppb", report_units: "ppm", digits: 3 },
      compounds: [{ name: "lead", finding: "not_detected", lod: "5", limit: "500" }],
    },
  },
};

async function orderSample(): Promise<string> {
  const { client } = await assay.createClient({ name: "Example Farm (made up)" });
  const samples = [{ name: "Harvest 12", type_id: 1 }];
  const { order } = await assay.createOrder({ order: { client_id: client.id, status_id: 3, samples } });
  const [sample] = order.samples;
  if (!sample) throw new Error("The order has no sample.");
  return sample.id;
}

async function submitAndPublish(sample_id: string): Promise<void> {
  const { warnings, etag } = await assay.submitTestResults({ sample_id, test_results });
  for (const { message } of warnings) console.log(`Warning: ${message}`);

  // With the ETag, exactly this draft is published, or nothing is.
  const { sample } = await assay.publishSample({ sample_id }, { ifMatch: etag });
  const thc = sample.lab_data?.categories.cannabinoids?.totals.find(({ name }) => name === "total_thc");
  console.log(`Published ${sample.id}: total THC ${thc?.report.text} ${thc?.report.units}`);

  if (!sample.coa) return;
  await writeFile(sample.coa.filename, (await assay.download(sample.coa)).stream());
  console.log(`Saved ${sample.coa.filename}`);
}

try {
  await submitAndPublish(await orderSample());
} catch (error) {
  if (!(error instanceof AssayError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
}
