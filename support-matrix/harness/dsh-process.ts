// A running DSH, wired to the scripted model and to a scripted user.

import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../npm/host/index.ts";
import type { DshHome } from "./dsh-home.ts";
import { standInRows } from "./stand-ins.ts";
import type { Question, Report, UserAction } from "./user-plugin.ts";

export interface DshOptions {
  /** The plugin's config block. */
  config?: Config;
  /** Extra variables for DSH, such as DSH_PERMISSION_MODE. */
  env?: NodeJS.ProcessEnv;
  /** What the user does with each approval question, in order. After the last, they are away. */
  answers?: UserAction[];
  /** Aborting it presses Stop. */
  stop?: AbortSignal;
  /** Replaces the limit on DSH's life. 0 is none. */
  limitMs?: number;
}

/** Only keeps a hung DSH from outliving the harness. */
const runLimitMs = 120_000;

export function startDsh(home: DshHome, modelUrl: string, args: string[], options: DshOptions) {
  const { config, env, answers = [], stop, limitMs = runLimitMs } = options;
  const patch = join(home.scratch, "turn.patch.yml");
  const rows = [...scriptedRows(modelUrl, config), ...(home.profile === "web" ? standInRows(home) : [])];
  writeFileSync(patch, JSON.stringify(rows));

  const child = fork(home.dsh, ["--profile", home.profile, "--patch", patch, ...args], {
    cwd: home.workspace,
    env: {
      ...home.env,
      // The update check finds nothing there, and so does not leave this machine.
      npm_config_registry: modelUrl,
      DBHUB_LIVE_RELEASE_URL: modelUrl,
      ...env,
      DEEPSEEK_BASE_URL: modelUrl,
      DEEPSEEK_SEARCH_BASE_URL: modelUrl,
      SCRIPTED_API_KEY: "unused",
    },
    execArgv: [],
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    timeout: limitMs,
  });
  const closed = once(child, "close");

  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (chunk) => {
      output += chunk;
    });
  }
  const questions: Question[] = [];
  let turn = Promise.withResolvers<void>();
  child.on("message", (report: Report) => {
    if (report === "turn ended") {
      turn.resolve();
      turn = Promise.withResolvers();
    } else {
      child.send(answers[questions.length] ?? "away");
      questions.push(report);
    }
  });
  stop?.addEventListener("abort", () => child.connected && child.send("stop"));

  return {
    child,
    /** The approval questions so far. */
    questions,
    /** Resolves when a turn next ends. */
    nextTurnEnd: () => turn.promise,
    /** Resolves to the exit code, or to the signal that ended DSH. */
    ended: closed.then(([exitCode, signal]): number | string => signal ?? exitCode),
    /** DSH's stdout and stderr so far. */
    output: () => output,
    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
    },
  };
}

export type RunningDsh = ReturnType<typeof startDsh>;

/** The DeepSeek adapter's protocol changes between DSH versions; the generic adapter's does not. */
function scriptedRows(modelUrl: string, config: Config | undefined): object[] {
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
