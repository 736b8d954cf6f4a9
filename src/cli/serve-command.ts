import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { LOG_LEVELS } from "../platform/http/logging.ts";
import type { Server, ServerOptions } from "../server.ts";
import {
  listOption,
  publicUrl,
  storeOptions,
  wholeNumber,
  withBackupPlace,
  withStoreOptions,
} from "./options.ts";

const port = wholeNumber(0, 65_535);

interface ServeOptions extends Omit<ServerOptions, "trustProxy"> {
  trustProxy?: string | true;
}

export function registerServeCommand(program: Command): void {
  withBackupPlace(withStoreOptions(program.command("serve")))
    .description("serve the API and the console, and back up every night")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <n>", "the port to listen on", port, 8080)
    .option(
      "--public-url <url>",
      "the address that links and QR codes use (without it, certificates print none)",
      publicUrl,
    )
    .option(
      "--rate-limit <n>",
      "requests a minute for each key or person; 0 for no limit",
      wholeNumber(0, 1e9),
      6000,
    )
    .option("--trust-proxy [ranges]", "believe X-Forwarded-For from these proxies (default: loopback)")
    .option("--stall-seconds <n>", "how long a client may stall in mid-request", wholeNumber(1, 100), 20)
    .addOption(
      listOption(
        "--outbound-allow <cidr>",
        "a private range that webhooks, signature URLs and Metrc may reach, also by plain http",
      ),
    )
    .addOption(listOption("--font-dir <dir>", "a folder of further fonts for certificates"))
    .option("--smtp-url <url>", "send email through this server: smtps://user:password@host:465")
    .option("--mail-from <address>", "the address that email comes from")
    .option("--metrics-port <n>", "serve Prometheus metrics on this port", port)
    .option("--metrics-host <address>", "the address for metrics", "127.0.0.1")
    .addOption(new Option("--log-level <level>", "how much to log").choices(LOG_LEVELS).default("info"))
    .option("--demo", "fill an empty store with a made-up lab (default folder: demo-data)")
    .action(serve);
}

async function serve({ trustProxy, ...options }: ServeOptions, command: Command): Promise<void> {
  const { demo } = options;
  // A request leaves little that lives, so threads that help to collect it mostly wait for each other.
  setFlagsFromString("--no-parallel-scavenge");
  // V8 would take a panel's rows for long-lived, and put every later one where only a full collection frees it.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Under load the young generation would grow to 32 MB, and keep dead buffers for longer too.
  setFlagsFromString("--semi-space-growth-factor=1");
  const { startServer } = await import("../server.ts");
  if (demo && command.getOptionValueSource("data") === "default") options.data = "demo-data";
  if (demo && command.getOptionValueSource("logLevel") === "default") options.logLevel = "warn";
  const server = await startServer(storeOptions({ ...options, trustProxy: proxiesOf(trustProxy) }));

  let closing: Promise<void> | undefined;
  const greeting = demo ? startDemo(server) : firstSteps(server);
  const stop = (): Promise<void> => {
    closing ??= greeting.catch(() => {}).then(server.close);
    return closing;
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);

  try {
    console.log(`Assay is listening on ${server.url}${await greeting}`);
  } catch (error) {
    await stop();
    throw error;
  }
}

function proxiesOf(option: string | true | undefined): string[] {
  if (option === undefined) return [];
  return option === true || /^(1|true|yes|on)$/i.test(option)
    ? ["loopback"]
    : option.split(",").map((part) => part.trim());
}

async function startDemo({ services }: Server): Promise<string> {
  const demo = await import("../demo/start-demo.ts");
  return `\n\n${await demo.startDemo(services)}`;
}

async function firstSteps({ services }: Server): Promise<string> {
  if (await services.database.read.selectFrom("labs").select("id").limit(1).executeTakeFirst()) return "";
  return `

There is no lab yet. With the same --data or --database-url, run:
  assay lab create --name "My Lab" --code ABC
  assay user create --lab 1 --email you@example.com --name "Your Name" --role admin
  assay key create --lab 1`;
}
