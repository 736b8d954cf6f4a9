import { dayIn } from "../../../../src/rules/dates.ts";
import {
  dateWarnings,
  noTestsWarning,
  sameTagWarning,
} from "../../../../src/rules/samples/entry-warnings.ts";
import { api, type NewSample } from "../../api/client.ts";
import { useSession } from "../../api/session.ts";
import { partsOf } from "../bulk/in-parts.ts";

/** So many fit in an address, however long they are. */
const TAGS_AT_ONCE = 50;

/** What the server would warn of in these samples, for a form to show before it sends them. */
export function useEntryDoubts(): (samples: readonly Partial<NewSample>[]) => Promise<string[]> {
  const { isLab, lab } = useSession();

  /** The id of a sample that has it, by each tag in upper case. */
  async function holdersOf(all: string[]): Promise<Map<string | undefined, string>> {
    const holders = new Map<string | undefined, string>();
    for (const tags of partsOf(all, TAGS_AT_ONCE)) {
      const { in_use } = await (isLab ? api.findTags({ tags }) : api.findOwnTags({ tags }));
      for (const { id, regulator_sample_id: tag } of in_use) holders.set(tag?.toUpperCase(), id);
    }
    return holders;
  }

  return async (samples) => {
    const tags = samples.map((sample) => sample.regulator_sample_id?.trim().toUpperCase());
    const holders = await holdersOf(tags.flatMap((tag) => tag || []));
    return samples.flatMap((sample, index) => {
      const tag = sample.regulator_sample_id?.trim();
      const first = tags.indexOf(tags[index]);
      const holder = first < index ? first + 1 : holders.get(tags[index]);
      return [
        ...(tag && holder ? [sameTagWarning(tag, `Sample ${holder}`)] : []),
        ...(sample.test_package_ids?.length === 0 ? [noTestsWarning()] : []),
        ...dateWarnings(sample, dayIn(lab.time_zone, new Date())),
      ].map(({ message }) => (samples.length > 1 ? `Sample ${index + 1}: ${message}` : message));
    });
  };
}
