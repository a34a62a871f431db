// The page's one way to the shim.

import type { BinaryOperations } from "../host/binary-operations.ts";
import { type BinaryOperation, type Operations, type Place, pagePath } from "../host/page-protocol.ts";

/** Relative, because DSH may be served under a prefix. */
const address = pagePath.slice(1);

/** Rejects with an error whose message starts with a code. */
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
  }).catch((error: Error) => Promise.reject(new Error(`HOST_UNREACHABLE: ${error.message}`)));
  if (response.ok) return response.json();
  const { error = "HOST_UNREACHABLE" } = await response.json().catch(() => ({}));
  throw new Error(`${error}: DSH answered with HTTP ${response.status}.`);
}

/** Runs one of the binary's operations. */
export async function run<Name extends BinaryOperation>(
  op: Name,
  args: BinaryOperations[Name]["request"],
  { signal, ...place }: Place & { signal?: AbortSignal } = {},
): Promise<BinaryOperations[Name]["reply"]> {
  const reply = await post<BinaryOperation>(op, { args, ...place } as Operations[Name]["request"], signal);
  if ("failure" in reply) throw new Error(reply.failure);
  return reply.value as BinaryOperations[Name]["reply"];
}
