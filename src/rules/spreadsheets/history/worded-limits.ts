import { readBounds } from "../cells/bound.ts";
import { textOf } from "../files/sheet.ts";
import type { ReadSample } from "../read-sample.ts";
import { attempt, emptyReport, type Place } from "../report.ts";
import type { SampleReadings } from "../select-samples.ts";

type Readings = SampleReadings["readings"];

/** Not a spreadsheet's #REF!. */
const IN_WORDS = /^(?!#)(?=.*\p{L}{2}).{2,200}$/u;

/**
 * Nothing is judged by a past limit, so one that only a person can read, such as "25 % of the area", stays as its
 * words. `read` gets the readings without those.
 */
export function keepingWordedLimits(
  readings: Readings,
  read: (readings: Readings) => ReadSample,
): ReadSample {
  const words = new Map<Place | undefined, string>();
  const sample = read(
    readings.map((each) => {
      const { reading, notation } = each;
      const limit = reading.bounds?.limit;
      if (!limit || !IN_WORDS.test(textOf(limit.cell))) return each;
      const { limit: _words, ...bounds } = reading.bounds ?? {};
      const place = { ...reading.place };
      if (readBounds({ limit }, undefined, notation, (_, bound) => attempt(emptyReport(), place, bound)))
        return each;
      words.set(place, textOf(limit.cell));
      return { notation, reading: { ...reading, place, bounds } };
    }),
  );
  for (const figure of Object.values(sample.payload.categories).flatMap(({ compounds }) => compounds)) {
    const limit_text = words.get(sample.places[figure.name]);
    if (limit_text) Object.assign(figure, { limit_text });
  }
  return sample;
}
