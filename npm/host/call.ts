// One call is one process, which ends with the call unless its result asks for it to be kept warm.

import { brokenBinary, versionMismatch } from "./binary.ts";
import type { Text } from "./binary-operations.ts";
import { CallError, codedError, failureOf } from "./failure.ts";
import type { Elicitation, Output, Reply, ToolAnswer } from "./mcp-client.ts";
import { BinaryProcess, type Spawn } from "./process.ts";
import type { WarmProcesses } from "./warm.ts";

export interface ToolCall {
  /** The binary's door: the model's, or the user's. */
  command: "mcp" | "page";
  name: string;
  args: unknown;
  /** What only DSH knows about the caller. */
  host: {
    workspace?: string;
    title?: string;
    /** The folders of all DSH's workspaces. */
    workspaces?: string[];
    /** The session's permissions. One that DSH failed to give is "unreadable". */
    mode?: string;
    approval?: string;
    preset?: string;
    config?: object;
  };
  /** Aborted when the user stops the call. */
  signal: AbortSignal;
  spawn: Spawn;
}

/** They read only the data folder, and so ask for no process to be kept. A warm one that served them would end. */
const withoutDatabase = ["history", "changes", "activity"];

/** Rejects with an error whose message starts with a stable code. */
export async function callBinary(
  call: ToolCall,
  ask: (elicitation: Elicitation, withdraw: AbortSignal) => Promise<Reply>,
  warm: WarmProcesses,
): Promise<Output> {
  const key = JSON.stringify([call.command, call.host.workspace, Object(call.args).source]);
  const kept = withoutDatabase.includes(call.name) ? undefined : await warm.take(key);
  if (call.signal.aborted) {
    await kept?.end();
    throw notRun();
  }
  const binary = kept ?? new BinaryProcess(call.spawn, call.command);

  const over = new AbortController();
  // Windows has no SIGTERM, so terminating the process there would leave its query running on the server.
  function cancel(): void {
    binary.client.cancel();
    over.abort();
    void binary.end();
  }
  call.signal.addEventListener("abort", cancel);

  let sent = false;
  let mismatch: Error | undefined;
  let answer: ToolAnswer;
  try {
    if (!kept) mismatch = versionMismatch(await binary.shakeHands());
    if (mismatch) throw mismatch;
    over.signal.throwIfAborted();
    sent = true;
    binary.ask = (elicitation) => ask(elicitation, over.signal);
    answer = await binary.client.callTool(call.name, call.args, { "dsh-dbhub-live/host": call.host });
  } catch (error) {
    over.abort();
    const [problem, exit] = [failureOf(error).text, await binary.end()];
    const cause = { en: `${problem.en}; ${exit.en}`, zh: `${problem.zh}；${exit.zh}` };
    if (mismatch) throw mismatch;
    if (sent) throw unanswered(call.signal.aborted ? "CANCELLED" : "BINARY_FAILED", cause);
    throw call.signal.aborted ? notRun() : brokenBinary(binary.path, cause);
  } finally {
    call.signal.removeEventListener("abort", cancel);
    over.abort();
  }

  if (answer.keepWarmSeconds > 0 && !call.signal.aborted) warm.keep(key, binary, answer.keepWarmSeconds);
  else await binary.end();
  if (answer.isError) throw new CallError(answer.text, answer.view);
  return answer;
}

function notRun(): Error {
  const en = "the call was stopped before it began, and nothing was run.";
  return codedError("CANCELLED", { en, zh: "调用在开始前已被停止，未执行任何操作。" }, `${en} Wait for the user.`);
}

function unanswered(code: string, cause: Text): Error {
  return codedError(code, {
    en: `dbhub-live ended without a result (${cause.en}). If the call was a write, check the data before repeating it.`,
    zh: `dbhub-live 未返回结果就退出了（${cause.zh}）。如果这是一次写入，请先检查数据，再决定是否重试。`,
  });
}
