// How the conversation's dialog ends, when the call does not simply succeed.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { configure, executeSql } from "../harness/scripted-model.ts";
import { startSlowProxy } from "../harness/slow-proxy.ts";
import { button, dialog, failure, field, fillIn, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const proxy = await startSlowProxy(publicFacts(postgres).port);
after(proxy.close);
const facts = { type: "postgres", ...publicFacts(postgres), port: proxy.port };
const home = new DshHome({ profile: "web" });
const dsh = await openForThisFile(home);
const login = dialog(dsh.tab, "Log in to the database");

test("Cancel while it connects saves no login, and the query does not run", async () => {
  const turn = dsh.chat([configure({ env: "prod", ...facts }), executeSql("prod", "SELECT name FROM items")]);
  await login.getByText(/^Connection “prod” · Conversation “.+”$/).waitFor();
  await fillIn(login, { Password: postgres.password });
  const slow = proxy.hold();
  await button(login, "Continue").click();
  await slow.reached;
  assert.equal(await field(login, "Password").isDisabled(), true);
  const stopped = dsh.tab.waitForResponse((response) => response.request().postData()?.includes('"stop"'));
  await submit(login, "Cancel");
  await stopped;
  slow.release();

  const [configured, queried] = await turn;
  assert.match(configured, /CANCELLED: .*The user cancelled it in the dialog/);
  assert.match(queried, /UNKNOWN_SOURCE/);
  assert.deepEqual(JSON.parse(home.cli(["list", "--json"])), []);
});

test("the last try is announced, and its failure stays on the screen", async () => {
  const turn = dsh.chat([configure({ env: "prod", ...facts })]);
  for (let tries = 1; tries <= 5; tries++) {
    await login.locator('input:focus[value=""]').waitFor();
    assert.equal((await login.innerText()).includes("This is the last try."), tries === 5);
    await dsh.tab.keyboard.type("wrong");
    await dsh.tab.keyboard.press("Enter");
  }
  const ended = dialog(dsh.tab, "Setting up the connection failed");
  assert.match(await failure(ended, "password was refused"), /the last of 5 tries/);
  await submit(ended, "Close");
  assert.match((await turn)[0], /AUTH_FAILED/);
  assert.deepEqual(dsh.errors, []);
});
