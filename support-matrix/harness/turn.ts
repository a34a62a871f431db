// One turn of a headless DSH session, between the scripted model and a scripted user.

import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../npm/host/index.ts";
import { type DshHome, profile } from "./dsh-home.ts";
import { type ModelRequest, type ScriptedCall, startScriptedModel, toolResults } from "./scripted-model.ts";
import type { Question, UserAction } from "./user-plugin.ts";

export interface TurnOptions {
  /** The plugin's config block. */
  config?: Config;
  /** Extra variables for DSH, such as DSH_PERMISSION_MODE. */
  env?: NodeJS.ProcessEnv;
  /** What the user does with each approval question, in order. After the last, they are away. */
  answers?: UserAction[];
  /** Aborting it presses Stop. */
  stop?: AbortSignal;
}

export interface Turn {
  /** Every request that the model received. */
  requests: ModelRequest[];
  /** What the model was told for each of its calls. */
  results: string[];
  questions: Question[];
  /** DSH's stdout and stderr. */
  output: string;
}

/** Only keeps a hung DSH from outliving the harness. */
const turnLimitMs = 120_000;

export async function runTurn(home: DshHome, script: ScriptedCall[], options: TurnOptions = {}): Promise<Turn> {
  const { config, env, answers = [], stop } = options;
  await using model = await startScriptedModel(script);
  const patch = join(home.scratch, "turn.patch.yml");
  writeFileSync(patch, JSON.stringify(profilePatch(model.url, config)));

  const dsh = fork(home.dsh, ["--profile", profile, "--patch", patch, "What is in the database?"], {
    cwd: home.workspace,
    env: {
      ...home.env,
      ...env,
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: model.url,
      SCRIPTED_API_KEY: "unused",
    },
    execArgv: [],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    timeout: turnLimitMs,
  });

  let output = "";
  for (const stream of [dsh.stdout, dsh.stderr]) {
    stream?.setEncoding("utf8").on("data", (chunk) => {
      output += chunk;
    });
  }
  const questions: Question[] = [];
  dsh.on("message", (question: Question) => {
    dsh.send(answers[questions.length] ?? "away");
    questions.push(question);
  });
  stop?.addEventListener("abort", () => dsh.connected && dsh.send("stop"));

  const [exitCode, signal] = await once(dsh, "close");
  // Headless DSH exits with 1 after any turn that did not complete.
  const stopped = stop?.aborted || answers.slice(0, questions.length).includes("stop");
  const lastStep = model.requests.findLast((request) => request.tools);
  if (!lastStep || exitCode !== (stopped ? 1 : 0)) throw new Error(`DSH ended with ${signal ?? exitCode}:\n${output}`);
  return { requests: model.requests, results: toolResults(lastStep), questions, output };
}

/** The DeepSeek adapter's protocol changes between DSH versions; the generic adapter's does not. */
function profilePatch(modelUrl: string, config: Config | undefined): object[] {
  const provider = {
    api: "openai-completions",
    baseURL: modelUrl,
    apiKeyEnv: "SCRIPTED_API_KEY",
    models: [{ id: "scripted" }],
  };
  return [
    { id: "llm-pi-ai", config: { providers: { scripted: provider } } },
    { id: "agent-default-model", config: { provider: "scripted", model: "scripted" } },
    { id: "dbhub-live", config },
    { insert: [{ id: "scripted-user", name: import.meta.resolve("./user-plugin.ts") }] },
  ];
}
