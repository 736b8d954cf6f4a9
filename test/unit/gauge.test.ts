import { expect, test } from "vitest";
import { gaugeOf } from "../../console/src/review/gauge.ts";

test.each([
  [
    { value: "0.25", text: "0.25", limit: "0.5" },
    { from: 0, to: 70, value: 35 },
  ],
  [
    { value: "9", text: "9", limit: "0.5" },
    { from: 0, to: 70, value: 100 },
  ],
  [
    { value: "1", text: "1", limit: "0" },
    { from: 0, to: 0, value: 100 },
  ],
  [
    { value: "0.00", text: "ND", limit: "1" },
    { from: 0, to: 70, value: null },
  ],
  [
    { value: "1", text: "1", limitrangelow: "2", limitrangehigh: "4" },
    { from: 35, to: 70, value: 17.5 },
  ],
  [{ value: "1", text: "1" }, null],
])("%j is drawn at %j", (report, gauge) => {
  expect(gaugeOf(report)).toEqual(gauge);
});
