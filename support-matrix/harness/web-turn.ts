// One turn in DSH's web profile, with the plugin's page open and no browser.

import type { PendingQuestion } from "../../npm/host/page-protocol.ts";
import type { DshHome } from "./dsh-home.ts";
import type { DshOptions } from "./dsh-process.ts";
import type { ScriptedCall } from "./scripted-model.ts";
import { type DialogUser, ScriptedPage } from "./scripted-page.ts";
import { describeTurn, prompt, type Turn } from "./turn.ts";
import { addWorkspace, callDsh, startWebDsh } from "./web-dsh.ts";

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
  await using web = await startWebDsh(home, script, options);
  const { dsh, model, origin, crashed } = web;
  const turnEnded = dsh.nextTurnEnd();

  using page = new ScriptedPage(origin);
  await page.pending();
  const sessionId = await startSession(origin, home.workspace);
  await Promise.race([turnEnded, page.watch(user), crashed]);
  const leftOpen = await page.pending();

  // Ended first, so that its output and its logs are complete.
  await dsh[Symbol.asyncDispose]();
  return { ...describeTurn(dsh, model.requests), sessionId, dialogs: page.dialogs, leftOpen };
}

/** Does what DSH's own page does when the user opens a folder and sends the first message. */
async function startSession(origin: string, path: string): Promise<string> {
  const workspaceId = await addWorkspace(origin, path);
  const { sessionId } = await callDsh<{ sessionId: string }>(origin, "session.create", { workspaceId });
  await callDsh(origin, "session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text: prompt }] });
  return sessionId;
}
