// The page's one way to the shim.

import { type BinaryOperations, viewVersion } from "../host/binary-operations.ts";
import { CallError, codedError } from "../host/failure.ts";
import { type BinaryOperation, type Operations, type Place, pagePath } from "../host/page-protocol.ts";

/** Relative, because DSH may be served under a prefix. */
const address = pagePath.slice(1);

/** Rejects with an error that `failureOf` can read. */
export async function post<Name extends keyof Operations>(
  op: Name,
  request: Operations[Name]["request"],
  signal?: AbortSignal,
): Promise<Operations[Name]["reply"]> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(address, {
    method: "POST",
    headers,
    body: JSON.stringify({ op, ...request }),
    signal,
  }).catch(() => {
    throw codedError("HOST_UNREACHABLE", {
      en: "DSH did not answer. Check that it is running.",
      zh: "DSH 没有响应。请确认它正在运行。",
    });
  });
  if (response.ok) return response.json();
  const { error = "HOST_UNREACHABLE" } = await response.json().catch(() => ({}));
  const { status } = response;
  throw codedError(error, { en: `DSH answered with HTTP ${status}.`, zh: `DSH 返回了 HTTP ${status}。` });
}

/** Runs one of the binary's operations. */
export async function run<Name extends BinaryOperation>(
  op: Name,
  args: BinaryOperations[Name]["request"],
  { signal, ...place }: Place & { signal?: AbortSignal } = {},
): Promise<BinaryOperations[Name]["reply"]> {
  const reply = await post<BinaryOperation>(op, { args, ...place } as Operations[Name]["request"], signal);
  if ("failure" in reply) throw new CallError(reply.failure.text.en, { version: viewVersion, failure: reply.failure });
  return reply.value as BinaryOperations[Name]["reply"];
}
