import { hash } from "node:crypto";
import type { Compilable, CompiledQuery } from "kysely";
import type { Db } from "./database.ts";

/** Beyond this many shapes a query is rebuilt each time, which bounds our cache and the database's. */
const MAX_SHAPES = 32;
/** Each length of a list is a shape. A longer list is rare, and shares the cost of building among its items. */
const LONGEST_LIST = 16;

const planNames = new Map<string, string>();

type Path = readonly (string | number)[];
/** Where among a query's values each placeholder's is. */
const paths = new Map<symbol, Path>();

/** The name under which PostgreSQL keeps a prepared query's plan: the same in every process. Others have none. */
export function planNameOf(sql: string): string | undefined {
  return planNames.get(sql);
}

/**
 * A query on a hot path, built and compiled once for each shape of its values: which of them are there, which are
 * null, and how long each list is. A list holds values, or rows with the same columns. `build` is called with
 * placeholders, so it may depend on that shape but never on a value.
 */
export function prepared<Values extends object, Row>(
  build: (db: Db, values: Values) => Compilable<Row>,
): (db: Db, values: Values) => Promise<Row[]> {
  const shapes = new Map<string, CompiledQuery<Row>>();

  return async (db, values) => {
    // As in any other query, a value that is undefined is absent.
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    let shape = db.getExecutor().adapter.constructor.name;
    for (const [name, value] of given) shape += `,${name}${shapeOf(value)}`;

    let template = shapes.get(shape);
    if (!template) {
      if (
        shapes.size >= MAX_SHAPES ||
        given.some(([, value]) => Array.isArray(value) && value.length > LONGEST_LIST)
      )
        return (await db.executeQuery<Row>(build(db, values).compile())).rows;
      const placeholders = given.map(([name, value]) => [
        name,
        value === null ? null : placeholderFor(value, [name]),
      ]);
      template = build(db, Object.fromEntries(placeholders)).compile();
      shapes.set(shape, template);
      planNames.set(template.sql, hash("sha1", template.sql));
    }
    const parameters = template.parameters.map((parameter) =>
      typeof parameter === "symbol" ? valueAt(values, paths.get(parameter) as Path) : parameter,
    );
    return (await db.executeQuery<Row>({ ...template, parameters })).rows;
  };
}

function shapeOf(value: unknown): string {
  if (!Array.isArray(value)) return value === null ? "!" : "";
  return `[${value.length} ${isRow(value[0]) ? Object.keys(value[0]) : ""}]`;
}

function placeholderFor(value: unknown, path: Path): unknown {
  if (Array.isArray(value)) return value.map((item, index) => placeholderFor(item, [...path, index]));
  if (isRow(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, cell]) => [key, placeholderFor(cell, [...path, key])]),
    );
  const placeholder = Symbol();
  paths.set(placeholder, path);
  return placeholder;
}

function isRow(value: unknown): value is object {
  return value?.constructor === Object;
}

function valueAt(values: unknown, path: Path): unknown {
  return path.reduce((within, key) => (within as Record<Path[number], unknown>)[key], values);
}
