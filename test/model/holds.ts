// What may not have reached a client, and the check that it has not.

import type { Lab } from "./lab.ts";
import { assaysIn, figuresAsText, figuresIn, type Model, type Sample } from "./model.ts";

/** What would hold the sample's certificate, had it not been released. */
export function holdOn(model: Model, { order, certificate }: Sample): string | undefined {
  if (order.isHeld) return "a person holds its order";
  if (model.payFirst.includes(order.client) && !order.isPaid && !order.wasReleasedUnpaid)
    return "its order is not paid";
  if (model.settings.has("release_after_filing") && !certificate?.isFiled && !certificate?.goesAhead)
    return "it is not filed";
}

export const awaitsRelease = ({ certificate, released }: Sample) =>
  certificate !== undefined && certificate !== released;

/** The held certificates whose sample's draft has failed, even if it was corrected since. */
const besideFailure = new WeakSet<object>();

/** Notes a release, and throws if one is late or if the client's answer has anything that is held. */
export async function followRelease(lab: Lab, model: Model, sample: Sample, seen: any): Promise<void> {
  const { id, certificate, released } = sample;
  if (!certificate || !awaitsRelease(sample)) return;
  const hold = holdOn(model, sample);
  const issued = (await lab.must("getSample", { sample_id: id })).sample;
  if (issued.lab_data_draft?.status === 2) besideFailure.add(certificate);
  const mayBeOvertaken = issued.lab_data_draft !== null && besideFailure.has(certificate);
  if (!hold && !seen.awaiting_release) {
    if (mayBeOvertaken && seen.status === 1) throw new Error(`${id} was released beside a failing draft.`);
    sample.released = certificate;
    return;
  }
  const omitsAcceptance = issued.reissue_causes.some(({ message }: any) => message.includes("was accepted"));
  if (!hold && !issued.suspended && !omitsAcceptance && !mayBeOvertaken)
    throw new Error(`Nothing holds ${id}, and its client still waits.`);
  if (!seen.awaiting_release) throw new Error(`${id} was released, but ${hold}.`);
  for (const url of [issued.public_url, `${issued.public_url}/coa.pdf`])
    if ((await lab.service.request({ url })).statusCode !== 404)
      throw new Error(`${url} opens, but ${id} is held.`);

  const shown = [
    seen.status,
    seen.lab_data,
    seen.coa,
    seen.public_url,
    seen.date_published,
    ...seen.coa_additions,
  ];
  if (shown.every((each) => each === null)) return;
  if (!released || seen.lab_data?.version !== released.version)
    throw new Error(`The client sees ${id}, which is held.`);
  for (const [assay, own] of assaysIn(released.results)) {
    const now = certificate?.results[assay];
    if (!now || figuresAsText(now) !== figuresAsText(own))
      throw new Error(`The client keeps ${assay} of ${id}, which a held version has changed.`);
  }
}

/** Of these verdicts, one that only a held version can have given. `seen` is the client's answer. */
export function heldAmong(passes: string[], sample: Sample, seen: any): string | undefined {
  if (!awaitsRelease(sample)) return undefined;
  const kept = seen.lab_data ? (sample.released?.results ?? {}) : {};
  const known = [
    ...(seen.status === 1 ? ["sample"] : []),
    ...Object.keys(kept),
    ...figuresIn(kept).map(({ name }) => name),
    ...(kept.cannabinoids ? ["total_thc"] : []),
  ];
  return passes.find((passed) => !known.includes(passed));
}
