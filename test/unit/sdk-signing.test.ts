import fc from "fast-check";
import { expect, test } from "vitest";
import { signRequest, stringToSign } from "../../src/sdk/signing.ts";

const request = {
  method: "POST",
  path: "/v0/signingtest",
  headers: Object.entries({ "X-Service-Timestamp": "1700000000.5" }),
  fields: Object.entries({ b: "x y~*", a: "☃" }),
  apiKey: "ak_example",
};

test("signs the worked example", async () => {
  expect(stringToSign(request)).toBe(
    "POST%2Fv0%2Fsigningtest&x-service-timestamp=1700000000.5&a=%E2%98%83&b=x+y%7E%2A&api_key=ak_example",
  );
  expect(await signRequest(request, "as_example")).toBe(
    "SVC0-HMAC-SHA256:x-service-timestamp:04211f027955e08276a8f98aa180a922bc52170cff40dda6861a12ba7a4c08bc",
  );
});

test("sorts by name and then value, in the order of their UTF-8 bytes", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "B", "_", " ", "é", "\uff5e", "🌿", "🍪"),
    maxLength: 3,
  });
  const byBytes = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text)), (fields) => {
      const signed = [...new URLSearchParams(stringToSign({ ...request, fields }))].slice(2, -1);
      expect(signed).toEqual(fields.toSorted((a, b) => byBytes(a[0], b[0]) || byBytes(a[1], b[1])));
    }),
    { seed: 7 },
  );
});
