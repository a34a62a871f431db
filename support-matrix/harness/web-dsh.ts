// DSH's web profile, running and wired to the scripted model.

import { randomUUID } from "node:crypto";
import type { DshHome } from "./dsh-home.ts";
import { type DshOptions, type RunningDsh, startDsh } from "./dsh-process.ts";
import { type Script, startScriptedModel } from "./scripted-model.ts";

/** `home` must have the web profile. */
export async function startWebDsh(home: DshHome, script: Script, options: DshOptions = {}, port = "0") {
  await using started = new AsyncDisposableStack();
  const model = started.use(await startScriptedModel(script));
  const dsh = started.use(startDsh(home, model.url, ["--no-open", "--port", port], options));
  const crashed = dsh.ended.then((ending) => Promise.reject(new Error(`DSH ended with ${ending}:\n${dsh.output()}`)));
  const url = await Promise.race([printedUrl(dsh), crashed]);

  const running = started.move();
  return {
    model,
    dsh,
    /** What a browser opens. On the declared versions it holds the login token. */
    url,
    origin: new URL(url).origin,
    /** Rejects when DSH ends. */
    crashed,
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

function printedUrl(dsh: RunningDsh): Promise<string> {
  return new Promise((resolve) => {
    dsh.child.stdout?.on("data", () => {
      const url = dsh.output().match(/http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/);
      if (url) resolve(url[0]);
    });
  });
}

/** Exchanges the launch token in DSH's printed URL for its cookie. Undefined if DSH sets none. */
export async function logIn(url: string): Promise<string | undefined> {
  const { headers } = await fetch(url, { redirect: "manual" });
  const cookies = headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  return cookies.join("; ") || undefined;
}

/** Does what DSH's own page does when the user opens a folder. Returns the workspace's id. */
export async function addWorkspace(origin: string, path: string): Promise<string> {
  return (await callDsh<{ workspace: { workspaceId: string } }>(origin, "workspace.create", { path })).workspace
    .workspaceId;
}

export async function callDsh<Value>(origin: string, method: string, payload: object): Promise<Value> {
  const response = await fetch(`${origin}/api/${method}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload }),
  });
  const body = await response.text();
  const result = response.ok && JSON.parse(body).result;
  if (!result.ok) throw new Error(`DSH refused ${method} with ${response.status}: ${body}`);
  return result.value;
}
