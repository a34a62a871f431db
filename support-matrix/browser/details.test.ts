// Small things that the page must not lose, repeat or leave standing.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { closeSettings, openPage } from "../harness/browser.ts";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { addWorkspace } from "../harness/web-dsh.ts";
import { button, choose, dialog, failure, field, fillIn, gone, line, startAdding, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const home = new DshHome({ profile: "web" });
writeFileSync(join(home.workspace, ".env"), `DATABASE_URL=${postgres.url}\n`);
const dsh = await openForThisFile(home, { env: { SHOP_PASSWORD: postgres.password } });
const { tab } = dsh;
await dsh.chat([executeSql("default", "SELECT name FROM items")]);
const page = await openPage(tab);

const stored = () => Object.fromEntries(JSON.parse(home.cli(["list", "--json"])).map((entry) => [entry.env, entry]));
const settings = () => JSON.parse(home.cli(["settings", "--json"]));

async function startEditing(env) {
  await button(line(page, env), "Edit").click();
  return dialog(page, `Edit ${env}`);
}

test("a found connection that is renamed is listed once, and keeps its history", async () => {
  const form = await startEditing("default");
  await fillIn(form, { Name: "生产库" });
  await submit(form, "Save");
  await line(page, "生产库").waitFor();
  assert.equal(await line(page, "default").count(), 0);

  await choose(page, "Activity");
  const filtered = tab.waitForResponse((response) => response.request().postData()?.includes(stored().生产库.handle));
  await field(page, "Connection").selectOption({ label: "shop / 生产库" });
  assert.equal((await (await filtered).json()).value.entries.length, 2);
  await page.getByRole("listitem").filter({ hasText: "SELECT name" }).getByText("shop / 生产库").waitFor();
  await choose(page, "Connections");
});

test("recent errors show a call that fails while they are open", async () => {
  await page.getByText("Details").click();
  await page.getByText("No call has failed").waitFor();
  assert.throws(() => home.cli(["sql", "生产库", "SELECT nothing FROM items"]));
  await page.getByText("SELECT nothing FROM items").waitFor();
  await page.getByText("Details").click();
});

test("a copy under its own name is refused, until the name is corrected", async () => {
  await button(line(page, "生产库"), "Duplicate").click();
  const form = dialog(page, "Duplicate 生产库");
  await fillIn(form, { Name: "生产库" });
  await button(form, "Duplicate").click();
  await failure(form, "the connection's own name");
  await fillIn(form, { Name: "spare" });
  await gone(form.getByRole("alert"));
  await submit(form, "Duplicate");
});

test("the error of a change goes once a test has passed", async () => {
  await line(page, "spare").waitFor();
  home.cli(["set", "spare", "--read-timeout", "5"]);
  await line(page, "spare").getByRole("combobox").selectOption("read-only");
  await failure(line(page, "spare"), "changed in the meantime");
  await button(line(page, "spare"), "Test").click();
  await line(page, "spare")
    .getByText(/^[\d.]+ m?s$/)
    .waitFor();
  assert.equal(await line(page, "spare").getByRole("alert").count(), 0);
  const { height } = await line(page, "spare").getByText(publicFacts(postgres).database).boundingBox();
  assert.ok(height < 30, "the test's result leaves the database's name on one line");
});

test("a timeout may be a bare number, and a password's variable shows in the editor", async () => {
  const form = await startEditing("spare");
  await form.getByText("Advanced").click();
  await fillIn(form, { "Read timeout": 30, "Environment variable": "SHOP_PASSWORD" });
  await submit(form, "Save");
  assert.equal(stored().spare.readTimeoutSeconds, 30);

  await closeSettings(tab);
  await openPage(tab);
  await startEditing("spare");
  assert.equal(await field(form, "Environment variable").inputValue(), "SHOP_PASSWORD");
  assert.equal(await field(form, "Password").getAttribute("placeholder"), "From SHOP_PASSWORD");
  await submit(form, "Save");
});

test("a pasted string can be shown, and is read back without its login", async () => {
  const form = await startAdding(page);
  const url = form.getByRole("textbox", { name: "Connection string" });
  await url.pressSequentially(`postgres://${postgres.user}`);
  await form.getByText("Show the string to see how it is read").waitFor();
  await url.fill("oracle://localhost/shop");
  await form.locator(".dbh-reading .dbh-warning").waitFor();

  await url.fill(`${postgres.url}?sslmode=disable`);
  const { host, port, database } = publicFacts(postgres);
  await form.getByText(`Read as postgres://${host}:${port}/${database}`).waitFor();
  await form.getByText("PostgreSQL · with an account · with a password · TLS: Off").waitFor();
  assert.equal(await url.getAttribute("type"), "password");
  await url.press("Tab");
  await tab.keyboard.press("Enter");
  assert.equal(await url.getAttribute("type"), "text");
  await submit(form, "Cancel");
  const received = await dsh.received();
  assert.ok(!received.includes(postgres.user) && !received.includes(postgres.password));
});

test("a row limit of 0 is refused, and Escape keeps a typed one", async () => {
  await choose(page, "Settings");
  const limit = field(page, "Default row limit");
  await limit.fill("0");
  await limit.press("Escape");
  await failure(page, "from 1 to 10000");
  await limit.fill("50");
  await gone(page.getByRole("alert"));
  const saved = tab.waitForResponse((response) => response.request().postData()?.includes('"overview"'));
  await limit.press("Escape");
  await saved;
  assert.equal(settings().defaultMaxRows, 50);
  await closeSettings(tab);
});

test("Add starts with the workspace of the open conversation", async () => {
  const blog = join(home.scratch, "blog");
  mkdirSync(blog);
  await addWorkspace(dsh.origin, blog);
  const listed = tab.waitForResponse((response) => response.request().postData()?.includes('"overview"'));
  await openPage(tab);
  assert.equal((await (await listed).json()).value.workspaces[0].path, blog, "DSH lists the other one first");
  const form = await startAdding(page);
  assert.equal(await field(form, "Workspace").inputValue(), home.workspace);
  await submit(form, "Cancel");
});

test("on a phone, every control of the page in Settings is within the screen's width", async () => {
  await tab.setViewportSize({ width: 390, height: 800 });
  for (const name of ["Connections", "Activity", "Settings"]) {
    await choose(page, name);
    const outside = await page.locator("button, select, input").evaluateAll((controls) => {
      const { left, right } = controls[0].closest('[role="dialog"]').getBoundingClientRect();
      const isOutside = (box) => box.left < left || box.right > right;
      return controls.filter((control) => isOutside(control.getBoundingClientRect())).map(({ outerHTML }) => outerHTML);
    });
    assert.deepEqual(outside, [], name);
  }
  assert.deepEqual(dsh.errors, []);
});
