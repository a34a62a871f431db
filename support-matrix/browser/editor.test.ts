// The connection editor, used in the wrong order, from two tabs, and against a slow database.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { openPage } from "../harness/browser.ts";
import { publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { startSlowProxy } from "../harness/slow-proxy.ts";
import {
  button,
  choose,
  dialog,
  failure,
  field,
  fillIn,
  gone,
  line,
  loosening,
  setAccess,
  startAdding,
  submit,
} from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres } = runningServers();
const { port } = publicFacts(postgres);
const proxy = await startSlowProxy(port);
after(proxy.close);
const slowUrl = postgres.url.replace(`:${port}/`, `:${proxy.port}/`);
const home = new DshHome({ profile: "web" });
home.addConnection("prod", postgres.url, "--access", "write");
const dsh = await openForThisFile(home);
const page = await openPage(dsh.tab);

const stored = () => Object.fromEntries(JSON.parse(home.cli(["list", "--json"])).map((entry) => [entry.env, entry]));

async function startEditing(env) {
  await button(line(page, env), "Edit").click();
  return dialog(page, `Edit ${env}`);
}

test("an editor that another tab has overtaken says so, keeps what was typed, and restores nothing", async () => {
  const form = await startEditing("prod");
  await form.getByText("Advanced").click();
  await fillIn(form, { "Read timeout": "7s" });
  const other = await dsh.newTab();
  await setAccess(await openPage(other), "prod", "read-only");
  await other.close();

  await button(form, "Save").click();
  await failure(form, "changed in the meantime");
  assert.equal(stored().prod.readTimeoutSeconds, undefined);
  assert.equal(await field(form, "Access").inputValue(), "read-only");
  await submit(form, "Save");
  assert.deepEqual([stored().prod.access, stored().prod.readTimeoutSeconds], ["read-only", 7]);
});

test("the arrow keys loosen nothing without a yes", async () => {
  await line(page, "prod").getByRole("combobox").press("ArrowDown");
  await loosening(page).waitFor();
  await dsh.tab.keyboard.press("ArrowDown");
  await dsh.tab.keyboard.press("Enter");
  await gone(loosening(page));
  assert.equal(stored().prod.access, "read-only");
});

test("overwriting a read-only connection says what access it will have, and asks", async () => {
  const form = await startAdding(page);
  await fillIn(form, { Name: "prod" });
  await form.getByRole("textbox", { name: "Connection string" }).fill(postgres.url);
  await button(form, "Save").click();
  const overwriting = dialog(page, "Overwrite the connection?");
  assert.match(await overwriting.innerText(), /Its access will be Ask/);
  await submit(overwriting, "Overwrite");
  assert.match(await loosening(page).innerText(), /from read-only to ask/);
  await submit(loosening(page), "Cancel");
  await submit(form, "Cancel");
  assert.equal(stored().prod.access, "read-only");
});

test("a change ends the test of the earlier values, and Save during a test saves", async () => {
  const form = await startAdding(page);
  await form.getByRole("textbox", { name: "Connection string" }).fill(slowUrl);
  let slow = proxy.hold();
  await button(form, "Test this configuration").click();
  await slow.reached;
  const givenUp = dsh.tab.waitForEvent("requestfailed");
  await fillIn(form, { Name: "slow" });
  assert.equal((await givenUp).postDataJSON().op, "testForm");
  slow.release();
  assert.equal(await form.getByRole("status").count(), 0);

  slow = proxy.hold();
  await button(form, "Test this configuration").click();
  await slow.reached;
  await button(form, "Save").click();
  await form.getByText("Connecting and saving…").waitFor();
  for (const control of [field(form, "Access"), field(form, "Name"), button(form, "Test this configuration")])
    assert.equal(await control.isDisabled(), true);
  slow.release();
  await gone(form);
  assert.equal(stored().slow.access, "ask");
});

test("Cancel during a save saves nothing", async () => {
  const form = await startEditing("slow");
  await fillIn(form, { Name: "renamed" });
  const slow = proxy.hold();
  await button(form, "Save").click();
  const [connection] = await slow.reached;
  const hungUp = new Promise((resolve) => connection.resume().on("close", resolve));
  await submit(form, "Cancel");
  await hungUp;
  slow.release();
  assert.deepEqual(Object.keys(stored()).sort(), ["prod", "slow"]);
});

test("another port needs the login again, and the form says so before it is saved", async () => {
  const form = await startEditing("slow");
  assert.equal(await field(form, "Password").getAttribute("placeholder"), "Unchanged");
  await fillIn(form, { Port: port });
  await form.getByText("the stored login is not kept").waitFor();
  assert.equal(await field(form, "Password").getAttribute("placeholder"), null);
  await field(form, "Port").press("Enter");
  await failure(form, "A password is missing");
  await field(form, "Port").and(form.locator(":focus")).waitFor();
  await fillIn(form, { Account: postgres.user, Password: postgres.password });
  await submit(form, "Save");
  assert.equal(stored().slow.port, port);
});

test("an editor whose connection was deleted elsewhere can still add it", async () => {
  await line(page, "slow").getByText(`:${port}`).waitFor();
  const form = await startEditing("slow");
  await fillIn(form, { Account: postgres.user, Password: postgres.password });
  home.cli(["remove", "slow"]);
  await button(form, "Save").click();
  await form.getByText("Saving adds it as a new connection").waitFor();
  assert.equal(stored().slow, undefined);
  await submit(form, "Save");
  assert.equal(stored().slow.port, port);
});

test("a scanned connection whose password is a placeholder has a field for it", async () => {
  const url = postgres.url.replace(postgres.password, `\${UNSET_SECRET}`);
  writeFileSync(join(home.workspace, ".env.staging"), `DATABASE_URL=${url}\n`);
  const form = await startAdding(page);
  await fillIn(form, { Name: "staging" });
  await choose(form, "Scan project");
  await form.getByRole("radio", { name: ".env.staging" }).check();
  await form.getByText("The file has only a placeholder").waitFor();
  await button(form, "Save").click();
  await failure(form, "A password is missing");
  await fillIn(form, { Password: postgres.password });
  await submit(form, "Save");
  assert.match(home.cli(["sql", "staging", "SELECT name FROM items"]), /washer/);
});

test("a candidate that changed since the scan is not saved, and can be chosen again", async () => {
  const offer = (url) => writeFileSync(join(home.workspace, ".env.staging"), `DATABASE_URL=${url}\n`);
  offer(slowUrl);
  const form = await startAdding(page);
  await fillIn(form, { Name: "rescanned" });
  await choose(form, "Scan project");
  await form.getByRole("radio", { name: ".env.staging" }).check();
  offer(postgres.url);
  await button(form, "Save").click();
  await failure(form, "changed in the meantime");
  await button(form, "Scan again").click();
  await form.getByRole("radio", { name: `:${port}/`, checked: false }).click();
  await submit(form, "Save");
  assert.equal(stored().rescanned.port, port);
});

test("the options of a string are named, kept through edits, and dropped only when the user says so", async () => {
  const options = "options=-c%20TimeZone%3DAsia/Shanghai&default_transaction_read_only=on&krbsrvname=x&sslmode=disable";
  const adding = await startAdding(page);
  await fillIn(adding, { Name: "zoned" });
  await adding.getByRole("textbox", { name: "Connection string" }).fill(`${postgres.url}?${options}`);
  await button(adding, "Test this configuration").click();
  await adding.getByText(/not used: .*krbsrvname/).waitFor();
  await submit(adding, "Save");
  await line(page, "zoned").getByText("asks for a read-only connection").waitFor();
  assert.equal(stored().zoned.access, "read-only");

  const form = await startEditing("zoned");
  await choose(form, "Connection string");
  await form.getByRole("textbox", { name: "Connection string" }).fill(postgres.url);
  await form.getByText(/Kept unless given here.*TLS mode: Off/).waitFor();
  const reloaded = dsh.tab.waitForResponse((response) => response.request().postData()?.includes('"overview"'));
  await submit(form, "Save");
  await (await reloaded).finished();
  assert.match(stored().zoned.options.settings, /Shanghai/);
  assert.equal(stored().zoned.tls.mode, "disable");

  await startEditing("zoned");
  await form.getByRole("switch", { name: /Keep its options: TimeZone=Asia\/Shanghai/i }).click();
  await submit(form, "Save");
  assert.equal(stored().zoned.options, undefined);
});

test("the form offers the binary's engines, each with the fields that it has", async () => {
  const form = await startAdding(page);
  await choose(form, "Fields");
  await form.getByText("Advanced").click();
  const type = field(form, "Engine");
  assert.equal(await type.inputValue(), "postgres");
  const shown = {};
  for (const label of await type.locator("option").allTextContents()) {
    await type.selectOption({ label });
    shown[label] = await form.getByText(/^(Host|File|TLS|Search path)$/).allTextContents();
  }
  assert.deepEqual(shown, {
    PostgreSQL: ["Host", "TLS", "Search path"],
    MySQL: ["Host", "TLS"],
    MariaDB: ["Host", "TLS"],
    SQLite: ["File"],
    "SQL Server": ["Host", "TLS"],
  });
  await submit(form, "Cancel");
});

test("no script failed", () => assert.deepEqual(dsh.errors, []));
