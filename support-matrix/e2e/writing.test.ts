// Who may write: the connection's access level by DSH's permission mode, through DSH's own approval service.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { runTurn } from "../harness/turn.ts";
import { runningDatabases } from "./setup.ts";

const databases = Object.entries(runningDatabases());

const rules = {
  "read-only": [
    { access: "read-only", outcome: "READONLY_VIOLATION" },
    { access: "ask", outcome: "READONLY_VIOLATION" },
    { access: "write", outcome: "READONLY_VIOLATION" },
  ],
  "workspace-write": [
    { access: "read-only", outcome: "READONLY_VIOLATION" },
    { access: "ask", user: "allowed-once", outcome: "committed" },
    { access: "ask", user: "rejected", outcome: "APPROVAL_DENIED" },
    { access: "ask", user: "cancelled", outcome: "APPROVAL_DENIED" },
    { access: "ask", user: "away", outcome: "APPROVAL_UNAVAILABLE" },
    { access: "write", outcome: "committed" },
  ],
  "danger-full-access": [
    { access: "read-only", outcome: "READONLY_VIOLATION" },
    { access: "ask", outcome: "committed" },
    { access: "write", outcome: "committed" },
  ],
};

const home = new DshHome();
after(() => home[Symbol.dispose]());
for (const [engine, { url }] of databases) {
  for (const access of ["read-only", "ask", "write"])
    home.addConnection(`${engine}-${access}`, url, "--access", access);
}

let lastOrderId = 1000;

/** A write whose effect can be told from every other's. */
function newOrder(engine, database, access) {
  const id = ++lastOrderId;
  return {
    call: executeSql(`${engine}-${access}`, `INSERT INTO orders (id, name) VALUES (${id}, 'new')`),
    rowsStored: () => Number(nativeSql(database, `SELECT count(*) FROM orders WHERE id = ${id};`)),
  };
}

for (const [mode, cells] of Object.entries(rules)) {
  test(`writes in DSH's ${mode} mode`, async (t) => {
    const writes = databases.flatMap(([engine, database]) =>
      cells.map((cell) => ({ engine, ...cell, ...newOrder(engine, database, cell.access) })),
    );
    const { results, questions } = await runTurn(
      home,
      writes.map(({ call }) => call),
      { env: { DSH_PERMISSION_MODE: mode }, answers: writes.flatMap(({ user }) => user ?? []) },
    );

    for (const [index, { engine, access, user, outcome, call, rowsStored }] of writes.entries()) {
      await t.test(`${engine}, ${access}${user ? `, user ${user}` : ""}: ${outcome}`, () => {
        const committed = outcome === "committed";
        assert.match(results[index], committed ? /^committed/m : new RegExp(`^Error: ${outcome}: `));
        assert.equal(rowsStored(), committed ? 1 : 0);
        const askedBy = questions
          .filter(({ reason }) => reason.includes(call.args.sql))
          .map(({ toolName }) => toolName);
        assert.deepEqual(askedBy, user ? ["dbhub_execute_sql"] : []);
      });
    }
  });
}

test("stopping the turn while the question is open writes nothing", async () => {
  const { call, rowsStored } = newOrder(...databases[0], "ask");
  const { questions } = await runTurn(home, [call], { answers: ["stop"] });

  assert.equal(questions.length, 1);
  assert.equal(rowsStored(), 0);
});
