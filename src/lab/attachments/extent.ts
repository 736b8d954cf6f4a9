/** What inspecting a file finds: mostly what it costs to render into a certificate, besides its size in bytes. */
export interface Extent {
  /** Of a PDF. */
  pages?: number;
  /** For a PNG, which is decoded at every render. */
  pixels?: number;
  /** For a picture with metadata: the copy without it, which the client gets. Releases up to 0.17.0 did not note it. */
  shared?: { sha256: string; size: number };
}

/** Up to this size, Typst can hold all of a certificate's pictures in memory once they are decoded. */
export const SMALL_PICTURE_PIXELS = 1e6;
