import { LRUCache } from "lru-cache";
import { sha256Of } from "../../platform/files/digest.ts";
import { type Outbound, OutboundError } from "../../platform/outbound/outbound.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import { CATEGORY_NAMES } from "../../rules/catalog/category-names.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import type { Snapshot } from "../samples/snapshot.ts";
import { FORMATS } from "../uploads/inspection/formats.ts";
import { jpegSize, pngSize } from "../uploads/inspection/image-size.ts";
import { signatureSource } from "./document/signing.ts";

const LIMITS = { timeoutMs: 5000, maxBytes: 2 * 2 ** 20 };
const MAX_MEGAPIXELS = 8;

interface Image {
  sha256: string;
  bytes: Buffer;
}

interface Signatures {
  /** By the URL that each came from. */
  images: Map<string, Image>;
  problems: string[];
}

/** `revision` names the submission, among all labs' submissions, that the results come from. */
type SignatureFetcher = (revision: string, snapshot: Snapshot, results: Results) => Promise<Signatures>;

class UnusableAnswer extends Error {}

/** Fetches the images that `signature` fields name. An image that a draft has shown is kept for its publication. */
export function createSignatureFetcher(outbound: Outbound): SignatureFetcher {
  const kept = new LRUCache<string, Image>({
    maxSize: 8 * LIMITS.maxBytes,
    sizeCalculation: (image, key) => image.bytes.length + key.length,
    ttl: 3_600_000,
  });

  return async (revision, snapshot, results) => {
    const images = new Map<string, Image>();
    const problems = await Promise.all(
      [...signatureUrls(snapshot, results)].map(async ([url, titles]) => {
        const key = `${revision} ${url}`;
        try {
          const image = kept.get(key) ?? (await fetchImage(outbound, url));
          kept.set(key, image);
          images.set(url, image);
          return [];
        } catch (error) {
          if (!(error instanceof OutboundError || error instanceof UnusableAnswer)) throw error;
          // The URL may hold a token, so the message names the assay instead.
          return `The signature for ${titles.join(", ")} could not be fetched, so the name and title print alone. ${error.message}`;
        }
      }),
    );
    return { images, problems: problems.flat() };
  };
}

/** Each URL once, with the titles of the categories that name it. */
function signatureUrls(snapshot: Snapshot, results: Results): Map<string, string[]> {
  const urls = new Map<string, string[]>();
  for (const category of CATEGORY_NAMES) {
    const { url } = signatureSource(snapshot, results, category);
    if (url !== undefined) urls.set(url, [...(urls.get(url) ?? []), CATEGORIES[category].title]);
  }
  return urls;
}

async function fetchImage(outbound: Outbound, url: string): Promise<Image> {
  const { status, body } = await outbound.request({ url, ...LIMITS });
  if (status !== 200) throw new UnusableAnswer(`Its server answered ${status}.`);
  const start = body.toString("latin1", 0, 8);
  const size = FORMATS.png.start.test(start)
    ? pngSize(body)
    : FORMATS.jpeg.start.test(start) && jpegSize(body);
  if (!size) throw new UnusableAnswer("The answer is not a whole PNG or JPEG image.");
  if (size.width * size.height > MAX_MEGAPIXELS * 1e6) {
    throw new UnusableAnswer(`The image has more than ${MAX_MEGAPIXELS} megapixels.`);
  }
  return { sha256: sha256Of(body), bytes: body };
}
