import { type Command, Option } from "commander";
import { AssayClient } from "../sdk/index.ts";

export interface ConnectionOptions {
  url: string;
  apiKey?: string;
  apiSecret?: string;
}

/** Adds the options of a command that calls a running server. */
export function withConnectionOptions(command: Command): Command {
  return command
    .addOption(new Option("--url <url>", "the server").env("ASSAY_URL").default("http://127.0.0.1:8080"))
    .addOption(new Option("--api-key <key>", "your API key").env("ASSAY_API_KEY"))
    .addOption(new Option("--api-secret <secret>", "its secret, to sign with").env("ASSAY_API_SECRET"));
}

export function connect({ url, apiKey, apiSecret }: ConnectionOptions): AssayClient {
  if (!apiKey)
    throw new Error("Give an API key with --api-key or ASSAY_API_KEY. `assay key create` makes one.");
  return new AssayClient({ url, apiKey, apiSecret });
}
