// The workbench's Changes, Diagram and Health.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { openPage } from "../harness/browser.ts";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { button, choose, copyWith, dialog, failure, gone, line, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres: server } = runningServers();
// A database of its own, since the other files list the shared one's tables.
nativeSql(server, "CREATE DATABASE tabs");
const postgres = {
  ...server,
  url: Object.assign(new URL(server.url), { pathname: "tabs" }).href,
  client: server.client.map((argument) => argument.replace(/dbname=\w+/, "dbname=tabs")),
};
const markup = "<img src=x onerror=throw(1)>";
nativeSql(
  postgres,
  `CREATE SCHEMA crm; CREATE SCHEMA fleet;
  CREATE TABLE crm.regions (country text, code int, PRIMARY KEY (country, code));
  CREATE TABLE staff (id int PRIMARY KEY, name text, password text, boss int REFERENCES staff, country text, region int,
    FOREIGN KEY (country, region) REFERENCES crm.regions);
  CREATE TABLE "${markup}" ("<b>who</b>" int REFERENCES staff ON DELETE CASCADE);
  INSERT INTO staff SELECT n, 'name ' || n, 'secret-' || md5(n::text) FROM generate_series(1, 60) n;
  CREATE TABLE fleet.hub (id int PRIMARY KEY, owner int REFERENCES staff);
  DO $$ BEGIN FOR n IN 1..200 LOOP EXECUTE format('CREATE TABLE fleet.spoke_%s (hub int REFERENCES fleet.hub)', n); END LOOP; END $$`,
);
const home = new DshHome({ profile: "web" });
home.addConnection("生产库", postgres.url, "--access", "write");
const dsh = await openForThisFile(home);
const { tab } = dsh;

async function openTab(within, name, words = { open: "Open the workbench", title: "Workbench" }) {
  if (!(await dialog(within, words.title).count()))
    await button(line(await openPage(within), "生产库"), words.open).click();
  await choose(dialog(within, words.title), name);
  return dialog(within, words.title).getByRole("region", { name, exact: true });
}
const write = (sql) => home.cli(["sql", "生产库", sql]).match(/^undo: (\w+)$/m)[1];
const entry = (changes, id) => changes.getByRole("listitem", { name: `Change ${id}`, exact: true });
const nameOfFirst = () => nativeSql(postgres, "SELECT name FROM staff WHERE id = 1");

async function askToUndo(changes, id) {
  await button(changes, "Refresh").click();
  await entry(changes, id).locator("summary").click();
  await button(entry(changes, id), "Undo").click();
  return dialog(changes, `Undo change ${id}?`);
}

test("a change shows its rows before and after, in pages, masked until they are revealed", async () => {
  await dsh.chat([]);
  const changes = await openTab(tab, "Changes");
  await changes.getByText("No changes are recorded").waitFor();
  const id = write(`UPDATE staff SET name = '${markup}'`);
  await button(changes, "Refresh").click();
  await entry(changes, id).locator("summary").press("Enter");
  await changes.getByRole("cell", { name: `name 1 → ${markup}`, exact: true }).waitFor();
  await changes.getByText("Rows 1 to 50 of 60").waitFor();
  await button(changes, "Next").click();
  await changes.getByText("Rows 51 to 60 of 60").waitFor();
  assert.equal(await changes.locator("tbody tr").count(), 10);
  assert.equal(await changes.locator("img").count(), 0);

  const secret = nativeSql(postgres, "SELECT password FROM staff WHERE id = 60");
  assert.ok(!(await dsh.received()).includes(secret));
  await changes.getByRole("switch").click();
  await changes.getByRole("cell", { name: secret }).waitFor();
  assert.deepEqual(placesHolding(secret, home, dsh.transcript()), []);
  await changes.getByRole("switch").click();
  await gone(changes.getByRole("cell", { name: secret }));
});

test("an undo that conflicts names the row, and changes nothing", async () => {
  const changes = await openTab(tab, "Changes");
  const id = write("UPDATE staff SET name = 'ours' WHERE id = 1");
  nativeSql(postgres, "UPDATE staff SET name = 'theirs' WHERE id = 1");
  await askToUndo(changes, id);
  const refusal = dialog(changes, `Change ${id} was not undone`);
  assert.match(await failure(refusal, "staff"), /the row of staff with id = 1 has a new name/);
  await tab.keyboard.press("Escape");
  await gone(refusal);
  assert.ok(await changes.isVisible());
  assert.equal(nameOfFirst(), "theirs");
});

test("of two tabs that undo one change, the second is told so", async () => {
  const id = write("UPDATE staff SET name = 'twice' WHERE id = 1");
  const other = await dsh.newTab();
  const [here, there] = [await openTab(tab, "Changes"), await openTab(other, "Changes")];
  const [first, second] = [await askToUndo(here, id), await askToUndo(there, id)];
  for (const question of [first, second]) await question.getByRole("cell", { name: "twice → theirs" }).waitFor();
  await button(first, "Undo").dblclick();
  await dialog(here, `Change ${id} is undone`).waitFor();
  await submit(dialog(here, `Change ${id} is undone`), "Close");
  await button(second, "Undo").click();
  assert.match(await failure(dialog(there, `Change ${id} was not undone`), id), /has already been undone/);
  await other.close();

  assert.equal(nameOfFirst(), "theirs");
  await entry(here, id).getByRole("button", { name: "Undone by change" }).click();
  await here.locator("summary:focus", { hasText: `Undo of change ${id}` }).waitFor();
  assert.equal(await here.locator("summary", { hasText: "Undo of change" }).count(), 1);
});

test("a read-only connection shows the undo, and does not offer to run it", async () => {
  const id = write("DELETE FROM staff WHERE id = 60");
  home.cli(["set", "生产库", "--access", "read-only"]);
  const question = await askToUndo(await openTab(tab, "Changes"), id);
  await question.getByText("would be refused").waitFor();
  assert.ok(await button(question, "Undo").isDisabled());
  await submit(question, "Cancel");
});

test("a diagram has composite keys, a table's key to itself, other schemas and names like markup", async () => {
  const diagram = await openTab(tab, "Diagram");
  await diagram.getByText("144 more tables").waitFor();
  await diagram.getByLabel("Find a table").fill("staff");
  await tab.keyboard.press("Enter");
  await diagram.getByRole("region", { name: "staff" }).waitFor();
  const side = (name) => diagram.getByRole("region", { name, exact: true }).getByRole("listitem").allTextContents();
  assert.deepEqual(await side("References"), [
    "staffitselfboss → id",
    "crm.regions(country, region) → (country, code)",
  ]);
  assert.deepEqual(await side("Referenced by"), [`${markup}ON DELETE CASCADE<b>who</b> → id`, "fleet.hubowner → id"]);
  assert.equal(await diagram.locator("img, b").count(), 0);
});

test("the keyboard goes through a diagram, to a table with 200 neighbours and back", async () => {
  const diagram = dialog(tab, "Workbench").getByRole("region", { name: "Diagram" });
  for (const key of ["Tab", "Tab", "Enter"]) await tab.keyboard.press(key);
  await diagram.locator("h3:focus", { hasText: "hub" }).waitFor();
  const children = diagram.getByRole("region", { name: "Referenced by" });
  await button(children, "Show 190 more").click();
  assert.equal(await children.getByRole("listitem").count(), 200);
  await children.getByLabel("Filter").fill("spoke_200");
  assert.deepEqual(await children.getByRole("listitem").allTextContents(), ["spoke_200hub → id"]);
  await button(diagram, "Back to staff").click();
  await diagram.getByRole("region", { name: "staff" }).waitFor();
});

/** A native session that runs some SQL in a transaction, and stays. */
async function startSession(sessions, name, sql, state) {
  const [program, ...args] = postgres.client;
  const client = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"] });
  const ours = `FROM pg_stat_activity WHERE application_name = '${name}'`;
  sessions.defer(() => nativeSql(postgres, `SELECT pg_terminate_backend(pid) ${ours}`) && client.stdin.end());
  client.stdin.write(`SET application_name = '${name}'; BEGIN; ${sql};\n`);
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(50)) {
    const id = nativeSql(postgres, `SELECT pid ${ours} AND query LIKE 'UPDATE%' AND wait_event_type = '${state}'`);
    if (id) return id;
  }
  throw new Error(`${name} did not come to wait`);
}

test("Health shows who blocks whom as a tree, and each finding with its fix, in Chinese too", async () => {
  using sessions = new DisposableStack();
  const update = (id) => `UPDATE staff SET name = 'literal' WHERE id = ${id}`;
  const head = await startSession(sessions, "<b>head</b>", update(2), "Client");
  const middle = await startSession(sessions, "middle", `${update(3)}; ${update(2)}`, "Lock");
  const tail = await startSession(sessions, "tail", update(3), "Lock");

  const health = await openTab(tab, "Health");
  const session = (within, id) => within.getByRole("listitem", { name: `Session ${id}`, exact: true });
  await session(session(session(health, head), middle), tail)
    .getByText(`Waits for ${middle}`)
    .waitFor();
  const tree = await session(health, head).innerText();
  assert.match(tree, /<b>head<\/b>, idle in transaction/);
  for (const hidden of ["literal", postgres.user]) assert.ok(!(await health.innerText()).includes(hidden));
  await health.getByRole("button", { name: "more of this kind" }).first().click();
  assert.equal(await health.getByText(/^no key on/).count(), 200);
  await health.getByText(/lesser findings? (is|are) not shown/).waitFor();
  const finding = health.getByRole("listitem").filter({ hasText: "no key on fleet.spoke_100" });
  assert.match(await copyWith(button(finding, "Copy the SQL")), /^ALTER TABLE fleet.spoke_100 ADD PRIMARY KEY/);
  await button(session(health, head), "Open in the console").click();
  await dialog(tab, "Workbench")
    .getByRole("textbox")
    .filter({ hasText: `pg_terminate_backend(${head})` })
    .waitFor();

  const phone = await dsh.newWindow({ locale: "zh-CN", colorScheme: "dark" });
  const words = { open: "打开工作台", title: "工作台" };
  const chinese = await openTab(phone, "健康状况", words);
  await phone.setViewportSize({ width: 390, height: 800 });
  await chinese
    .getByText(/在事务中已空闲/)
    .first()
    .waitFor();
  assert.doesNotMatch(await chinese.innerText(), /without|idle|blocked|waits/);
  const fits = (region) => region.evaluate((element) => element.scrollWidth <= element.clientWidth);
  assert.ok(await fits(chinese));

  const changes = await openTab(phone, "变更", words);
  await changes.locator("summary").nth(1).click();
  await changes.getByRole("table").waitFor();
  assert.ok(await fits(changes));
  const diagram = await openTab(phone, "关系图", words);
  await diagram.getByLabel("查找表").fill("staff");
  await button(diagram, "staff").click();
  await diagram.getByRole("region", { name: "引用它的表" }).waitFor();
  assert.ok(await fits(diagram));
});

test("no script failed", () => assert.deepEqual(dsh.errors, []));
