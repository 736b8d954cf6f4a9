import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsV4Signer } from "aws4fetch";
import { LostFileError, sha256Of } from "./digest.ts";
import type { Content } from "./objects.ts";
import type { S3Location } from "./s3-location.ts";
import { StoreUnavailableError } from "./store-unavailable-error.ts";

export interface S3Request {
  /** From the bucket's root, with any query string. */
  path: string;
  /** With content the request is a PUT, with `remove` a DELETE, and else a GET. */
  content?: Content;
  remove?: boolean;
  range?: string;
  /** How long the connection may stay silent. */
  patienceMs: number;
}

const PAUSES_MS = [0, 100, 500];

const ADVICE = new Map([
  ["NoSuchBucket", "the bucket does not exist. Create it first"],
  ["InvalidAccessKeyId", "it does not know the key in AWS_ACCESS_KEY_ID"],
  ["SignatureDoesNotMatch", "AWS_SECRET_ACCESS_KEY is not the secret of that key"],
  ["ExpiredToken", "AWS_SESSION_TOKEN has expired"],
  [
    "AccessDenied",
    "the key needs the rights s3:ListBucket, s3:GetObject and s3:PutObject, and for backups s3:DeleteObject",
  ],
  ["PermanentRedirect", "the bucket is in another region. Set AWS_REGION"],
  ["AuthorizationHeaderMalformed", "the bucket is in another region. Set AWS_REGION"],
  ["RequestTimeTooSkewed", "this machine's clock is wrong"],
]);

export class S3Refusal extends StoreUnavailableError {
  readonly status: number;
  /** S3's code, such as `NoSuchKey`. */
  readonly reason: string;

  constructor({ name }: S3Location, status: number, xml: string) {
    const reason = /<Code>([\w.]+)</.exec(xml)?.[1] ?? `HTTP ${status}`;
    const said = /<Message>([^<]{1,300})/.exec(xml)?.[1]?.replace(/\s+/g, " ");
    const advice = ADVICE.get(reason) ?? "check its address and the AWS_* variables";
    super(`The file store ${name} refused (${reason}): ${advice}.${said ? ` It said: ${said}` : ""}`);
    this.status = status;
    this.reason = reason;
  }
}

/** Gives the answer's body and the size of the whole object. Every request is safe to repeat. */
export async function askS3(
  location: S3Location,
  request: S3Request,
): Promise<{ body: Buffer; size: number }> {
  let failure: unknown;
  for (const pause of PAUSES_MS) {
    if (pause > 0) await sleep(pause);
    try {
      const response = await send(location, request);
      const { statusCode: status = 0, headers } = response;
      const body = Buffer.concat(await response.toArray());
      if (status >= 300) throw new S3Refusal(location, status, String(body));
      return { body, size: Number(headers["content-range"]?.split("/")[1] ?? body.length) };
    } catch (error) {
      if (!mayPass(error)) throw error;
      failure = error;
    }
  }
  if (failure instanceof S3Refusal) throw failure;
  const { code, message } = failure as NodeJS.ErrnoException;
  throw new StoreUnavailableError(
    `The file store ${location.name} at ${location.bucketUrl.origin} is not answering (${code ?? message}).`,
  );
}

function mayPass(error: unknown): boolean {
  if (!(error instanceof S3Refusal)) return !(error instanceof LostFileError);
  return error.status >= 500 || error.status === 429 || error.reason === "RequestTimeout";
}

/** Not through `fetch`, which has no limit on silence and holds a whole upload in memory. */
async function send(location: S3Location, request: S3Request): Promise<IncomingMessage> {
  const { path, content, remove, range, patienceMs: timeout } = request;
  const { method, url, headers } = await new AwsV4Signer({
    ...location.credentials,
    service: "s3",
    region: location.region,
    method: content ? "PUT" : remove ? "DELETE" : "GET",
    url: new URL(path, location.bucketUrl).href,
    headers: {
      // Signed, so that the store itself refuses bytes that were damaged on the way.
      "x-amz-content-sha256": content?.sha256 ?? sha256Of(""),
      ...(content && {
        "content-length": String(content.size),
        // A bucket with Object Lock takes nothing without it.
        "x-amz-checksum-sha256": Buffer.from(content.sha256, "hex").toString("base64"),
      }),
      ...(range && { range }),
    },
  }).sign();

  return new Promise((resolve, reject) => {
    const start = url.protocol === "https:" ? httpsRequest : httpRequest;
    const outgoing = start(url, { method, headers: Object.fromEntries(headers), timeout }, resolve);
    outgoing.on("error", reject);
    outgoing.on("timeout", () => outgoing.destroy(new Error(`silent for ${timeout / 1000} s`)));
    if (content) pipeline(content.chunks(), outgoing, (error) => error && reject(error));
    else outgoing.end();
  });
}
