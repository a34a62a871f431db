// The host half of the plugin. It decides nothing: every tool call goes to the Go binary.

import definitions from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { callBinary } from "./call.ts";
import { addPromptSection, addRoute, registerTool } from "./dsh.ts";
import type { Context } from "./dsh-types.ts";
import { pageOperations } from "./page-operations.ts";
import { pagePath } from "./page-protocol.ts";
import { servePage } from "./page-route.ts";
import { accessPolicy } from "./policy.ts";
import { answerQuestion } from "./questions.ts";
import { Relay } from "./relay.ts";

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
  for (const definition of definitions) {
    registerTool(ctx, definition, (call, caller) =>
      callBinary({ ...call, host: { ...call.host, config: config ?? undefined } }, (elicitation, withdraw) =>
        answerQuestion(elicitation, caller, relay, withdraw),
      ),
    );
  }

  const operations = pageOperations(relay);
  addRoute(ctx, {
    path: pagePath,
    serve: (request) => servePage(operations, request),
    // A poll held across a reload of the plugin would keep the page from the new relay.
    onRemoved: () => relay.clear(),
  });

  if (config?.announceAccessPolicy !== false) {
    addPromptSection(ctx, "dbhub-live:access-policy", accessPolicy);
  }
}
