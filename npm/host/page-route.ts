// The HTTP side of the page's routes. DSH has checked the origin and the login before a request gets here.
// A body may hold a password, so no reply repeats any of it, and no error is left for DSH to log.

import { readFile } from "node:fs/promises";
import type { Operations } from "./page-protocol.ts";

/** Each checks its own request, and throws `InvalidRequest` if it is malformed. */
export type Handlers = {
  [Name in keyof Operations]: (
    request: Record<string, unknown>,
    hangUp: AbortSignal,
  ) => Promise<Operations[Name]["reply"]>;
};

export class InvalidRequest extends Error {}

const bodyLimitBytes = 64 * 1024;

/** Room for the longest SQL with every character escaped. The binary has the limit that the user is told of. */
const runLimitBytes = 7 * 1024 * 1024;

/** They name a folder, which only `serveTransfer` may choose. */
const transfers = ["importFile", "exportFiles"];

export async function servePage(handlers: Handlers, request: Request): Promise<Response> {
  // Another site can send the other types without a preflight.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) return refusal(415, "NOT_JSON");
  try {
    const body = await request.blob();
    if (body.size > runLimitBytes) return refusal(413, "TOO_LARGE");

    const { op, ...fields } = parseObject(await body.text());
    if (op !== "run" && body.size > bodyLimitBytes) return refusal(413, "TOO_LARGE");
    const isKnown = typeof op === "string" && Object.hasOwn(handlers, op) && !transfers.includes(op);
    if (!isKnown) return refusal(400, "UNKNOWN_OPERATION");
    return Response.json(await handlers[op as keyof Handlers](fields, request.signal));
  } catch (error) {
    return refusalOf(error);
  }
}

/** The build leaves the second bundle beside the shim. */
export function serveWorkbench(): Promise<Response> {
  const headers = { "content-type": "text/javascript; charset=utf-8", "cache-control": "no-store" };
  return readFile(new URL("workbench.js", import.meta.url), "utf8").then(
    (script) => new Response(script, { headers }),
    () => refusal(500, "INTERNAL"),
  );
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // The parser's own error quotes the text.
  }
  throw new InvalidRequest();
}

export function refusalOf(error: unknown): Response {
  return error instanceof InvalidRequest ? refusal(400, "INVALID_INPUT") : refusal(500, "INTERNAL");
}

export function refusal(status: number, code: string): Response {
  return Response.json({ error: code }, { status });
}
