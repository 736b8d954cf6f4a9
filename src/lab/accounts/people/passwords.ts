import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { createRequire } from "node:module";
import pLimit from "p-limit";
import { unavailable } from "../../../platform/api-error.ts";
import { shortText } from "../../../platform/forms/text.ts";

const MIN_LENGTH = 12;
const MIN_DIFFERENT = 5;

export const newPassword = shortText
  .refine((text) => [...text].length >= MIN_LENGTH, `Use at least ${MIN_LENGTH} characters.`)
  .refine((text) => new Set(text).size >= MIN_DIFFERENT, "Use more different characters.")
  .refine((text) => !isCommon(text), "This password is a common one. Try a few unrelated words.")
  .meta({ format: "password", minLength: MIN_LENGTH });

/** Also a common one that is doubled, or padded with digits and symbols to reach the length. */
function isCommon(password: string): boolean {
  // Loaded late, since few requests need the list.
  const list: typeof import("@zxcvbn-ts/language-common") = createRequire(import.meta.url)(
    "@zxcvbn-ts/language-common",
  );
  const whole = password.normalize("NFKC").toLowerCase();
  const forms = [whole, whole.replace(/\P{L}{1,6}$/u, ""), whole.replace(/^(.+?)\1+$/, "$1")];
  return forms.some((form) => list.dictionary["passwords-common"].includes(form));
}

/** One of OWASP's equivalent settings for scrypt (N, r, p); it takes 16 MiB. */
const COST = "scrypt$16384$8$5";
const KEY_BYTES = 32;
/** Node's thread pool has four threads, and file I/O needs some of them. */
const inTurn = pLimit(2);
const MAX_IN_HAND = 32;
let inHand = 0;

/** A hash is `scrypt$N$r$p$salt$key`. Its recipe is all but the key. */
function recipeOf(hash: string): string {
  return hash.slice(0, hash.lastIndexOf("$"));
}

function newRecipe(): string {
  return `${COST}$${randomBytes(16).toString("hex")}`;
}

async function derive(password: string, recipe: string): Promise<string> {
  if (inHand >= MAX_IN_HAND) throw unavailable("Too many people are signing in. Try again in a moment.");
  const [, N, r, p, salt = ""] = recipe.split("$");
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const run = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      scrypt(password.normalize("NFKC"), salt, KEY_BYTES, cost, (error, key) =>
        error ? reject(error) : resolve(key),
      );
    });
  inHand += 1;
  try {
    return `${recipe}$${(await inTurn(run)).toString("hex")}`;
  } finally {
    inHand -= 1;
  }
}

/**
 * `siblings` are the hashes of other accounts with the same email. They share a salt,
 * so that signing in is the same work however many there are.
 */
export function hashPassword(password: string, siblings: readonly string[]): Promise<string> {
  const sibling = siblings.find((hash) => hash.startsWith(`${COST}$`));
  return derive(password, sibling ? recipeOf(sibling) : newRecipe());
}

/** The hashes that match this password. With no hashes it does the same work, so timing reveals nothing. */
export async function matchingHashes(password: string, hashes: readonly string[]): Promise<string[]> {
  const recipes = hashes.length > 0 ? new Set(hashes.map(recipeOf)) : [newRecipe()];
  const derived: Buffer[] = [];
  for (const recipe of recipes) derived.push(Buffer.from(await derive(password, recipe)));
  return hashes.filter((hash) =>
    derived.some((other) => other.length === hash.length && timingSafeEqual(other, Buffer.from(hash))),
  );
}
