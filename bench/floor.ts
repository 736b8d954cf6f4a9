// The least that a server could do for the same requests: one HMAC, and then one row inserted in a durable
// transaction or read by its number.
import { createHmac } from "node:crypto";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import fastify from "fastify";
import pg from "pg";

interface Storage {
  put(body: string): Promise<number> | number;
  get(id: number): Promise<string | undefined> | string | undefined;
}

function onSqlite(folder: string): Storage {
  const db = new Sqlite(join(folder, "floor.sqlite"));
  db.pragma("journal_mode = wal");
  db.pragma("synchronous = full");
  db.exec("create table payloads (id integer primary key, body text)");
  const insert = db.prepare("insert into payloads (body) values (?)");
  const select = db.prepare<[number], string>("select body from payloads where id = ?").pluck();
  return { put: (body) => Number(insert.run(body).lastInsertRowid), get: (id) => select.get(id) };
}

async function onPostgres(connectionString: string): Promise<Storage> {
  const pool = new pg.Pool({ connectionString, max: 10 });
  await pool.query("create table payloads (id serial primary key, body text)");
  const first = async (sql: string, value: unknown) => (await pool.query(sql, [value])).rows[0];
  return {
    put: async (body) => (await first("insert into payloads (body) values ($1) returning id", body)).id,
    get: async (id) => (await first("select body from payloads where id = $1", id))?.body,
  };
}

const { FLOOR_DATA = "", FLOOR_DATABASE_URL } = process.env;
const storage = FLOOR_DATABASE_URL ? await onPostgres(FLOOR_DATABASE_URL) : onSqlite(FLOOR_DATA);
const latestAt = new Map<string, number>();
const sign = (text: string) => createHmac("sha256", "secret").update(text).digest();

const app = fastify();
app.addContentTypeParser("application/x-www-form-urlencoded", { parseAs: "string" }, (_request, body, done) =>
  done(null, body),
);
app.post<{ Body: string }>("/*", async ({ url, body }) => {
  sign(url + body);
  latestAt.set(url, await storage.put(new URLSearchParams(body).get("test_results") ?? ""));
  return { success: true };
});
app.get("/*", async ({ url }, reply) => {
  sign(url);
  reply.type("application/json; charset=utf-8");
  return storage.get(latestAt.get(url) ?? 0);
});
console.log(`The floor is listening on ${await app.listen({ host: "127.0.0.1", port: 0 })}`);
