// The conversation's dialog, used in the wrong order, with mistakes, and against a slow database.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pagePath } from "../../npm/host/page-protocol.ts";
import { composer } from "../harness/browser.ts";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { configure } from "../harness/scripted-model.ts";
import { startSlowProxy } from "../harness/slow-proxy.ts";
import { button, choose, dialog, failure, field, fillIn, gone, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const proxy = await startSlowProxy(publicFacts(postgres).port);
after(proxy.close);
const facts = { type: "postgres", ...publicFacts(postgres), port: proxy.port };
const home = new DshHome({ profile: "web" });
const dsh = await openForThisFile(home);
const { tab } = dsh;

const login = dialog(tab, "Log in to the database");
const stored = () => JSON.parse(home.cli(["list", "--json"])).map(({ env }) => env);

/** Types wherever the focus is, as a user does. */
async function enter(text) {
  await tab.keyboard.type(text);
  await tab.keyboard.press("Enter");
}

test("an empty and a wrong password are each said, and the next is typed straight away, unseen", async () => {
  const turn = dsh.chat([configure({ env: "prod", ...facts })]);
  await login.waitFor();
  await enter("");
  await failure(login, "A password is missing");
  await enter("wrong");
  await failure(login, "password was refused");
  await tab.keyboard.type(postgres.password);
  assert.equal(await field(login, "Account").inputValue(), "");
  await enter("");
  assert.match((await turn)[0], /^Saved/);
});

test("once the dialog has closed, the message box takes keys", async () => {
  const turn = dsh.chat([configure({ env: "keys", ...facts })], { byEnter: true });
  await login.waitFor();
  await enter(postgres.password);
  await turn;
  await gone(login);
  await tab.keyboard.type("next");
  assert.equal(await composer(tab).inputValue(), "next");
});

test("a question waits beside a message that is being typed, and names its conversation", async () => {
  const slow = proxy.hold();
  const turn = dsh.chat([configure({ env: "waiting", ...facts })]);
  await slow.reached;
  await composer(tab).pressSequentially("half a ");
  slow.release();
  await button(tab, "Answer").waitFor();
  await tab.keyboard.type("message");
  await button(tab, "Answer").click();
  assert.match(await login.innerText(), /Conversation “.+”/);
  await enter(postgres.password);
  assert.match((await turn)[0], /^Saved/);
  await gone(login);
  await tab.keyboard.type(" ends");
  assert.equal(await composer(tab).inputValue(), "half a message ends");
});

test("a typo in the database's name leaves all that was typed", async () => {
  const turn = dsh.chat([configure({ env: "typed" })]);
  const [method, form] = [dialog(tab, "Set up a connection"), dialog(tab, "Describe the connection")];
  const typed = { Host: facts.host, Port: `${facts.port}`, Database: "typo", Account: facts.user };
  await choose(method, "Fill in the fields");
  await submit(method, "Continue");
  await fillIn(form, { ...typed, Password: postgres.password });
  await submit(form, "Continue");
  await failure(method, "There is no such database");
  await enter("");

  for (const [label, value] of Object.entries(typed)) assert.equal(await field(form, label).inputValue(), value);
  await fillIn(form, { Database: facts.database });
  await submit(form, "Continue");
  assert.match((await turn)[0], /^Saved/);
});

for (const [given, shown] of [
  ["mssql", "SQL Server"],
  ["oracle", ""],
]) {
  test(`the type ${given} starts the form at "${shown}", and any engine can be chosen`, async () => {
    const turn = dsh.chat([configure({ env: given, type: given })]);
    const [method, form] = [dialog(tab, "Set up a connection"), dialog(tab, "Describe the connection")];
    await choose(method, "Fill in the fields");
    await submit(method, "Continue");
    const type = field(form, "Engine");
    assert.equal(await type.locator("option:checked").textContent(), shown);

    await type.selectOption({ label: "PostgreSQL" });
    const { host, port, database, user } = facts;
    await fillIn(form, { Host: host, Port: port, Database: database, Account: user, Password: postgres.password });
    await submit(form, "Continue");
    assert.match((await turn)[0], /^Saved.*postgres:/);
  });
}

test("with DSH out of reach an answer stays typed, the dialog closes, and DSH hears of it later", async () => {
  const turn = dsh.chat([configure({ env: "offline", ...facts })]);
  await login.waitFor();
  await tab.route(`**${pagePath}`, (route) => route.abort());
  await enter(postgres.password);
  await failure(login, "DSH cannot be reached");
  assert.equal(await field(login, "Password").inputValue(), postgres.password);
  await submit(login, "Cancel");

  await tab.unroute(`**${pagePath}`);
  assert.match((await turn)[0], /APPROVAL_DENIED/);
  assert.ok(!stored().includes("offline"));
});

test("no script failed", () => assert.deepEqual(dsh.errors, []));
