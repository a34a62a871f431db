import assert from "node:assert/strict";
import { test } from "node:test";
import { midCall } from "./fake-dsh.ts";

const full = "danger-full-access";
const user = { header: {}, policy: "ask", preset: "auto" };
const subagent = (parentSession) => ({
  header: { origin: "subagent", parentSession },
  policy: "never",
  preset: "auto",
});
const sessions = new Map(Object.entries({ user, child: subagent("user") }));

const dsh = {
  sandboxPolicy: { resolve: () => ({ mode: full }) },
  approval: { overrideOf: ({ policy }) => policy, config: { policy: "never" } },
  permissionPresets: { current: ({ preset }) => preset },
  sessions,
};

function fail() {
  throw new Error("it failed");
}

for (const [when, session, services, expected] of [
  ["Auto review", user, {}, [full, "ask", "auto"]],
  ["the profile's default", { header: {}, preset: full }, {}, [full, "never", full]],
  ["a subagent's subagent", subagent("child"), {}, [full, "ask", "auto"]],
  ["a subagent whose parent has gone", subagent("gone"), {}, [full, "never", "auto"]],
  ["a fork that the user made", { header: { parentSession: "user" }, preset: full }, {}, [full, "never", full]],
  ["a sandbox that throws", user, { sandboxPolicy: { resolve: fail } }, ["unreadable", "ask", "auto"]],
  ["a sandbox without a mode", user, { sandboxPolicy: { resolve: () => ({}) } }, ["unreadable", "ask", "auto"]],
  ["other services that throw", user, { approval: {}, permissionPresets: {} }, [full, "unreadable", "unreadable"]],
  ["a call without a session", undefined, {}, ["unreadable", undefined, undefined]],
]) {
  test(`the binary is told the permissions of ${when}`, async (t) => {
    const execution = { agent: session && { id: "session-1", session } };
    const { request } = await midCall(t, { services: { ...dsh, ...services }, execution });
    const { mode, approval, preset } = request.params._meta["dsh-dbhub-live/host"];
    assert.deepEqual([mode, approval, preset], expected);
  });
}
