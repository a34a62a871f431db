// The host half of the plugin. It decides nothing: every tool call goes to the Go binary.

import { join } from "node:path";
import definitions from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { callBinary, type ToolCall } from "./call.ts";
import {
  addPromptSection,
  addRoute,
  attachViewsToFailures,
  dataFolder,
  listWorkspaces,
  onUnload,
  registerTool,
  userCall,
} from "./dsh.ts";
import type { Context } from "./dsh-types.ts";
import type { Output } from "./mcp-client.ts";
import { pageOperations } from "./page-operations.ts";
import { pagePath, transferPath, workbenchPath } from "./page-protocol.ts";
import { servePage, serveWorkbench } from "./page-route.ts";
import { serveTransfer } from "./page-transfer.ts";
import { accessPolicy, PolicySwitch } from "./policy.ts";
import { answerQuestion, type Caller } from "./questions.ts";
import { Relay } from "./relay.ts";
import { WarmProcesses } from "./warm.ts";

export interface Config {
  announceAccessPolicy?: boolean;
  /** The rest is the binary's to read and to check. */
  [key: string]: unknown;
}

export const name = "dsh-dbhub-live";

// A service listed here that the profile lacks stops DSH from booting, so the others are looked up when needed.
export const inject = ["tools"];

export function apply(ctx: Context, config?: Config | null): void {
  const relay = new Relay();
  const warm = new WarmProcesses();
  onUnload(ctx, () => warm.close());

  function run(call: ToolCall, caller: Caller): Promise<Output> {
    const configured = { ...call, host: { ...call.host, config: config ?? undefined } };
    return relay.calls.attend(caller, call, (signal) =>
      callBinary({ ...configured, signal }, (asked, withdraw) => answerQuestion(asked, caller, relay, withdraw), warm),
    );
  }
  attachViewsToFailures(ctx);
  for (const definition of definitions) registerTool(ctx, definition, run);

  async function runForUser(
    name: string,
    args = {},
    host = {},
    signal = new AbortController().signal,
    callId = "page",
  ) {
    const { text } = await run(...userCall(ctx, { name, args, host, signal }, callId));
    return JSON.parse(text);
  }
  const policy = new PolicySwitch(
    () => runForUser("settings"),
    () => join(dataFolder(ctx), "connections.json"),
  );
  if (config?.announceAccessPolicy !== false) {
    addPromptSection(ctx, "dbhub-live:access-policy", accessPolicy, () => policy.isOn());
  }

  const operations = pageOperations(relay, {
    workspaces: () => listWorkspaces(ctx),
    run: runForUser,
  });
  addRoute(ctx, {
    method: "POST",
    path: pagePath,
    serve: (request) => servePage(operations, request),
    // A poll held across a reload of the plugin would keep the page from the new relay.
    onRemoved: () => relay.clear(),
  });
  addRoute(ctx, { method: "GET", path: workbenchPath, serve: serveWorkbench });
  addRoute(ctx, { method: "POST", path: transferPath, serve: (request) => serveTransfer(operations, request) });
}
