// One turn of a headless DSH session, between the scripted model and a scripted user.

import type { DshHome } from "./dsh-home.ts";
import { type DshOptions, type RunningDsh, startDsh } from "./dsh-process.ts";
import { type ModelRequest, type ScriptedCall, startScriptedModel, toolResults } from "./scripted-model.ts";
import type { Question } from "./user-plugin.ts";

export interface Turn {
  /** Every request that the model received. */
  requests: ModelRequest[];
  /** What the model was told for each of its calls. */
  results: string[];
  questions: Question[];
  /** DSH's stdout and stderr. */
  output: string;
}

export const prompt = "What is in the database?";

export async function runTurn(home: DshHome, script: ScriptedCall[], options: DshOptions = {}): Promise<Turn> {
  await using model = await startScriptedModel(script);
  const dsh = startDsh(home, model.url, [prompt], options);
  const ending = await dsh.ended;

  // Headless DSH exits with 1 after any turn that did not complete.
  const stopped = options.stop?.aborted || options.answers?.slice(0, dsh.questions.length).includes("stop");
  if (ending !== (stopped ? 1 : 0)) throw new Error(`DSH ended with ${ending}:\n${dsh.output()}`);
  return describeTurn(dsh, model.requests);
}

export function describeTurn(dsh: RunningDsh, requests: ModelRequest[]): Turn {
  const lastStep = requests.findLast((request) => request.tools);
  if (!lastStep) throw new Error(`DSH never called the model:\n${dsh.output()}`);
  return { requests, results: toolResults(lastStep), questions: dsh.questions, output: dsh.output() };
}
