// The model can run the command line through DSH's shell tool, which must not pass for the user's terminal.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DshHome } from "../harness/dsh-home.ts";
import { startDsh } from "../harness/dsh-process.ts";
import { startScriptedModel } from "../harness/scripted-model.ts";
import { describeTurn, prompt } from "../harness/turn.ts";

const token = "quokka-token";
const home = new DshHome();
after(() => home[Symbol.dispose]());
const file = join(home.workspace, "shop.db");
execFileSync("sqlite3", [file, `CREATE TABLE users (name, api_token); INSERT INTO users VALUES ('ann', '${token}')`]);
home.addConnection("prod", `sqlite://${file}`);

/** DSH's usual shell tool, and the one of its minimal preset, which runs on a terminal. */
const shells = {
  pipes: [],
  terminal: [
    { id: "tool-bash", disabled: true },
    {
      insert: [
        { id: "terminals", name: "@deepseek-ai/dsh-terminal" },
        { id: "terminal-bash", name: "@deepseek-ai/dsh-terminal-bash" },
        { id: "persistent-bash", name: "@deepseek-ai/dsh-tool-bash-persistent" },
      ],
    },
  ],
};

for (const [kind, rows] of Object.entries(shells)) {
  test(`the model's shell on ${kind} gets masked values and no question`, async () => {
    // DSH passes its own variables on only to the usual shell.
    const program = `DSH_HOME=${home.path} ${join(home.profileFolder, "node_modules", ".bin", "dbhub-live")}`;
    const read = `${program} sql prod 'SELECT * FROM users'`;
    const commands = [
      "if test -t 1; then echo on-terminal; else echo on-pipes; fi",
      read,
      `${read} --reveal`,
      `${program} set prod --mask off`,
      read,
    ];
    const patch = join(home.scratch, "shell.patch.yml");
    writeFileSync(patch, JSON.stringify(rows));
    const description = kind === "pipes" ? { description: "Run a command" } : {};
    await using model = await startScriptedModel(
      commands.map((command) => ({ tool: "bash", args: { command, ...description } })),
    );
    // Full access, so that only our own check stands between the model and the values.
    const dsh = startDsh(home, model.url, ["--patch", patch, prompt], {
      env: { DSH_PERMISSION_MODE: "danger-full-access" },
    });
    assert.equal(await dsh.ended, 0, dsh.output());

    const { results, requests } = describeTurn(dsh, model.requests);
    const [where, rowsRead, revealed, loosened, rowsAgain] = results;
    assert.match(where, new RegExp(`on-${kind}`));
    for (const result of [rowsRead, rowsAgain]) assert.match(result, /ann.*\[masked:\w+\]/);
    for (const result of [revealed, loosened]) assert.match(result, /APPROVAL_UNAVAILABLE/);
    assert.ok(!JSON.stringify(requests).includes(token));
  });
}
