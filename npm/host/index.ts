// The host half of the plugin. It decides nothing: every tool call goes to the Go binary.

import definitions from "../../go/internal/mcpserver/tools.json" with { type: "json" };
import { callBinary } from "./call.ts";
import { addPromptSection, registerTool } from "./dsh.ts";
import type { Context } from "./dsh-types.ts";
import { accessPolicy } from "./policy.ts";

export interface Config {
  announceAccessPolicy?: boolean;
}

export const name = "dsh-dbhub-live";

// A service listed here that the profile lacks stops DSH from booting, so the others are looked up when needed.
export const inject = ["tools"];

export function apply(ctx: Context, config?: Config | null): void {
  for (const definition of definitions) {
    registerTool(ctx, definition, callBinary);
  }
  if (config?.announceAccessPolicy !== false) {
    addPromptSection(ctx, "dbhub-live:access-policy", accessPolicy);
  }
}
