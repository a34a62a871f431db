// The page's one way to the shim.

import { type BinaryOperations, type Failure, viewVersion } from "../host/binary-operations.ts";
import { CallError, codedError } from "../host/failure.ts";
import {
  type BinaryOperation,
  type Operations,
  type Place,
  pagePath,
  transferHeader,
  transferPath,
} from "../host/page-protocol.ts";

export interface CallOptions extends Place {
  signal?: AbortSignal;
  /** The questions that the call asks will carry it. */
  callId?: string;
}

/** Rejects with an error that `failureOf` can read. */
export async function post<Name extends keyof Operations>(
  op: Name,
  request: Operations[Name]["request"],
  signal?: AbortSignal,
): Promise<Operations[Name]["reply"]> {
  const headers = { "content-type": "application/json" };
  return send(pagePath, { headers, body: JSON.stringify({ op, ...request }), signal }, (response) => response.json());
}

/** Runs one of the binary's operations. */
export async function run<Name extends BinaryOperation>(
  op: Name,
  args: BinaryOperations[Name]["request"],
  { signal, ...place }: CallOptions = {},
): Promise<BinaryOperations[Name]["reply"]> {
  const reply = await post<BinaryOperation>(op, { args, ...place } as Operations[Name]["request"], signal);
  return valueIn(reply) as BinaryOperations[Name]["reply"];
}

/** Runs an operation that takes a file or gives some. */
export async function transfer<Name extends "importFile" | "exportFiles">(
  op: Name,
  args: BinaryOperations[Name]["request"],
  { signal, file, ...place }: CallOptions & { file?: File },
) {
  const body = new FormData();
  body.set("request", JSON.stringify({ op, args, ...place }));
  if (file) body.set("file", file);
  const headers = { [transferHeader]: "1" };
  const answer = await send(transferPath, { headers, body, signal }, (response) => response.formData());
  const value = valueIn(JSON.parse(answer.get("reply") as string)) as BinaryOperations[Name]["reply"];
  return { value, files: answer.getAll("file") as File[] };
}

function valueIn(reply: Operations[BinaryOperation]["reply"]): unknown {
  if ("failure" in reply) throw errorOf(reply.failure);
  return reply.value;
}

export function errorOf(failure: Failure): Error {
  return new CallError(failure.text.en, { version: viewVersion, failure });
}

async function send<T>(path: string, request: RequestInit, read: (response: Response) => Promise<T>): Promise<T> {
  // Relative, because DSH may be served under a prefix.
  const response = await fetch(path.slice(1), { method: "POST", ...request }).catch(unreachable);
  if (response.ok) return read(response).catch(unreachable);
  const { error = "HOST_UNREACHABLE" } = await response.json().catch(() => ({}));
  const { status } = response;
  throw codedError(error, { en: `DSH answered with HTTP ${status}.`, zh: `DSH 返回了 HTTP ${status}。` });
}

function unreachable(): never {
  throw codedError("HOST_UNREACHABLE", {
    en: "DSH did not answer. Check that it is running.",
    zh: "DSH 没有响应。请确认它正在运行。",
  });
}
