// The little of MCP that a tool call needs, as newline-delimited JSON-RPC.

import type { Readable, Writable } from "node:stream";
import { ownVersion } from "./binary.ts";
import type { Text, View } from "./binary-operations.ts";
import { cause } from "./failure.ts";
import type { Answer, Decision, Question } from "./page-protocol.ts";

export interface Elicitation {
  message: Text;
  /** Absent from the approval of a write. */
  question?: Question;
}

/** A bare decision is an answer without content. */
export type Reply = Answer | Decision;

/** Rejects when there is nobody or nothing to ask. */
export type Ask = (elicitation: Elicitation) => Promise<Reply>;

/** The text is for the model, and the view for the browser. */
export interface Output {
  text: string;
  view?: View;
}

export interface ToolAnswer extends Output {
  isError: boolean;
  /** How long the server asks to be kept for another call. */
  keepWarmSeconds: number;
}

interface ToolResult {
  content: { text: string }[];
  isError?: boolean;
  _meta?: { "dsh-dbhub-live/keepWarmSeconds"?: number; "dsh-dbhub-live/view"?: View };
}

interface Message {
  id?: number | string;
  method?: string;
  params?: { message?: string; _meta?: { "dsh-dbhub-live/question"?: Question; "dsh-dbhub-live/text"?: Text } };
  result?: unknown;
  error?: { code: number; message: string };
}

const methodNotFound = -32601;
const internalError = -32603;

/** Makes one request at a time, and answers the server's own requests while it waits. */
export class McpClient {
  readonly #stdin: Writable;
  readonly #incoming: AsyncGenerator<Message>;
  readonly #ask: Ask;
  #requestId = 0;

  constructor(server: { stdin: Writable; stdout: Readable }, ask: Ask) {
    // A server that has gone is reported by the end of its output, not by a failed write.
    this.#stdin = server.stdin.on("error", () => {});
    this.#incoming = readMessages(server.stdout);
    this.#ask = ask;
  }

  /** Resolves to the server's version. */
  async initialize(): Promise<string | undefined> {
    const result = await this.#request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: { elicitation: {} },
      clientInfo: { name: "dsh-dbhub-live", version: ownVersion },
    });
    this.#send({ method: "notifications/initialized" });
    return (result as { serverInfo?: { version?: string } }).serverInfo?.version;
  }

  async ping(): Promise<void> {
    await this.#request("ping", {});
  }

  async callTool(name: string, args: unknown, meta?: object): Promise<ToolAnswer> {
    const result = await this.#request("tools/call", { name, arguments: args, _meta: meta });
    const { content, isError = false, _meta } = result as ToolResult;
    const text = content.map((part) => part.text).join("\n");
    const view = _meta?.["dsh-dbhub-live/view"];
    return { text, view, isError, keepWarmSeconds: _meta?.["dsh-dbhub-live/keepWarmSeconds"] ?? 0 };
  }

  /** Asks the server to give up the current request. It may still answer. */
  cancel(): void {
    this.#send({ method: "notifications/cancelled", params: { requestId: this.#requestId } });
  }

  /** Tells the server to exit. Nothing is sent afterwards. */
  close(): void {
    this.#stdin.end();
  }

  async #request(method: string, params: object): Promise<unknown> {
    const id = ++this.#requestId;
    this.#send({ id, method, params });
    for (;;) {
      const { done, value: message } = await this.#incoming.next();
      if (done) throw cause({ en: "no answer", zh: "没有应答" });
      if (message.method) {
        // Not awaited: the server may give up on its question and answer ours.
        if (message.id !== undefined)
          void this.#replyTo(message).then((reply) => this.#send({ id: message.id, ...reply }));
      } else if (message.id === id) {
        if (message.error) throw new Error(message.error.message);
        return message.result;
      }
    }
  }

  async #replyTo({ method, params }: Message): Promise<Message> {
    if (method !== "elicitation/create") {
      return { error: { code: methodNotFound, message: `${method} is not supported` } };
    }
    try {
      const { message: english = "", _meta } = params ?? {};
      const message = _meta?.["dsh-dbhub-live/text"] ?? { en: english, zh: english };
      const reply = await this.#ask({ message, question: _meta?.["dsh-dbhub-live/question"] });
      if (typeof reply !== "string") return { result: reply };
      return { result: reply === "accept" ? { action: reply, content: {} } : { action: reply } };
    } catch {
      return { error: { code: internalError, message: "there is nobody or nothing to ask" } };
    }
  }

  #send(message: object): void {
    if (this.#stdin.writable) this.#stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

/** Not `readline`, which also ends a line at U+2028 and U+2029, both legal inside a JSON string. */
async function* readMessages(stream: Readable): AsyncGenerator<Message> {
  let unfinished = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    // Only the new text is searched, or a long line would take quadratic time.
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield parseMessage(line);
  }
}

function parseMessage(line: string): Message {
  try {
    return JSON.parse(line);
  } catch {
    // The parser's own error quotes the line, which nothing has scrubbed.
    throw cause({ en: "output that is not JSON", zh: "输出不是 JSON" });
  }
}
