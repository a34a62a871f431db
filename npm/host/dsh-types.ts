// The parts of DSH that the shim relies on, as they are on every declared version.
// They are written out here so that the package depends on no `@deepseek-ai/*` package.

import type { Readable, Writable } from "node:stream";
import type { Text, View } from "./binary-operations.ts";

export interface Context extends Scope {
  tools: { register(tool: Tool): void };
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** Runs the callback once the services exist, which may be never. */
  inject<Name extends keyof Services>(names: Name[], callback: (ctx: Pick<Services, Name> & Scope) => void): void;
}

interface Scope {
  /** Runs `start` now, and what it returns when the plugin or an injected service is unloaded. */
  effect(start: () => () => void): void;
  /** The listener may replace each prompt before it is sent. */
  on(
    event: "system-prompt/assemble",
    listener: (prompt: Prompt, context: unknown, next: () => Promise<Prompt>) => Promise<Prompt>,
  ): void;
  /** The listener runs around each call of any tool, and may replace its result. */
  on(
    event: "tools/execute",
    listener: (execution: Execution, next: () => Promise<ToolResult>) => Promise<ToolResult>,
  ): void;
}

interface ToolResult {
  isError: boolean;
  /** It is stored with the conversation, and reaches the browser but not the model. */
  meta?: unknown;
}

interface Prompt {
  sections: { name: string }[];
}

export interface Workspace {
  path: string;
  title: string;
  sessionIds: readonly string[];
}

/** Any of these may be missing from a profile. */
interface Services {
  approval: {
    request(question: ApprovalQuestion): Promise<ApprovalOutcome>;
    overrideOf(session: Session): ApprovalPolicy | undefined;
    config: { policy?: ApprovalPolicy };
  };
  /** `fetch` is missing before 0.1.5. */
  connection: { fetch?: { register(route: FetchRoute): void } };
  credentials: Credentials;
  dshHomePath: () => string;
  /** It takes a session's events where a session has them, and otherwise the session. */
  permissionPresets: { current(session: Session | object[]): string };
  sandboxPolicy: { resolve(scope: { session: Session }): { mode: string } };
  sessions: { get(id: string): Session | undefined };
  subprocess: { spawn(spec: SubprocessSpec): Subprocess };
  systemPrompt: { section(section: { name: string; order: number; text: string }): void };
  tools: Context["tools"];
  workspaceRegistry: { list(): Workspace[]; resolveByPath(path: string): Promise<Workspace | undefined> };
}

interface Tool {
  name: string;
  description: string;
  parameters: object;
  output: {
    schema: { type: "string" };
    render(args: unknown, value: string): { type: "text"; text: string }[];
    /** Gives the `meta` of a call that succeeded. */
    presentationMeta(args: unknown): View | null;
  };
  isConcurrencySafe(): boolean;
  execute(args: unknown, execution: Execution): Promise<string>;
}

export interface Execution {
  callId: string;
  /** The same object that the tool gets as `args`. */
  arguments: unknown;
  signal: AbortSignal;
  agent?: Agent;
}

interface Agent {
  /** Also the id of its session. */
  id: string;
  session: Session;
}

export interface Session {
  header: { cwd?: string; origin?: string; parentSession?: string };
  events?: object[];
}

/** Under "never", DSH rejects every question without showing it. */
type ApprovalPolicy = "ask" | "never";

interface ApprovalQuestion {
  agent: Agent;
  toolName: string;
  callId: string;
  reason: string;
  displayReason: Text;
  signal: AbortSignal;
}

export type ApprovalOutcome = "allowed-once" | "rejected" | "cancelled" | "unavailable";

export interface Credentials {
  resolve(name: string): Promise<{ value: string } | undefined>;
  unset(name: string): Promise<void>;
}

export interface FetchRoute {
  path: string;
  methods: string[];
  requestBody: "buffered";
  /** The request's signal is aborted when the browser hangs up. */
  fetch(request: Request): Promise<Response>;
}

interface SubprocessSpec {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdio: { stdin: "pipe"; stdout: "pipe"; stderr: { maxBytes: number } };
  /** The time between SIGTERM and SIGKILL. */
  graceMs: number;
  /** Aborting it terminates the process tree. */
  signal: AbortSignal;
}

export interface Subprocess {
  stdin: Writable;
  stdout: Readable;
  /** Rejects only when the process could not be started. */
  done: Promise<Exit>;
  collected: { stderr: { readFrom(byte: number): { text: string } } };
}

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}
