// Reads what a DSH session may do. The binary decides what that means for a write.

import type { ToolCall } from "./call.ts";
import type { Context, Session } from "./dsh-types.ts";

type Permissions = Pick<ToolCall["host"], "mode" | "approval" | "preset">;

const unreadable = "unreadable";

/** Leaves out a setting whose service the profile lacks. */
export function readPermissions(ctx: Context, session: Session | undefined): Permissions {
  const sandbox = ctx.get("sandboxPolicy");
  if (!session) return { mode: sandbox && unreadable };
  return {
    mode: read(() => sandbox && (sandbox.resolve({ session }).mode || unreadable)),
    approval: read(() => approvalPolicy(ctx, usersSession(ctx, session))),
    preset: read(() => ctx.get("permissionPresets")?.current(session.events ?? session)),
  };
}

/** True under full access, and for every subagent. */
export function rejectsUnasked(ctx: Context, session: Session | undefined): boolean {
  return read(() => session && approvalPolicy(ctx, session)) === "never";
}

function approvalPolicy(ctx: Context, session: Session): string | undefined {
  const approval = ctx.get("approval");
  return approval && (approval.overrideOf(session) ?? approval.config.policy ?? "ask");
}

/** A subagent's own policy is "never" whatever the user chose, so it would pass for full access. */
function usersSession(ctx: Context, session: Session): Session {
  const { origin, parentSession } = session.header;
  const parent = origin === "subagent" && parentSession ? ctx.get("sessions")?.get(parentSession) : undefined;
  return parent ? usersSession(ctx, parent) : session;
}

function read(setting: () => string | undefined): string | undefined {
  try {
    return setting();
  } catch {
    return unreadable;
  }
}
