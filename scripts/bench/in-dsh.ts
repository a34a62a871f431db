// A call where the user meets it: a step of a turn in real DSH, from the model's request for it to the model's next.

import { engines } from "../../support-matrix/harness/databases.ts";
import { DshHome } from "../../support-matrix/harness/dsh-home.ts";
import { startDsh } from "../../support-matrix/harness/dsh-process.ts";
import { executeSql, type ScriptedCall, startScriptedModel } from "../../support-matrix/harness/scripted-model.ts";
import { describeTurn, prompt } from "../../support-matrix/harness/turn.ts";
import { pack } from "../../toolchain/pack.ts";
import { callOnce, median, requireParts } from "./contender.ts";
import type { Options, Rig } from "./rig.ts";
import { buyer, createSales } from "./sales.ts";
import { printHead, printRow } from "./table.ts";

/** DSH answers it by itself, so its step is DSH's own share. */
const noCall: ScriptedCall = { tool: "no_such_tool", args: {} };

export async function inDsh(rig: Rig, { rounds = 15 }: Options): Promise<void> {
  pack();
  using home = new DshHome();
  const headings = ["First step", "Later steps", "A step that calls nothing", "Our share", "The call outside DSH"];
  printHead(`A step that reads 10 rows in DSH ${home.version}, median of ${rounds}`, ["Engine", ...headings]);
  for (const engine of engines) {
    const sql = createSales(rig, engine, 10);
    home.addConnection(engine, rig.databases[engine].url);
    const call = executeSql(engine, sql);
    const steps = await timeSteps(home, Array.from({ length: rounds }, () => [call, noCall]).flat());
    const [ours, empty] = [0, 1].map((turn) => median(steps.filter((_, step) => step % 2 === turn))) as [
      number,
      number,
    ];

    const alone = [];
    const [contender] = rig.pair(engine, "execute_sql", { sql });
    for (let round = 0; round < rounds; round++) alone.push((await callOnce(contender, [buyer(10)])).cold);
    const figures = [steps[0] ?? 0, ours, empty, ours - empty, median(alone)];
    printRow([engine, ...figures.map((ms) => `${ms.toFixed(1)} ms`)]);
  }
}

async function timeSteps(home: DshHome, script: ScriptedCall[]): Promise<number[]> {
  await using model = await startScriptedModel(script);
  const dsh = startDsh(home, model.url, [prompt], {});
  await dsh.ended;
  const { results } = describeTurn(dsh, model.requests);
  return script.map((call, step) => {
    requireParts(call.tool, results[step] ?? "", [call === noCall ? call.tool : buyer(10)]);
    const [began = 0, ended = 0] = model.stepTimes.slice(step);
    return ended - began;
  });
}
