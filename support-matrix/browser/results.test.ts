// What a person can do with a result in the conversation.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answerApproval } from "../harness/browser.ts";
import { nativeSql } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql, searchObjects } from "../harness/scripted-model.ts";
import { button, choose, copyWith, dialog, gone, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const home = new DshHome({ profile: "web" });
const prod = home.addConnection("生产库", postgres.url);
home.addConnection("open", postgres.url, "--access", "write");
const dsh = await openForThisFile(home);
const { tab } = dsh;

const markup = '<img src=x onerror="throw 1">';
const last = (name = "Query", within = tab) => within.getByRole("region", { name, exact: true }).last();
const firstColumn = () => last().locator("tbody td:first-child").allTextContents();
const loadedScripts = [];
tab.on("request", (request) => request.resourceType() === "script" && loadedScripts.push(request.url()));

test("a result is sorted exactly, by keyboard too, and says when that covers only the rows shown", async () => {
  const values = "(9007199254740993, 'a'), (NULL, 'b'), (9007199254740992, 'c'), (-10, 'd'), (9.5, 'e'), (0, 'f')";
  await dsh.chat([executeSql(prod, `SELECT * FROM (VALUES ${values}) v (n, letter)`, { maxRows: 5 })]);
  const asReturned = ["9007199254740993", "NULL", "9007199254740992", "-10", "9.5"];
  const ascending = ["-10", "9.5", "9007199254740992", "9007199254740993"];
  await button(last(), "n").click();
  assert.deepEqual(await firstColumn(), [...ascending, "NULL"]);
  await last().getByText("Only the rows shown are sorted.").waitFor();
  assert.equal((await copyWith(button(last(), "Copy the rows"))).split("\n")[1], "-10\td");
  await button(last(), "n").press("Enter");
  assert.deepEqual(await firstColumn(), [...ascending.toReversed(), "NULL"]);
  await tab.keyboard.press("Space");
  assert.deepEqual(await firstColumn(), asReturned);
});

test("a chart's code loads when it is opened, and its labels are text", async () => {
  const values = `('${markup}', 30, 1.50), ('</svg><b>x</b>', -10, NULL), ('Rock', 60, 12.25)`;
  await dsh.chat([executeSql(prod, `SELECT * FROM (VALUES ${values}) v (genre, "<i>n</i>", price)`)]);
  await last().getByRole("radio", { name: "Bars" }).waitFor();
  assert.equal(await last().getByRole("radio", { name: "Line" }).count(), 0);
  assert.deepEqual(loadedScripts, []);
  await choose(last(), "Bars");
  const bars = last().getByRole("figure", { name: "<i>n</i>" });
  await bars.waitFor();
  assert.equal(loadedScripts.length, 1);
  assert.deepEqual(await bars.getByRole("listitem").allTextContents(), [`${markup}30`, "</svg><b>x</b>-10", "Rock60"]);
  const [first, negative, third] = await Promise.all((await bars.locator("i").all()).map((bar) => bar.boundingBox()));
  assert.equal(Math.round(third.width / first.width), 2);
  assert.ok(Math.abs(negative.x + negative.width - first.x) < 1);
  assert.equal(await last().locator("img, b").count(), 0);
});

test("times make a line, whose exact values the arrow keys read", async () => {
  const days =
    "SELECT date '2026-01-01' + n AS day, nullif(n % 9 * 1000.25, 3000.75) AS total FROM generate_series(0, 29) n";
  await dsh.chat([executeSql(prod, `${days} ORDER BY 1 DESC`)]);
  await choose(last(), "Line");
  const line = last().getByRole("slider", { name: "total" });
  await line.press("Home");
  await line.press("ArrowRight");
  assert.equal(await line.getAttribute("aria-valuetext"), "2026-01-02: 1000.25");
});

test("a long cell wraps and opens, and one that was cut says so", async () => {
  await dsh.chat([executeSql(prod, "SELECT 1 AS id, repeat('word ', 200) AS body, repeat('x', 50000) AS huge")]);
  await last().getByText("Cells truncated").waitFor();
  assert.equal(await last().getByText("Rows truncated").count(), 0);
  const text = last().locator(".dbh-long").first();
  const folded = await text.boundingBox();
  assert.ok(folded.width < 500 && folded.height < 80);
  await button(last(), "Show all").first().click();
  assert.ok((await text.boundingBox()).height > 3 * folded.height);
});

test("a script's results are numbered and folded, and what was rolled back is struck out", async () => {
  nativeSql(postgres, "CREATE TABLE pantry (id int PRIMARY KEY, qty int); INSERT INTO pantry VALUES (1, 10), (2, 20)");
  const script =
    "BEGIN; DELETE FROM pantry RETURNING id; ROLLBACK; UPDATE pantry SET qty = 11 WHERE id = 1; TABLE pantry";
  await dsh.chat([executeSql("open", script)]);
  const sets = last().locator(".dbh-rowset");
  await sets.nth(4).getByRole("cell", { name: "11" }).waitFor();
  assert.equal(await last().getByRole("table").count(), 1);
  assert.match(await sets.nth(1).innerText(), /Result 2\s+2 rows · 2 rows affected\s+Rolled back/i);
  await sets.nth(1).locator("summary").click();
  await sets.nth(1).getByRole("table").waitFor();
  const lines = await last()
    .locator(".dbh-facts")
    .evaluateAll((all) => all.map((facts) => getComputedStyle(facts).textDecorationLine));
  assert.deepEqual([lines[1], lines[3]], ["line-through", "none"]);
});

test("a write says that it waits, by the connection's name, and its card undoes it once", async () => {
  const turn = dsh.chat([executeSql(prod, "UPDATE pantry SET qty = 0 WHERE id = 2")]);
  await last().getByText("Waiting for your approval").waitFor();
  await last().locator("summary").getByText("生产库").waitFor();
  await answerApproval(tab, "Allow once");
  const [, id] = (await turn)[0].match(/^undo: (\w+)$/m);

  await button(last(), "Undo").click();
  const question = dialog(tab, `Undo change ${id}?`);
  await question.getByRole("cell", { name: "0 → 20" }).waitFor();
  await tab.keyboard.press("Enter");
  await gone(question);
  assert.equal(nativeSql(postgres, "SELECT qty FROM pantry WHERE id = 2"), "0");

  await button(last(), "Undo").click();
  const held = Promise.withResolvers();
  await tab.route(/dsh-dbhub-live\/page/, async (route) => {
    if (route.request().postDataJSON().op === "undo") await held.promise;
    await route.fallback();
  });
  await button(question, "Undo").click();
  // However often Escape is pressed, the dialog stays to say how the undo ended.
  for (let presses = 0; presses < 4; presses++) {
    await tab.keyboard.press("Escape");
    await question.waitFor();
  }
  held.resolve();
  await submit(dialog(tab, `Change ${id} is undone`), "Close");
  assert.equal(nativeSql(postgres, "SELECT qty FROM pantry WHERE id = 2"), "20");
  await last().getByText("Undone").waitFor();
  await tab.reload();
  await last().getByText("Undone").waitFor();
  assert.equal(await button(last(), "Undo").count(), 0);

  await button(last(), "Show its rows").click();
  await dialog(tab, "Workbench").getByRole("cell", { name: "20 → 0" }).waitFor();
  await button(tab, "Close the workbench").click();
});

test("what a failed script had committed can be undone from its card", async () => {
  const [text] = await dsh.chat([executeSql("open", "BEGIN; DELETE FROM pantry WHERE id = 1; COMMIT; SELECT 1 / 0")]);
  assert.equal(text.match(/^undo: /gm).length, 1);
  await last().getByRole("alert").waitFor();
  await button(last(), "Undo").click();
  await tab.getByRole("dialog").getByRole("row", { name: "Insert 1 11" }).waitFor();
  await submit(tab.getByRole("dialog"), "Cancel");
});

test("a query opens in the console, and runs there with its parameters", async () => {
  await dsh.chat([executeSql("生产库", "SELECT 'to the console' || ? AS a", { params: [", it's bound"] })]);
  await button(last(), "Open in the console").click();
  await dialog(tab, "Workbench").getByRole("textbox").filter({ hasText: "SELECT 'to the console'" }).waitFor();
  await button(tab, "Run").click();
  await tab.getByRole("gridcell", { name: "to the console, it's bound" }).waitFor();
  await button(tab, "Close the workbench").click();
});

test("a complete export is not marked as truncated, and its path can be copied", async () => {
  await dsh.chat([executeSql(prod, "SELECT generate_series(1, 50)", { export: "csv" })]);
  await last().getByText("Exported 50 rows").waitFor();
  assert.doesNotMatch(await last().innerText(), /truncated/i);
  assert.ok(existsSync(await copyWith(button(last(), "Copy the path"))));
});

test("a load says what went where, and can be undone", async () => {
  writeFileSync(join(home.workspace, "more.csv"), "id,qty\n3,30\n4,40\n");
  await dsh.chat([{ tool: "dbhub_execute_sql", args: { source: "open", into: "pantry", file: "more.csv" } }]);
  await last("Load").getByText("From the file more.csv into pantry").waitFor();
  await button(last("Load"), "Undo").waitFor();
  await dsh.chat([executeSql("open", "SELECT 5 AS id, 50 AS qty", { into: "pantry", from: prod })]);
  await last("Load").getByText("From this query on 生产库 into pantry").waitFor();
});

test("a diagnosis is in Chinese, and nothing is wider than a phone", async () => {
  nativeSql(postgres, "CREATE TABLE keyless (a int)");
  await dsh.chat([searchObjects(prod, "health", { table: "keyless" })]);
  const phone = await dsh.newWindow({ locale: "zh-CN", colorScheme: "dark" });
  await phone.getByText("Done.", { exact: true }).click();
  await last("搜索表结构", phone).locator("summary").click();
  assert.match(await last("搜索表结构", phone).locator(".dbh-sentences").innerText(), /^低：keyless/);
  await phone.setViewportSize({ width: 390, height: 800 });
  // DSH's sidebar slides away, and squeezes the conversation until it has gone.
  await phone.waitForFunction(() => {
    const bodies = [...document.querySelectorAll(".dbh-result-body")];
    return innerWidth === 390 && bodies.length > 0 && bodies.every((body) => body.scrollWidth <= body.clientWidth);
  });
  await phone.close();
});

test("a view that an earlier version stored still shows, with the connection's name", async () => {
  const added = new Set(["undo", "chart", "fate", "isRolledBack"]);
  await dsh.chat([executeSql(prod, "SELECT name, qty FROM items")]);
  await tab.route(/history/, async (route) => {
    const stored = await (await route.fetch()).text();
    const earlier = (key, value) =>
      added.has(key) ? undefined : key === "source" && value.handle ? { ...value, name: undefined } : value;
    await route.fulfill({ json: JSON.parse(stored, earlier) });
  });
  await tab.reload();
  await last().getByRole("cell", { name: "washer" }).waitFor();
  await last().locator("summary").getByText("生产库").waitFor();
  assert.equal(await last().getByRole("radio").count(), 0);
});

test("no script failed", () => assert.deepEqual(dsh.errors, []));
