import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answerApproval, composer } from "../harness/browser.ts";
import { nativeSql, publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { configure, executeSql } from "../harness/scripted-model.ts";
import { button, choose, copyWith, dialog, failure, fillIn, gone, line, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const facts = { type: "postgres", ...publicFacts(postgres) };
const home = new DshHome({ profile: "web" });
const dsh = await openForThisFile(home);
const { tab } = dsh;

const login = (within) => dialog(within, "Log in to the database");
const lastResult = () => tab.getByRole("region", { name: "Query" }).last();
const stored = () => JSON.parse(home.cli(["list", "--json"]));

test("the password is typed in a dialog that survives a reload and a mistake, and is found nowhere", async () => {
  const mistake = `${postgres.password.slice(1)}-mistyped`;
  const turn = dsh.chat([configure({ env: "prod", ...facts }), executeSql("prod", "SELECT name FROM items")]);
  await login(tab).waitFor();
  await tab.reload();
  await login(tab).getByText(`postgres://${facts.host}:${facts.port}/${facts.database}`).waitFor();
  assert.deepEqual(
    await login(tab)
      .locator("input")
      .evaluateAll((inputs) => inputs.map(({ type }) => type)),
    ["password"],
  );

  await login(tab).locator("input:focus").pressSequentially(mistake);
  await tab.keyboard.press("Enter");
  await failure(login(tab), "refused the login");
  await fillIn(login(tab), { Password: postgres.password });
  await submit(login(tab), "Continue");
  assert.match((await turn)[1], /washer/);

  await lastResult().getByRole("cell", { name: "washer" }).waitFor();
  const inBrowser = (await dsh.received()) + (await tab.content()) + JSON.stringify(await tab.context().storageState());
  assert.deepEqual(placesHolding(facts.database, home, dsh.transcript()), ["model requests", "logs", "data folder"]);
  for (const canary of [postgres.password, mistake]) {
    assert.deepEqual(placesHolding(canary, home, dsh.transcript()), []);
    assert.ok(!inBrowser.includes(canary));
  }
});

test("the dialog closes when another tab answers, and when the turn is stopped", async () => {
  const answered = dsh.chat([configure({ env: "second", ...facts })]);
  await login(tab).waitFor();
  const other = await dsh.newTab();
  await submit(login(other), "Cancel");
  await gone(login(tab));
  assert.match((await answered)[0], /APPROVAL_DENIED/);
  await other.close();

  const stopped = dsh.chat([configure({ env: "third", ...facts })]);
  await login(tab).waitFor();
  dsh.stopTurn();
  await gone(login(tab));
  await stopped;
  assert.equal(stored().length, 1);
});

test("with no facts, the user picks a scanned candidate", async () => {
  writeFileSync(join(home.workspace, ".env.staging"), `DATABASE_URL=${postgres.url}\n`);
  const turn = dsh.chat([configure({ env: "staging" })]);
  await choose(dialog(tab, "Set up a connection"), "Scan this project's files");
  await submit(dialog(tab, "Set up a connection"), "Continue");
  await submit(dialog(tab, "Choose a connection"), "Continue");
  assert.match((await turn)[0], /^Saved \S+_staging postgres:/);
});

test("a write runs only once it is approved", async () => {
  nativeSql(postgres, "CREATE TABLE approved (id int)");
  for (const [answer, shown, rows] of [
    ["Reject", "Declined", "0"],
    ["Allow once", "1 row affected", "1"],
  ]) {
    const turn = dsh.chat([executeSql("prod", "INSERT INTO approved VALUES (1)")]);
    await lastResult().getByText("Waiting for your approval").waitFor();
    await answerApproval(tab, answer);
    await turn;
    await lastResult().getByText(shown, { exact: true }).waitFor();
    assert.equal(nativeSql(postgres, "SELECT count(*) FROM approved"), rows);
  }
});

test("a result is a table of exact text, which says that it was cut and can be copied", async () => {
  const values =
    "9007199254740993 AS big, 0.0000001 AS small, 12.50 AS price, NULL AS absent, 'NULL' AS word, '<img src=x>' AS markup";
  const sql = `SELECT ${values} FROM generate_series(1, 50)`;
  await dsh.chat([executeSql("prod", sql, { maxRows: 40 })]);
  await lastResult().getByText("Rows truncated").waitFor();
  await lastResult().getByText("The rows were cut after 40 rows, which is the call's limit.").waitFor();

  const cells = lastResult().getByRole("row").nth(1).getByRole("cell");
  const shown = await cells.evaluateAll((all) =>
    all.map((cell) => [cell.textContent, getComputedStyle(cell).textAlign, cell.children.length]),
  );
  assert.deepEqual(shown, [
    ["9007199254740993", "right", 0],
    ["0.0000001", "right", 0],
    ["12.50", "right", 0],
    ["NULL", "left", 1],
    ["NULL", "left", 0],
    ["<img src=x>", "left", 0],
  ]);
  const headerMoves = await lastResult()
    .getByRole("table")
    .evaluate((table) => {
      const top = () => table.querySelector("th").getBoundingClientRect().top;
      const before = top();
      table.parentElement.scrollTop = 200;
      return { scrolled: table.parentElement.scrollTop, moved: top() - before };
    });
  assert.deepEqual(headerMoves, { scrolled: 200, moved: 0 });
  assert.equal(await copyWith(button(lastResult(), "Copy the SQL")), sql);
  const copied = (await copyWith(button(lastResult(), "Copy the rows"))).split("\n");
  assert.deepEqual([copied.length, copied[1]], [41, '9007199254740993\t0.0000001\t12.50\tNULL\t"NULL"\t<img src=x>']);
});

test("Copy leaves signed values alone, says what it guards, and offers the exact cells", async () => {
  await dsh.chat([executeSql("prod", "SELECT '+8613800138000' AS phone, '-$5.00' AS amount, '=1+1' AS formula")]);
  await lastResult().getByText("A copy puts ' before 1 cell").waitFor();
  const row = async (name) => (await copyWith(button(lastResult(), name))).split("\n")[1];
  assert.equal(await row("Copy the rows"), "+8613800138000\t-$5.00\t'=1+1");
  assert.equal(await row("Copy the exact cells"), "+8613800138000\t-$5.00\t=1+1");
});

test("a write shows the id that it inserted, and the server's notices", async () => {
  const file = join(home.workspace, "notes.db");
  writeFileSync(file, "");
  home.addConnection("notes", `sqlite:///${file}`, "--access", "write");
  home.addConnection("open", postgres.url, "--access", "write");
  await dsh.chat([executeSql("notes", "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (7)")]);
  await lastResult().getByText("1 row affected · last insert id 7").waitFor();
  await dsh.chat([executeSql("open", "DO $$ BEGIN RAISE NOTICE 'heard'; END $$")]);
  await lastResult()
    .locator("small", { hasText: /^Notice.*heard/ })
    .waitFor();
});

test("the rows of the statements before a failure are a table under its error", async () => {
  await dsh.chat([executeSql("prod", "SELECT name FROM items; SELECT nosuch FROM items")]);
  await lastResult().getByRole("cell", { name: "washer" }).waitFor();
  assert.doesNotMatch(await failure(lastResult(), "The statement failed"), /washer/);
});

test("@ offers the workspace's connections", async () => {
  await composer(tab).pressSequentially("count in @pro");
  await tab.getByRole("option", { name: /prod.*postgres:/ }).click();
  assert.equal(await composer(tab).inputValue(), `count in ${stored().find(({ env }) => env === "prod").handle} `);
});

for (const [way, invoke] of [
  ["from the menu", () => tab.getByRole("option", { name: "List and test" }).click()],
  [
    "typed in full",
    () =>
      composer(tab)
        .pressSequentially(" ")
        .then(() => tab.keyboard.press("Enter")),
  ],
]) {
  test(`/db ${way} lists and tests them, without the model`, async () => {
    const requests = dsh.transcript().requests.filter(({ tools }) => tools).length;
    await composer(tab).fill("");
    await composer(tab).pressSequentially("/db");
    await invoke();
    const listing = dialog(tab, "Databases · shop");
    for (const env of ["prod", "staging"])
      await line(listing, env)
        .getByText(/^[\d.]+ m?s$/)
        .waitFor();
    await submit(listing, "Close");

    assert.equal(await composer(tab).inputValue(), "");
    assert.equal(dsh.transcript().requests.filter(({ tools }) => tools).length, requests);
  });
}

test("no script failed", () => assert.deepEqual(dsh.errors, []));
