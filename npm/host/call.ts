// One tool call is one process, and the process never outlives the call.

import { brokenBinary, findBinary, versionMismatch } from "./binary.ts";
import type { Subprocess } from "./dsh-types.ts";
import { type Elicitation, McpClient, type Reply, type ToolAnswer } from "./mcp-client.ts";

export interface ToolCall {
  name: string;
  args: unknown;
  /** What only DSH knows about the caller. */
  host: { workspace?: string; title?: string; mode?: string; config?: object };
  /** Aborted when the user stops the call. */
  signal: AbortSignal;
  spawn(program: string, args: string[], terminate: AbortSignal): Subprocess;
}

/** Generous, because a virus scanner can hold up the first run of a new binary. */
const startLimitMs = 30_000;

/** The time that the process gets to stop its query and exit by itself. */
const exitLimitMs = 5_000;

/** Resolves to the result's text, or rejects with an error whose message starts with a stable code. */
export async function callBinary(
  call: ToolCall,
  ask: (elicitation: Elicitation, withdraw: AbortSignal) => Promise<Reply>,
): Promise<string> {
  if (call.signal.aborted) throw notRun();
  const binary = findBinary();
  const termination = new AbortController();
  const child = call.spawn(binary, ["mcp"], termination.signal);
  const exit = describeExit(child);

  const closing = new AbortController();
  const client = new McpClient(child, (elicitation) => ask(elicitation, closing.signal));

  let deadline = setTimeout(() => termination.abort(), startLimitMs);
  function close(): void {
    if (closing.signal.aborted) return;
    closing.abort();
    client.close();
    clearTimeout(deadline);
    deadline = setTimeout(() => termination.abort(), exitLimitMs);
  }
  // Windows has no SIGTERM, so terminating the process there would leave its query running on the server.
  function cancel(): void {
    client.cancel();
    close();
  }
  call.signal.addEventListener("abort", cancel);

  let sent = false;
  let mismatch: Error | undefined;
  let outcome: ToolAnswer | Error;
  try {
    mismatch = versionMismatch(await client.initialize());
    if (mismatch) throw mismatch;
    closing.signal.throwIfAborted();
    clearTimeout(deadline);
    sent = true;
    outcome = await client.callTool(call.name, call.args, { "dsh-dbhub-live/host": call.host });
  } catch (error) {
    outcome = error as Error;
  }

  call.signal.removeEventListener("abort", cancel);
  close();
  const howItEnded = await exit;
  clearTimeout(deadline);

  if (mismatch) throw mismatch;
  if (outcome instanceof Error) {
    const cause = `${outcome.message}; ${howItEnded}`;
    if (sent) throw unanswered(call.signal.aborted ? "CANCELLED" : "BINARY_FAILED", cause);
    throw call.signal.aborted ? notRun() : brokenBinary(binary, cause);
  }
  if (outcome.isError) throw new Error(outcome.text);
  return outcome.text;
}

function describeExit(child: Subprocess): Promise<string> {
  return child.done.then(
    ({ exitCode, signal }) => (signal ? `ended by ${signal}` : `exit code ${exitCode}`),
    (error: Error) => error.message,
  );
}

function notRun(): Error {
  return new Error("CANCELLED: the call was stopped before it began, and nothing was run. Wait for the user.");
}

function unanswered(code: string, cause: string): Error {
  return new Error(
    `${code}: dbhub-live ended without a result (${cause}). If the call was a write, check the data before repeating it.`,
  );
}
