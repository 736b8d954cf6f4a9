import { createHmac } from "node:crypto";

// Written apart from the product's own two signers, so that a mistake that they share would show.

export const encode = (text: string): string =>
  [...Buffer.from(text)]
    .map((byte) => {
      const character = String.fromCharCode(byte);
      if (/[\w.-]/.test(character)) return character;
      return character === " " ? "+" : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
    })
    .join("");

export interface Key {
  api_key: string;
  api_secret: string;
}

export function signedHeaders(
  key: Key,
  method: string,
  path: string,
  fields: [string, string][],
  { timestamp = String(Date.now() / 1000), quote = encode } = {},
): Record<string, string> {
  const compare = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  const sorted = [...fields].sort((a, b) => compare(a[0], b[0]) || compare(a[1], b[1]));
  const pairs = [["x-service-timestamp", timestamp], ...sorted, ["api_key", key.api_key]];
  const text = [quote(method + path), ...pairs.map((pair) => pair.map((part) => quote(part)).join("="))].join(
    "&",
  );
  const digest = createHmac("sha256", key.api_secret).update(text).digest("hex");
  return {
    "x-service-apikey": key.api_key,
    "x-service-timestamp": timestamp,
    "x-service-signature": `SVC0-HMAC-SHA256:x-service-timestamp:${digest}`,
  };
}
