// The workbench's console: reading, writing, stopping, revealing, and files in and out.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { closeSettings, openPage } from "../harness/browser.ts";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { startSlowProxy } from "../harness/slow-proxy.ts";
import { button, choose, dialog, failure, field, gone, line, setSwitch, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";
import { cell, clipboard, editor, openConsole, openTable, runSql } from "./workbench-controls.ts";

const { postgres: server } = runningServers();
// A database of its own, since the other files list the shared one's tables.
nativeSql(server, "CREATE DATABASE console");
const proxy = await startSlowProxy(Number(new URL(server.url).port));
after(proxy.close);
const url = Object.assign(new URL(server.url), { pathname: "console", port: proxy.port }).href;
const native = (sql) => nativeSql(server, `\\connect console\n${sql}`);
const secret = randomUUID();
const markup = '<img src=x onerror="throw new Error()">';
native(`
  CREATE TABLE parts (id int PRIMARY KEY, label text, "Stock" int);
  INSERT INTO parts VALUES (1, NULL, 5), (2, 'NULL', 5), (3, '${markup}', 5), (4, '=1+1', 5), (5, repeat('long ', 400), 5);
  INSERT INTO parts SELECT n, 'part ' || n, n FROM generate_series(6, 250) n;
  CREATE TABLE accounts (id int PRIMARY KEY, password text);
  INSERT INTO accounts VALUES (1, '${secret}');
  DO $$ BEGIN FOR n IN 1..1998 LOOP EXECUTE format('CREATE TABLE t%s (id int)', n); END LOOP; END $$`);

const home = new DshHome({ profile: "web" });
home.addConnection("prod", url, "--no-test");
home.addConnection("replica", url, "--no-test", "--access", "read-only");
const dsh = await openForThisFile(home);
const { tab } = dsh;
const bench = dialog(tab, "Workbench");
const review = dialog(tab, "Run this write?");

async function sleepersAre(count) {
  const probe = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'console' AND wait_event = 'PgSleep'";
  for (const deadline = Date.now() + 60_000; native(probe) !== String(count); await setTimeout(100)) {
    assert.ok(Date.now() < deadline, `there were never ${count} sleeping`);
  }
}

async function download(format) {
  await button(bench, "Export").click();
  const form = dialog(tab, "Export");
  await choose(form, format);
  const [file] = await Promise.all([tab.waitForEvent("download"), button(form, "Download").click()]);
  await submit(form, "Close");
  return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
}

test("the workbench's code is fetched only when it is opened, and again after a failure", async () => {
  const page = await openPage(tab);
  const fetched = () => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("workbench.js"));
  assert.equal(await tab.evaluate(fetched), false);

  await tab.route("**/workbench.js", (route) => route.abort(), { times: 1 });
  await button(line(page, "prod"), "Open the workbench").click();
  await button(tab, "Try again").click();
  await bench.getByText("2000 tables").waitFor();
  assert.equal(await tab.evaluate(fetched), true);
});

test("of 2,000 tables only those in sight are drawn, and the keyboard finds and opens one", async () => {
  assert.ok((await bench.getByRole("treeitem").count()) < 60);
  await field(bench, "Search tables").fill("PART");
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await tab.keyboard.press(key);
  await bench.getByRole("treeitem", { name: "Stock int" }).waitFor();
  await bench.getByText("Rows 1–100").waitFor();
});

test("values stay text, NULL looks different, and cells open and are copied", async () => {
  await cell(bench, markup).waitFor();
  const [absent, word] = await cell(bench, "NULL").all();
  assert.deepEqual([await absent.locator("i").count(), await word.locator("i").count()], [1, 0]);

  await absent.click();
  for (const key of ["Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End", "ControlOrMeta+c"]) {
    await tab.keyboard.press(key);
  }
  await button(bench, "Copied").waitFor();
  assert.equal(await clipboard(tab), `NULL\t5\n"NULL"\t5\n"${markup.replaceAll('"', '""')}"\t5\n'=1+1\t5`);

  for (const key of ["ArrowLeft", "ArrowDown", "Enter"]) await tab.keyboard.press(key);
  assert.equal(await dialog(tab, "label").locator("pre").textContent(), "long ".repeat(400));
  await tab.keyboard.press("Escape");
  await gone(dialog(tab, "label"));
});

test("a table is paged, sorted and filtered, and its export has every page", async () => {
  await button(bench, "Next page").click();
  await cell(bench, "part 101").waitFor();
  const stock = bench.getByRole("columnheader", { name: "Stock" });
  await stock.click();
  await stock.click();
  await cell(bench, "part 250").waitFor();

  await field(bench, "Column").selectOption("label");
  await field(bench, "Comparison").selectOption("contains");
  await field(bench, "Value").fill("PART 1");
  await field(bench, "Value").press("Enter");
  await cell(bench, "part 199").waitFor();
  const ids = String((await download("CSV")).buffer).match(/^\d+/gm);
  assert.equal(ids.join("\n"), native(`SELECT id FROM parts WHERE label LIKE 'part 1%' ORDER BY "Stock" DESC`));
});

test("the editor completes tables and columns, runs a selection, and keeps a history", async () => {
  await choose(bench, "SQL");
  for (const [typed, offered] of [
    ["SELECT 1 / 0;\nSELECT sum(id) FROM par", "parts"],
    [" WHERE sto", "Stock"],
  ]) {
    await editor(bench).pressSequentially(typed);
    await bench.getByRole("option", { name: offered }).first().click();
  }
  await editor(bench).pressSequentially(" = 5");
  await editor(bench).press("Shift+Home");
  await button(bench, "Run selection").click();
  await cell(bench, "15").waitFor();
  assert.ok((await bench.locator(".dbh-token-keyword").count()) > 0);

  await editor(bench).fill("");
  await button(bench, "History").click();
  await dialog(tab, "History").getByRole("button", { name: "SELECT sum" }).click();
  await editor(bench).press("Escape");
  assert.equal(await editor(bench).innerText(), 'SELECT sum(id) FROM parts WHERE "Stock" = 5');
});

test("10,000 rows by 50 columns take a few hundred nodes, to the last cell", async () => {
  const columns = Array.from({ length: 50 }, (_, n) => `'r' || n || 'c${n + 1}'`);
  await bench.getByRole("combobox", { name: "Rows to show" }).selectOption("10000");
  await runSql(bench, `SELECT ${columns} FROM generate_series(1, 10000) n`);
  await cell(bench, "r1c1").click();
  await tab.keyboard.press("ControlOrMeta+End");
  await cell(bench, "r10000c50").waitFor();
  assert.ok((await bench.getByRole("grid").locator("*").count()) < 1000);
});

test("long SQL runs, and SQL past the limit is told the limit", async () => {
  await runSql(bench, `SELECT length('${"密".repeat(100_000)}')`);
  await cell(bench, "100000").waitFor();
  await runSql(bench, `SELECT '${"密".repeat(400_000)}'`);
  assert.match(await failure(bench, "The input is not valid"), /1 MiB/);
});

test("a write shows before and after in its own tab alone, runs on a yes, and is undone", async () => {
  const other = await openConsole(await dsh.newTab(), "replica");
  const stock = () => native(`SELECT "Stock" FROM parts WHERE id = 7`);
  await runSql(bench, `UPDATE parts SET "Stock" = 70 WHERE id = 7`);
  await review.getByRole("cell", { name: "7 → 70" }).waitFor();
  await runSql(other, "DELETE FROM parts");
  await failure(other, "Write refused: read-only");
  assert.equal(await dialog(other.page(), "Run this write?").count(), 0);
  await other.page().close();

  await tab.keyboard.press("Enter");
  await failure(bench, "Declined");
  assert.equal(stock(), "7");

  await button(bench, "Run").click();
  await submit(review, "Run the write");
  await button(bench, "Undo").click();
  assert.equal(stock(), "70");
  const undoing = bench.getByRole("dialog");
  await button(undoing, "Undo").click();
  await submit(undoing, "Close");
  await bench.getByText("Undone", { exact: true }).waitFor();
  assert.equal(stock(), "7");
});

test("a write that has outgrown its preview is rolled back", async () => {
  await runSql(bench, `DELETE FROM parts WHERE "Stock" = 8`);
  await review.waitFor();
  native(`UPDATE parts SET "Stock" = 8 WHERE id IN (9, 10)`);
  await submit(review, "Run the write");
  await failure(bench, "reached 3 rows");
  assert.equal(native("SELECT count(*) FROM parts"), "250");
});

test("Stop ends a read on the server, and says what became of a write", async () => {
  await runSql(bench, "SELECT pg_sleep(100)");
  await sleepersAre(1);
  await button(bench, "Stop").click();
  await failure(bench, "Stopped");
  await sleepersAre(0);

  await runSql(bench, "DELETE FROM parts WHERE id = 1; COMMIT; DELETE FROM parts WHERE id = 2; SELECT pg_sleep(100)");
  await submit(review, "Run the write");
  await sleepersAre(1);
  await button(bench, "Stop").press("Escape");
  await button(bench, "Stop").click();
  await failure(bench, /statements 1-2 committed; statements 3-4 rolled back/);
  assert.equal(native("SELECT min(id) FROM parts"), "2");
});

test("on a slow connection a second Run sends nothing, Stop ends the wait, and the last choice wins", async () => {
  const { reached, release } = proxy.hold();
  const runs = [];
  const count = (request) => request.postData()?.includes("DELETE") && runs.push(request);
  tab.on("request", count);
  await runSql(bench, "DELETE FROM parts");
  await reached;
  await editor(bench).press("ControlOrMeta+Enter");
  await button(bench, "Stop").click();
  await failure(bench, "Nothing was changed.");
  tab.off("request", count);
  assert.equal(runs.length, 1);
  release();

  await choose(bench, "parts");
  await button(bench, "Remove the filter label contains “PART 1”").click();
  await cell(bench, "part 250").waitFor();
  const again = proxy.hold();
  await button(bench, "Next page").click();
  await bench.getByRole("columnheader", { name: "id", exact: true }).click();
  again.release();
  await cell(bench, "part 6").waitFor();
  await bench.getByText("Rows 1–100").waitFor();
  assert.equal(await review.count(), 0);
});

test("if DSH is lost after the yes, the outcome is said to be unknown", async () => {
  await runSql(bench, "DELETE FROM parts WHERE id = 250");
  await review.waitFor();
  const isAnswer = (route) => route.request().postDataJSON().op === "answer";
  await tab.route("**/page", (route) => (isAnswer(route) ? route.abort() : route.continue()));
  await submit(review, "Run the write");
  await failure(bench, "The outcome is unknown");
  await tab.unrouteAll();
});

test("a revealed value reaches the person, and neither the model nor a log", async () => {
  await runSql(bench, "SELECT id AS masked, password FROM accounts");
  await bench.getByRole("columnheader", { name: "masked" }).waitFor();
  assert.ok(!(await dsh.received()).includes(secret));

  await setSwitch(bench, "Reveal", true);
  await cell(bench, secret).waitFor();
  assert.match(String((await download("JSON")).buffer), new RegExp(secret));
  await runSql(bench, "UPDATE accounts SET password = password || '!' RETURNING password");
  await review.getByRole("cell", { name: secret }).waitFor();
  await submit(review, "Run the write");
  await cell(bench, `${secret}!`).waitFor();
  await setSwitch(bench, "Reveal", false);
  assert.ok(!(await bench.innerHTML()).includes(secret));

  await submit(bench, "Close the workbench");
  await closeSettings(tab);
  await dsh.chat([executeSql("prod", "SELECT password FROM accounts")]);
  assert.deepEqual(placesHolding(secret, home, dsh.transcript()), []);
  assert.deepEqual(placesHolding("accounts", home, dsh.transcript()), ["model requests", "logs", "data folder"]);
});

test("a workbook that was exported is imported, after its preview, and no copy is left", async () => {
  await openConsole(tab, "prod");
  await runSql(bench, "SELECT id + 1000 AS id, label FROM parts WHERE id BETWEEN 3 AND 6");
  const { buffer } = await download("Excel (xlsx)");
  await openTable(bench, "parts");
  await button(bench, "Import").click();
  const form = dialog(tab, "Import");
  await field(form, "File").dispatchEvent("cancel");
  const path = join(home.scratch, "parts (1).xlsx");
  writeFileSync(path, "not yet saved");
  utimesSync(path, 1e9, 1e9);
  await field(form, "File").setInputFiles(path);
  await button(form, "Preview").click();
  await form.getByRole("alert").waitFor();
  writeFileSync(path, buffer);
  await button(form, "Preview").click();
  await failure(form, "Pick it again.");
  const [picker] = await Promise.all([tab.waitForEvent("filechooser"), field(form, "File").click()]);
  await picker.setFiles(path);
  await button(form, "Preview").click();
  await review.getByRole("cell", { name: "part 6" }).waitFor();
  await submit(review, "Run the write");
  await form.getByText("Imported 4 rows into parts.").waitFor();
  await submit(form, "Close");

  assert.equal(native("SELECT count(*) FROM parts a JOIN parts b ON b.id = a.id + 1000 AND b.label = a.label"), "4");
  assert.deepEqual(
    readdirSync(home.scratch).filter((name) => name.startsWith("dbhub-live-")),
    [],
  );
});

test("Escape closes the workbench alone, and on a phone, in Chinese, nothing is off the screen", async () => {
  await bench.getByRole("tree").press("Escape");
  await gone(bench);
  await line(tab, "prod").waitFor();

  const phone = await dsh.newWindow({ locale: "zh-CN", colorScheme: "dark" });
  await button(line(await openPage(phone), "prod"), "打开工作台").click();
  await phone.setViewportSize({ width: 390, height: 760 });
  const narrow = dialog(phone, "工作台");
  await button(narrow, "表").click();
  await narrow.getByRole("treeitem", { name: "parts" }).click();
  await narrow.getByText("第 1–100 行").waitFor();
  for (const control of await narrow.getByRole("button").all()) {
    const { x, width } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= 390, await control.innerText());
  }
  assert.deepEqual(dsh.errors, []);
});
