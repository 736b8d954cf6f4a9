import type { Attachment } from "../attachments/attachments.ts";
import type { Format } from "./inspection/formats.ts";

export type Kind = Attachment["kind"];

interface KindRules {
  plural: string;
  formats: readonly Format[];
  /** A file of none of the `formats` is kept too, and only ever downloaded. */
  takesAny?: true;
  /** Hidden from the client until the sample is published. */
  draft: boolean;
  /** A new one takes the place of the old: for a signature, of the same signatory's. */
  replaces: boolean;
  maxCount: number;
  /**
   * Limits on the total of files that can go into one certificate, so that whatever is accepted can be
   * rendered.
   */
  maxTotals?: Partial<Record<keyof typeof MEASURES, number>>;
}

export const MEASURES = {
  size: { unit: "MiB", per: 2 ** 20 },
  pages: { unit: "pages of PDF", per: 1 },
  pixels: { unit: "megapixels of PNG", per: 1e6 },
} as const;

const IMAGES = ["png", "jpeg"] as const;

export const KIND_RULES: Record<Kind, KindRules> = {
  coa: { plural: "certificates", formats: ["pdf"], draft: true, replaces: true, maxCount: 1 },
  coa_addition: {
    plural: "additions",
    formats: ["pdf", ...IMAGES],
    draft: true,
    replaces: false,
    maxCount: 20,
    maxTotals: { size: 50, pages: 500, pixels: 100 },
  },
  image: { plural: "images", formats: IMAGES, draft: false, replaces: false, maxCount: 20 },
  document: {
    plural: "documents",
    formats: ["pdf", ...IMAGES, "xlsx", "text"],
    draft: false,
    replaces: false,
    maxCount: 50,
  },
  attachment: {
    plural: "attachments",
    formats: ["pdf", ...IMAGES],
    takesAny: true,
    draft: false,
    replaces: false,
    maxCount: 200,
  },
  logo: { plural: "logos", formats: IMAGES, draft: false, replaces: true, maxCount: 1 },
  accreditation_mark: {
    plural: "accreditation marks",
    formats: IMAGES,
    draft: false,
    replaces: true,
    maxCount: 1,
  },
  signature: {
    plural: "signatures",
    formats: IMAGES,
    draft: false,
    replaces: true,
    maxCount: 50,
    maxTotals: { size: 25, pixels: 100 },
  },
};
