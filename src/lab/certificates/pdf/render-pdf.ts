import { imageMeta } from "image-meta";
import { SMALL_PICTURE_PIXELS } from "../../attachments/extent.ts";
import type { FrozenFile } from "../../samples/snapshot.ts";
import { composeCertificate } from "../document/compose.ts";
import { createGlyphCheck } from "./glyphs.ts";
import type { HeldBack } from "./large-pictures.ts";
import { qrCodeSvg } from "./qr-code.ts";
import type { Dossier, Proof, RenderedPdf, RenderJob } from "./render-job.ts";
import { createTypst, type Typst } from "./typst.ts";

const isPdf = (file: FrozenFile) => file.content_type === "application/pdf";
/** Few certificates have an added PDF or a large picture, and the library for them is slow to load. */
const pdfAdditions = () => import("./additions.ts");
const largePictures = () => import("./large-pictures.ts");

/** Rendering blocks in native code, so a server runs it in a child process through `createRenderer`. */
export function createRenderPdf(
  fontDirs: readonly string[],
): (job: RenderJob | Proof | Dossier) => Promise<RenderedPdf> {
  const typst = createTypst(fontDirs);
  const checkGlyphs = createGlyphCheck(typst);

  return async (job) => {
    if ("text" in job) return { pdf: new Uint8Array(), warnings: checkGlyphs(job.text).warnings };
    if ("sections" in job) {
      const pdf = typst.render("dossier.typ", checkGlyphs(job).printable);
      typst.forget({ all: true });
      return { pdf, warnings: [] };
    }
    const { snapshot } = job;
    const certificate = composeCertificate(snapshot, job.results, job.fetchedSignatures);
    const isHeaded = certificate.heading !== null;
    const additions = await Promise.all(snapshot.additions.map((file) => openAddition(file, job, isHeaded)));
    const images = new Map(job.files);
    for (const file of snapshot.additions.filter(isPdf)) images.delete(file.sha256);
    const held = await holdBackLarge(images, typst);

    const { printable, warnings } = checkGlyphs({
      ...certificate,
      logo: snapshot.logo?.sha256 ?? null,
      mark: snapshot.accreditation_mark?.sha256 ?? null,
      photo: snapshot.photo?.sha256 ?? null,
      qr: snapshot.public_url && qrCodeSvg(snapshot.public_url),
      additions: additions.map(({ file, sheets }) => ({
        filename: file.filename,
        image: file.sha256,
        sheets,
      })),
    });
    const typeset = () =>
      typst.render("certificate.typ", { ...printable, images: [...images.keys()] }, { files: images });

    try {
      let pdf: Uint8Array;
      try {
        pdf = typeset();
      } catch {
        warnings.push(...dropUnreadable(images, job, typst));
        pdf = typeset();
      }
      const documents = additions.map((addition) => addition.document);
      if (held.size === 0 && !documents.some(Boolean)) return { pdf, warnings };

      const { openPdf, appendAdditions } = await pdfAdditions();
      const document = await openPdf(pdf);
      (await largePictures()).putBack(document, held);
      await appendAdditions(document, documents, isHeaded);
      return { pdf: await document.save({ updateFieldAppearances: false }), warnings };
    } finally {
      typst.forget();
    }
  };
}

async function openAddition(file: FrozenFile, { files }: RenderJob, isHeaded: boolean) {
  const bytes = files.get(file.sha256);
  if (!bytes) throw unreadableAddition(file);
  if (!isPdf(file)) return { file, document: null, sheets: null };
  const { openPdf, sheetsFor } = await pdfAdditions();
  try {
    const document = await openPdf(bytes);
    return { file, document, sheets: sheetsFor(document, isHeaded) };
  } catch (cause) {
    throw unreadableAddition(file, cause);
  }
}

/**
 * Replaces large images with placeholders. An unreadable one is emptied, so that `dropUnreadable` reports it.
 */
async function holdBackLarge(images: Map<string, Uint8Array>, typst: Typst): Promise<HeldBack> {
  const held: HeldBack = new Map();
  for (const [sha256, bytes] of images) {
    if (!isLarge(bytes)) continue;
    const { standInFor } = await largePictures();
    images.set(sha256, await standInFor(bytes, typst, held).catch(() => new Uint8Array()));
  }
  return held;
}

function isLarge(picture: Uint8Array): boolean {
  try {
    const { width = 0, height = 0 } = imageMeta(picture);
    return width * height > SMALL_PICTURE_PIXELS;
  } catch {
    return false;
  }
}

/**
 * An unreadable logo, photo or signature is left out with a warning. An unreadable addition fails the render.
 */
function dropUnreadable(images: Map<string, Uint8Array>, { snapshot }: RenderJob, typst: Typst): string[] {
  const warnings: string[] = [];
  for (const sha256 of images.keys()) {
    try {
      typst.render("probe.typ", { image: sha256 }, { files: images });
    } catch (cause) {
      const addition = snapshot.additions.find((file) => file.sha256 === sha256);
      if (addition) throw unreadableAddition(addition, cause);
      const role =
        (["logo", "photo", "accreditation_mark"] as const)
          .find((part) => snapshot[part]?.sha256 === sha256)
          ?.replace("_", " ") ?? "signature";
      images.delete(sha256);
      warnings.push(`The ${role} is not a readable PNG or JPEG image, so the certificate leaves it out.`);
    }
  }
  return warnings;
}

function unreadableAddition({ filename }: FrozenFile, cause?: unknown): Error {
  return new Error(`The addition ${JSON.stringify(filename)} cannot be read.`, { cause });
}
