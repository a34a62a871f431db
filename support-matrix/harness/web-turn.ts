// One turn in DSH's web profile, with the plugin's page open and no browser.

import { randomUUID } from "node:crypto";
import type { PendingQuestion } from "../../npm/host/page-protocol.ts";
import type { DshHome } from "./dsh-home.ts";
import { type DshOptions, type RunningDsh, startDsh } from "./dsh-process.ts";
import { type ScriptedCall, startScriptedModel } from "./scripted-model.ts";
import { type DialogUser, ScriptedPage } from "./scripted-page.ts";
import { describeTurn, prompt, type Turn } from "./turn.ts";

export interface WebTurn extends Turn {
  sessionId: string;
  /** The questions that the page showed. */
  dialogs: PendingQuestion[];
  /** Those that were still pending when the turn had ended. */
  leftOpen: PendingQuestion[];
}

/** `home` must have the web profile. */
export async function runWebTurn(
  home: DshHome,
  script: ScriptedCall[],
  user: DialogUser,
  options: DshOptions = {},
): Promise<WebTurn> {
  await using model = await startScriptedModel(script);
  await using dsh = startDsh(home, model.url, ["--no-open", "--port", "0"], options);
  const crashed = dsh.ended.then((ending) => Promise.reject(new Error(`DSH ended with ${ending}:\n${dsh.output()}`)));
  const origin = await Promise.race([printedOrigin(dsh), crashed]);

  using page = new ScriptedPage(origin);
  await page.pending();
  const sessionId = await startSession(origin, home.workspace);
  await Promise.race([dsh.turnEnded, page.watch(user), crashed]);
  const leftOpen = await page.pending();

  // Ended first, so that its output and its logs are complete.
  await dsh[Symbol.asyncDispose]();
  return { ...describeTurn(dsh, model.requests), sessionId, dialogs: page.dialogs, leftOpen };
}

function printedOrigin(dsh: RunningDsh): Promise<string> {
  return new Promise((resolve) => {
    dsh.child.stdout?.on("data", () => {
      const origin = dsh.output().match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
      if (origin) resolve(origin[0]);
    });
  });
}

/** Does what DSH's own page does when the user opens a folder and sends the first message. */
async function startSession(origin: string, path: string): Promise<string> {
  const { workspace } = await callDsh<{ workspace: { workspaceId: string } }>(origin, "workspace.create", { path });
  const { sessionId } = await callDsh<{ sessionId: string }>(origin, "session.create", {
    workspaceId: workspace.workspaceId,
  });
  await callDsh(origin, "session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text: prompt }] });
  return sessionId;
}

async function callDsh<Value>(origin: string, method: string, payload: object): Promise<Value> {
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
