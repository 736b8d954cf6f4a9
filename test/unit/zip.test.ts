import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { zipped } from "../../src/platform/files/zip.ts";

const SIZES = [0, 1, 8191, 8192, 65_535, 65_536, 65_537, 98_304, 98_305, 131_070, 131_072, 700_001];

test.each(["pdf", "txt"])("a .%s file of any size comes out of a zip as it went in", async (ending) => {
  const files = SIZES.map((size) => ({ path: `${size}.${ending}`, bytes: randomBytes(size) }));
  async function* entries() {
    for (const { path, bytes } of files) yield { path, content: [bytes] };
  }
  const read = unzipSync(await buffer(zipped(entries())));
  expect(files.filter(({ path, bytes }) => !bytes.equals(read[path])).map(({ path }) => path)).toEqual([]);
});
