import type { CategoryName } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import type { Assay, Figure, FigureSet, Origin } from "./figure-set.ts";
import { listAssays } from "./figure-set.ts";
import type { Payload } from "./payload.ts";
import { assaysOf } from "./payload.ts";

/** A set of figures as a revision stores it, beside its payload. Each origin is written once. */
export interface StoredFigures extends Omit<FigureSet, "assays"> {
  origins: Origin[];
  /** For each assay, the place of each figure's origin in `origins`. */
  places: Partial<Record<CategoryName, number[]>>;
  /** Left out where the payload has every figure as it was entered. */
  assays?: Partial<Record<CategoryName, Omit<Assay, "figures"> & { figures: Omit<Figure, "origin">[] }>>;
}

export function storeFigures({ assays, ...set }: FigureSet, isAsSent: boolean): StoredFigures {
  const origins: Origin[] = [];
  const known = new Map<Origin | string, number>();
  function placeOf({ origin }: Figure): number {
    let place = known.get(origin);
    if (place !== undefined) return place;
    const text = JSON.stringify(origin);
    place = known.get(text) ?? origins.push(origin) - 1;
    known.set(origin, place).set(text, place);
    return place;
  }
  const stored: StoredFigures = { origins, places: {}, ...set };
  for (const [category, { figures, ...assay }] of listAssays(assays)) {
    stored.places[category] = figures.map(placeOf);
    if (isAsSent) continue;
    stored.assays = {
      ...stored.assays,
      [category]: { ...assay, figures: figures.map(({ origin: _placed, ...figure }) => figure) },
    };
  }
  return stored;
}

/** `payload` is asked for only where it is needed. */
export function loadFigures(
  { origins, places, assays, ...set }: StoredFigures,
  payload: () => Payload,
  catalog: Catalog,
): FigureSet {
  const originAt = (category: CategoryName, place: number) =>
    origins[places[category]?.[place] ?? 0] as Origin;
  if (!assays) {
    return {
      assays: assaysOf(payload(), catalog, (category) => (_name, place) => originAt(category, place)),
      ...set,
    };
  }
  const whole = Object.entries(assays).map(([category, { figures, ...assay }]) => [
    category,
    {
      ...assay,
      figures: figures.map((figure, place) => ({
        ...figure,
        origin: originAt(category as CategoryName, place),
      })),
    },
  ]);
  return { ...set, assays: Object.fromEntries(whole) };
}
