// A stand-in for the language model: an OpenAI-style endpoint on loopback that makes the given
// tool calls, one per step, and keeps every request.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ScriptedCall {
  tool: string;
  args: object;
}

export const listSources: ScriptedCall = { tool: "dbhub_list_sources", args: {} };

export function configure(args: object): ScriptedCall {
  return { tool: "dbhub_configure", args };
}

export function executeSql(source: string, sql: string, more: object = {}): ScriptedCall {
  return { tool: "dbhub_execute_sql", args: { source, sql, ...more } };
}

export function searchObjects(source: string, objectType: string, more: object = {}): ScriptedCall {
  return { tool: "dbhub_search_objects", args: { source, object_type: objectType, ...more } };
}

export interface ModelRequest {
  messages: { role: string; content: string }[];
  tools?: { function: { name: string; description: string; parameters: object } }[];
}

/** The calls for a conversation's one prompt, or a function that gives those for each prompt that it knows. */
export type Script = ScriptedCall[] | ((prompt: string) => ScriptedCall[] | undefined);

export async function startScriptedModel(script: Script) {
  const requests: ModelRequest[] = [];
  /** When each request with tools came, which is once for every step of a turn. */
  const stepTimes: number[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.url !== "/chat/completions") {
      response.writeHead(404).end();
      return;
    }
    const request: ModelRequest = JSON.parse(await text(incoming));
    requests.push(request);
    if (request.tools) stepTimes.push(performance.now());
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...reply(request, script) }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stepTimes,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}

export function toolResults(request: ModelRequest): string[] {
  return request.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
}

/** Chosen by the request's content and not its order, because DSH also asks for a title, without tools. */
function reply(request: ModelRequest, script: Script): object {
  const step = toolResults(request).length;
  const call = request.tools && (Array.isArray(script) ? script[step] : nextCall(request, script));
  if (!call) return { delta: { role: "assistant", content: "Done." }, finish_reason: "stop" };

  const invocation = { name: call.tool, arguments: JSON.stringify(call.args) };
  return {
    delta: {
      role: "assistant",
      tool_calls: [{ index: 0, id: `call_${step}`, type: "function", function: invocation }],
    },
    finish_reason: "tool_calls",
  };
}

/** Follows the last prompt that the script knows, because DSH adds `user` messages of its own. */
function nextCall({ messages }: ModelRequest, script: (prompt: string) => ScriptedCall[] | undefined) {
  const asked = messages.findLastIndex(({ role, content }) => role === "user" && script(textOf(content)));
  return script(textOf(messages[asked]?.content))?.[toolResults({ messages: messages.slice(asked) }).length];
}

function textOf(content: string | { text?: string }[] = ""): string {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}
