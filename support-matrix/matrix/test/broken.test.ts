// The checks must fail when the plugin is broken, each for its own fault.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { before, test } from "node:test";
import { pack } from "../../../toolchain/pack.ts";
import { startDatabases } from "../../harness/databases.ts";
import { developmentHost, provideDsh } from "../../harness/hosts.ts";
import { checks } from "../checks.ts";
import { runChecks } from "../run.ts";

before(pack);

const installed = (home, ...path) => join(home.profileFolder, "node_modules", "dsh-dbhub-live", ...path);

/** Removes the file first, because it is a hard link into pnpm's store. */
function rewrite(file, change) {
  const text = readFileSync(file, "utf8");
  rmSync(file);
  writeFileSync(file, change(text));
}

/** Resolves to the version's status and the reason for each check that failed. */
async function runBroken(t, tamper) {
  for (const method of ["log", "error"]) t.mock.method(console, method, () => {});
  await using servers = await startDatabases(["postgres"]);
  const { postgres } = servers.databases;
  const run = { version: developmentHost, dsh: provideDsh(), postgres, tamper: (home) => tamper(home, postgres) };
  const result = await runChecks(run);
  const failed = Object.entries(result.checks).filter(([, { status }]) => status === "failed");
  return { status: result.status, reasons: Object.fromEntries(failed.map(([name, { reason }]) => [name, reason])) };
}

test("a plugin that stops DSH from booting passes nothing", async (t) => {
  const { status, reasons } = await runBroken(t, (home) =>
    rewrite(installed(home, "lib/index.js"), () => 'export function apply() { throw new Error("broken"); }'),
  );

  assert.equal(status, "failed");
  assert.deepEqual(
    Object.keys(reasons),
    Object.keys(checks).filter((name) => !name.includes("cookie")),
  );
});

test("a plugin that boots with several faults fails the check for each", async (t) => {
  const { status, reasons } = await runBroken(t, (home, postgres) => {
    rewrite(
      installed(home, "lib/index.js"),
      (code) => `${code}\naccessPolicy = "";\nconsole.error(${JSON.stringify(postgres.password)});`,
    );
    rewrite(installed(home, "lib/client.js"), (code) => `${code}\nconsole.error("broken");`);
    rewrite(join(home.store, "connections.json"), (text) => text.replace('"read-only"', '"write"'));
    renameSync(home.store, installed(home, "data"));
    symlinkSync(installed(home, "data"), home.store);
  });

  assert.equal(status, "failed");
  assert.deepEqual(reasons, {
    "Four tools and the policy reach the model": "the policy is missing",
    "Read-only refuses a write": "the rows were deleted",
    "The password and the account are absent": "found in: logs",
    "The page renders without console errors": "the console has errors",
    "Removal keeps the data": "the stored connections were lost",
  });
});

test("the query's check fails on an error in place of rows", async () => {
  const headless = async () => ({ turn: { results: ["", "Error: AUTH_FAILED: washer"] } });
  await assert.rejects(checks["A query returns rows"]({ headless }), /did not get the row/);
});

/** The development host has no login, so this server plays that of the declared versions. */
async function checkChannelOf({ printed = "/?token=right", admits }) {
  await using server = createServer(({ url, headers }, response) => {
    if (url === "/?token=right") response.writeHead(303, { location: "./", "set-cookie": "auth=yes; HttpOnly" });
    else response.writeHead(admits(headers.cookie) ? 200 : 401);
    response.end('{"questions":[]}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const web = async () => ({ origin, url: origin + printed });
  await checks["The channel refuses a caller without the cookie"]({ version: "a declared one", web });
}

test("the channel's check passes only if the launch token's cookie, and nothing less, is let in", async () => {
  const onlyTheCookie = (cookie) => cookie === "auth=yes";
  await checkChannelOf({ admits: onlyTheCookie });
  await assert.rejects(checkChannelOf({ admits: () => true }), /was not given 401/);
  await assert.rejects(checkChannelOf({ admits: onlyTheCookie, printed: "/" }), /got 401/);
});
