import { register } from "tsx/esm/api";

register();

export const { judgePayload } = await import("../../src/lab/submissions/judge-payload.ts");
