// Every call that the shim makes to DSH, but for reading permissions.

import { brokenBinary } from "./binary.ts";
import type { ToolCall } from "./call.ts";
import type { ApprovalOutcome, Context, Credentials, Execution, Session, Subprocess, Workspace } from "./dsh-types.ts";
import type { Decision } from "./page-protocol.ts";
import { readPermissions, rejectsUnasked } from "./permissions.ts";
import type { Caller } from "./questions.ts";

/** A tool as MCP describes it. */
interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: object;
  annotations?: { readOnlyHint?: boolean };
}

/** After the sections of DSH's own tools. */
const promptSectionOrder = 8900;

const decisions: Partial<Record<ApprovalOutcome, Decision>> = {
  "allowed-once": "accept",
  rejected: "decline",
  cancelled: "cancel",
};

export function registerTool(
  ctx: Context,
  definition: ToolDefinition,
  run: (call: ToolCall, caller: Caller) => Promise<string>,
): void {
  const { name, description, inputSchema, annotations } = definition;

  async function execute(args: unknown, execution: Execution): Promise<string> {
    const session = execution.agent?.session;
    const host = { ...(await describeWorkspace(ctx, session)), ...readPermissions(ctx, session) };
    const call: ToolCall = {
      command: "mcp",
      name,
      args,
      host,
      signal: execution.signal,
      spawn: (program, args, terminate) => spawn(ctx, program, args, terminate),
    };
    const text = await run(call, {
      sessionId: execution.agent?.id,
      callId: execution.callId,
      rejectsUnasked: rejectsUnasked(ctx, session),
      askApproval: (reason, signal) => askApproval(ctx, execution, { toolName: name, reason, signal }),
      credentials: () => credentials(ctx),
    });
    // DSH discards what a stopped call returns but keeps what it throws, and the text may report a commit.
    if (execution.signal.aborted) {
      throw new Error(`CANCELLED: the call was stopped, but had already finished. Do not repeat it. Result:\n${text}`);
    }
    return text;
  }

  // There is no `timeoutMs`, because DSH would count the wait for the user. The binary times the SQL itself.
  withoutStoppingBoot(`the tool ${name}`, () =>
    ctx.tools.register({
      name,
      description,
      parameters: inputSchema,
      output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
      isConcurrencySafe: () => annotations?.readOnlyHint === true,
      execute,
    }),
  );
}

/** Describes a call that the user makes on the page, outside any conversation. */
export function userCall(
  ctx: Context,
  request: Pick<ToolCall, "name" | "args" | "host" | "signal">,
): [ToolCall, Caller] {
  return [
    { ...request, command: "page", spawn: (program, args, terminate) => spawn(ctx, program, args, terminate) },
    {
      callId: "page",
      rejectsUnasked: true,
      askApproval: () => Promise.reject(new Error("DSH asks for approval only during a turn")),
      credentials: () => credentials(ctx),
    },
  ];
}

export function listWorkspaces(ctx: Context): Workspace[] {
  return ctx.get("workspaceRegistry")?.list() ?? [];
}

export function onUnload(ctx: Context, stop: () => void): void {
  ctx.effect(() => stop);
}

/** `isWanted` is asked for each prompt, and must not reject. */
export function addPromptSection(ctx: Context, name: string, text: string, isWanted: () => Promise<boolean>): void {
  ctx.inject(["systemPrompt"], (scope) => {
    withoutStoppingBoot(`the prompt section ${name}`, () => {
      scope.systemPrompt.section({ name, order: promptSectionOrder, text });
      // A section's own text can be a function, but not one that waits.
      scope.on("system-prompt/assemble", async (_prompt, _context, next) => {
        const [prompt, wanted] = await Promise.all([next(), isWanted()]);
        return wanted ? prompt : { ...prompt, sections: prompt.sections.filter((section) => section.name !== name) };
      });
    });
  });
}

/** Serves POSTs to one path, behind DSH's own origin check and login, in a profile that has a browser. */
export function addRoute(
  ctx: Context,
  { path, serve, onRemoved }: { path: string; serve(request: Request): Promise<Response>; onRemoved(): void },
): void {
  ctx.inject(["connection"], (scope) => {
    withoutStoppingBoot(`the route ${path}`, () => {
      scope.connection.fetch?.register({ path, methods: ["POST"], requestBody: "buffered", fetch: serve });
      scope.effect(() => onRemoved);
    });
  });
}

/** DSH does not start if a plugin throws while loading, as registering a name that is taken does. */
function withoutStoppingBoot(what: string, register: () => void): void {
  try {
    register();
  } catch (error) {
    console.error(`dsh-dbhub-live: could not register ${what}: ${error}`);
  }
}

async function describeWorkspace(ctx: Context, session: Session | undefined): Promise<ToolCall["host"]> {
  if (!session) return {};
  const workspace = session.header.cwd;
  const registered = workspace
    ? await ifReadable(() => ctx.get("workspaceRegistry")?.resolveByPath(workspace))
    : undefined;
  const all = await ifReadable(() => ctx.get("workspaceRegistry")?.list());
  return { workspace, title: registered?.title, workspaces: all?.map(({ path }) => path) };
}

/** The binary has a default for whatever DSH cannot tell it. */
async function ifReadable<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch {
    return undefined;
  }
}

function spawn(ctx: Context, program: string, args: string[], terminate: AbortSignal): Subprocess {
  const subprocess = ctx.get("subprocess");
  if (!subprocess) {
    throw new Error(
      "HOST_UNSUPPORTED: this DSH profile has no subprocess service, so dbhub-live cannot be run. " +
        "Enable the profile's subprocess row.",
    );
  }
  // The service strips every DSH_* variable that is not passed explicitly.
  const home = ctx.get("dshHomePath")?.() ?? process.env.DSH_HOME;
  try {
    return subprocess.spawn({
      argv: [program, ...args],
      cwd: process.cwd(),
      env: home ? { DSH_HOME: home } : {},
      // Nothing scrubs secrets from a crash report, so stderr is drained and never read.
      stdio: { stdin: "pipe", stdout: "pipe", stderr: { maxBytes: 1024 } },
      graceMs: 1000,
      signal: terminate,
    });
  } catch (error) {
    throw brokenBinary(program, (error as Error).message);
  }
}

function credentials(ctx: Context): Credentials {
  const service = ctx.get("credentials");
  if (!service) throw new Error("DSH has no credential service");
  return service;
}

async function askApproval(
  ctx: Context,
  { agent, callId }: Execution,
  question: { toolName: string; reason: string; signal: AbortSignal },
): Promise<Decision> {
  const outcome = agent && (await ctx.get("approval")?.request({ agent, callId, ...question }));
  const decision = outcome && decisions[outcome];
  if (!decision) throw new Error("DSH has nobody to ask");
  return decision;
}
