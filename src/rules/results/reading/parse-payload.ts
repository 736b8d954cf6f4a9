import { MAX_NESTING } from "../caps.ts";
import type { Fault } from "../fault.ts";
import { compare, parseDecimal } from "../fraction.ts";
import { quote, Remarks } from "../remarks.ts";

type ParsedPayload = { ok: true; payload: unknown } | { ok: false; faults: Fault[] };

/** An open object or array, with the keys that it has had so far. */
interface Level {
  key: string;
  keys: Set<string>;
}

const NUMBER = /-?\d[\d.eE+-]*/y;
/** A bare number after a key. A double holds any 15 digits. */
const MAY_LOSE_DIGITS = /:\s*-?(?:[\d.]{16}|[\d.]+[eE])/;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/**
 * Parses a form field of results or limits, and guards against two silent losses in `JSON.parse`: a duplicate
 * key is refused, and an info field's number that a double cannot hold exactly is kept as text.
 */
export function parsePayload(text: string, field = "test_results"): ParsedPayload {
  const remarks = new Remarks();
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` (see character ${Number(position) + 1})` : "";
    remarks.fault(
      "invalid_data",
      field,
      `${field} is not JSON${where}. Check its quotes, commas and brackets.`,
    );
    return { ok: false, faults: remarks.faults };
  }
  const safe = scan(text, field, remarks);
  if (remarks.faults.length > 0) return { ok: false, faults: remarks.faults };
  return { ok: true, payload: safe === text ? payload : JSON.parse(safe) };
}

/** As `parsePayload`, for text that it has accepted before. */
export function parseAccepted(text: string): unknown {
  return JSON.parse(MAY_LOSE_DIGITS.test(text) ? scan(text, "", new Remarks()) : text);
}

/** Walks text that is known to be JSON, and gives it back with the numbers at risk in quotes. */
function scan(text: string, field: string, remarks: Remarks): string {
  const levels: Level[] = [];
  let safe = "";
  let copied = 0;
  let stringStart = 0;
  let stringEnd = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      stringStart = at;
      stringEnd = at = closingQuote(text, at);
    } else if (char === ":") {
      const key = text.slice(stringStart + 1, stringEnd);
      noteKey(key.includes("\\") ? JSON.parse(`"${key}"`) : key, levels, remarks);
    } else if (char === "}" || char === "]") {
      levels.pop();
    } else if (char === "{" || char === "[") {
      if (levels.push({ key: "", keys: new Set() }) <= MAX_NESTING) continue;
      remarks.fault("invalid_data", field, `${field} is nested deeper than ${MAX_NESTING} levels.`);
      break;
    } else if (levels[2]?.key === "info_fields") {
      NUMBER.lastIndex = at;
      const number = NUMBER.exec(text)?.[0];
      if (!number) continue;
      if (losesDigits(number)) {
        safe += `${text.slice(copied, at)}"${number}"`;
        copied = at + number.length;
      }
      at += number.length - 1;
    }
  }
  return copied === 0 ? text : safe + text.slice(copied);
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  for (let code = text.charCodeAt(at); code !== QUOTE; code = text.charCodeAt(at))
    at += code === BACKSLASH ? 2 : 1;
  return at;
}

function noteKey(key: string, levels: Level[], remarks: Remarks): void {
  const level = levels.at(-1);
  if (!level) return;
  level.key = key;
  if (level.keys.has(key)) {
    const category = levels[0]?.key === "categories" ? levels[1]?.key : undefined;
    const here = category === undefined ? remarks : remarks.about(category);
    here.fault("invalid_data", key, `The key ${quote(key)} is in one object twice. Give it once.`);
  }
  level.keys.add(key);
}

function losesDigits(number: string): boolean {
  const written = parseDecimal(number);
  const held = parseDecimal(String(Number(number)));
  const isHugeWhole = Math.abs(Number(number)) > Number.MAX_SAFE_INTEGER;
  return !written || !held || isHugeWhole || compare(written, held) !== 0;
}
