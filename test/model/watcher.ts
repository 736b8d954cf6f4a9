// Holds what the service shows against what the model allows.

import { issue, notePublishedReplicates } from "./changes.ts";
import { awaitsRelease, followRelease, heldAmong, holdOn } from "./holds.ts";
import type { Lab } from "./lab.ts";
import type { Model, Sample } from "./model.ts";
import {
  FOR_THE_STATE,
  type Links,
  passesInReport,
  passesInRows,
  passesInSample,
  SURFACES,
} from "./surfaces.ts";
import { objectionsNow, objectionsToFiling, ownObjections, staysSound } from "./verdict.ts";

export type Count = (what: string) => void;

/** A thorough one also reads where the model forbids nothing, which shows that each surface can be read at all. */
export function watch(lab: Lab, model: Model, count: Count, isThorough: boolean) {
  const firstMessage = lab.lastMessage;
  const published = new Map<Sample, Links & { lastLook?: string }>();
  const sampleOf = (id: string) => model.samples.find((sample) => sample.id === id) as Sample;

  function check(sample: Sample, surface: string, passes: string[], objections = objectionsNow(sample)) {
    for (const passed of passes) {
      const { why } =
        objections?.find(({ assay, compound }) => ["sample", assay, compound].includes(passed)) ?? {};
      if (objections && !why) continue;
      const what = passed === "sample" ? sample.id : `${passed} of ${sample.id}`;
      throw new Error(`${what} passes in ${surface}, but ${why ?? "it has no certificate"}.`);
    }
    if (passes.length > 0) count(`a Pass in ${surface}`);
    if (passes.includes("sample") && surface === "a PDF" && lab.service.printing.withTypst)
      count("a Pass that Typst printed");
  }

  async function readAsClient(sample: Sample) {
    const { body } = await lab.call(sample.order.client, "getOwnSample", { sample_id: sample.id });
    check(sample, "the client's answer", passesInSample(body.sample));
    return body.sample;
  }

  async function lookAt(sample: Sample, links: Links & { lastLook?: string }) {
    const seen = await readAsClient(sample);
    await followRelease(lab, model, sample, seen);
    const isHeld = awaitsRelease(sample);
    if (seen.public_url) links.pages.add(seen.public_url);
    if (seen.coa && links.pdfs.size < links.pages.size) links.pdfs.add(seen.coa.url);

    if (!isHeld && staysSound(model, sample)) {
      if (seen.status !== 1) throw new Error(`${sample.id} is sound, but its client sees no Pass.`);
      count("a sound sample that passes");
    }

    // The other surfaces cost more, so they are read when something has changed and a Pass could be wrong.
    const toFiling = objectionsToFiling(model, sample);
    const objections = objectionsNow(sample)?.concat(toFiling) ?? null;
    const look = JSON.stringify([
      sample.certificate?.version,
      objections,
      seen.suspended,
      seen.coa?.filename,
      isHeld,
    ]);
    if (look === links.lastLook || (objections?.length === 0 && !isThorough && !isHeld)) return;
    links.lastLook = look;
    for (const [name, read] of Object.entries(SURFACES)) {
      const passes = await read(lab, sample, links);
      const isForState = FOR_THE_STATE.includes(name);
      check(sample, name, passes, isForState ? objections : objectionsNow(sample));
      const held = !isForState && heldAmong(passes, sample, seen);
      if (held) throw new Error(`${name} shows ${held} of ${sample.id}, which is held.`);
    }
    if (isHeld) count(`held, since ${holdOn(model, sample) ?? "it is suspended"}`);
    if (isHeld && seen.lab_data) count("an earlier version kept beside a held one");
    if (toFiling.length > 0 && seen.status === 1) count("a Pass beside a replicate that was dropped since");
    if (seen.suspended) count("a suspended certificate");
  }

  return {
    /** `who` and `isOverridden` are those of the step's request. */
    async afterStep(who: string, isOverridden: boolean) {
      const messages = await lab.service.messagesAfter(lab.lastMessage);
      lab.lastMessage = messages.at(-1)?.id ?? lab.lastMessage;
      for (const { type, data, client_id } of messages) {
        if (type !== "sample.published" || client_id !== null) continue;
        const sample = sampleOf(data.sample_id);
        if (sample.part) count("some assays published");
        issue(model, sample, data.version, who, isOverridden);
        if (!published.has(sample)) published.set(sample, { pages: new Set(), pdfs: new Set() });
      }
      notePublishedReplicates(model);
      for (const { type, data } of messages) {
        const sample = sampleOf(data.sample_id);
        const passes = [
          ...(data.status === 1 ? ["sample"] : []),
          ...(data.report ? passesInReport(data.report) : []),
        ];
        check(sample, "a webhook", passes, type === "sample.reinstated" ? undefined : ownObjections(sample));
      }
      for (const [sample, links] of published) await lookAt(sample, links);
      for (const { type, data, client_id } of messages) {
        if (client_id !== null && data.version > (sampleOf(data.sample_id).released?.version ?? 0))
          throw new Error(`The client got ${type} of ${data.sample_id}, which is held.`);
      }
    },

    /** What waits in the outbox goes out now, after all that has happened since it was queued. */
    async atEnd() {
      for (const sample of model.samples) if (!published.has(sample)) await readAsClient(sample);
      if (published.size === 0) return;
      for (const { state, data } of await lab.service.messagesAfter(firstMessage)) {
        const sample = sampleOf(data.sample_id);
        // The report of a replaced version still goes out, ahead of its correction.
        const isReplaced = data.version < (sample.certificate?.version ?? 0);
        if (state === "pending" && data.report && !isReplaced)
          check(sample, "a report that waits to be sent", passesInReport(data.report));
      }
      await lab.service.sendFilings();
      for (const { label, Results } of lab.metrc.recordings.splice(0)) {
        const { samples } = await lab.must("listSamples", { regulator_sample_id: label });
        check(sampleOf(samples[0].id), "what Metrc was sent", passesInRows(Results));
      }
    },
  };
}
