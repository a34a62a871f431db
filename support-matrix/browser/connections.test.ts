import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { closeSettings, openPage } from "../harness/browser.ts";
import { nativeSql, publicFacts } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { executeSql } from "../harness/scripted-model.ts";
import {
  button,
  choose,
  copyWith,
  dialog,
  failure,
  fillIn,
  gone,
  line,
  setAccess,
  setSwitch,
  startAdding,
  submit,
} from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres, sshd } = runningServers();
const home = new DshHome({ profile: "web" });
const dsh = await openForThisFile(home);
const { tab } = dsh;

const page = await openPage(tab);
const stored = () => Object.fromEntries(JSON.parse(home.cli(["list", "--json"])).map((entry) => [entry.env, entry]));
const storeBytes = () => readFileSync(join(home.store, "connections.json"), "utf8");

test("a pasted string is tested, a wrong password stays in the form, and the right one is saved", async () => {
  await page.getByText("No connections yet").waitFor();
  const form = await startAdding(page);
  const url = form.getByRole("textbox", { name: "Connection string" });
  assert.equal(await url.getAttribute("type"), "password");
  await fillIn(form, { Name: "prod" });
  await url.fill(postgres.url.replace(postgres.password, "wrong"));
  await button(form, "Test this configuration").click();
  assert.match(await failure(form, "password was refused"), /database login\s+[\d.]+ m?s/);

  await url.fill(postgres.url);
  await button(form, "Test this configuration").click();
  await form.getByText(/^Connected in/).waitFor();
  assert.deepEqual(stored(), {});

  await url.press("Enter");
  await gone(form);
  const { host, port, database } = publicFacts(postgres);
  assert.match(await line(page, "prod").textContent(), new RegExp(`PostgreSQL${host}:${port}/${database}`));
  assert.equal(
    await copyWith(line(page, "prod").getByRole("button", { name: "Copy the handle" })),
    stored().prod.handle,
  );
});

test("switched to read-only a write is refused, and the activity shows it", async () => {
  await button(line(page, "prod"), "Test").click();
  await line(page, "prod")
    .getByText(/^[\d.]+ m?s$/)
    .waitFor();
  await setAccess(page, "prod", "write", { loosens: true });
  assert.equal(stored().prod.access, "write");
  await setAccess(page, "prod", "read-only");
  await closeSettings(tab);

  const results = await dsh.chat([executeSql("prod", "SELECT 1"), executeSql("prod", "DELETE FROM items")]);
  assert.match(results[1], /READONLY_VIOLATION/);
  assert.equal(nativeSql(postgres, "SELECT count(*) FROM items"), "3");
  await failure(tab, "Write refused: read-only");

  await openPage(tab);
  await choose(page, "Activity");
  const statements = page.getByRole("listitem").locator("code");
  await statements.nth(1).waitFor();
  assert.match((await statements.allInnerTexts()).join(), /^DELETE.*,SELECT.*,tighten access.*,loosen access/);
  await page.getByLabel("Outcome").selectOption("ok");
  await gone(statements.filter({ hasText: "DELETE" }));
  assert.equal(await statements.count(), 3);
  await choose(page, "Connections");
});

test("an edit shows no login, and blank keeps it only for the same destination", async () => {
  await button(line(page, "prod"), "Edit").click();
  const form = dialog(page, "Edit prod");
  for (const label of ["Account", "Password"])
    assert.equal(await form.getByLabel(label, { exact: true }).inputValue(), "");
  await fillIn(form, { Host: "localhost" });
  await button(form, "Save").click();
  await failure(form, "A password is missing");

  await fillIn(form, { Host: "127.0.0.1", Name: "<b>live</b>" });
  await submit(form, "Save");
  await line(page, "<b>live</b>").getByText("<b>live</b>").waitFor();
  assert.deepEqual(Object.keys(stored()), ["<b>live</b>"]);
  assert.match(home.cli(["sql", "<b>live</b>", "SELECT name FROM items"]), /washer/);
});

test("overwriting and deleting ask first, and Escape leaves Settings open and the store as it was", async () => {
  const duplicate = async () => {
    await button(line(page, "<b>live</b>"), "Duplicate").click();
    const form = dialog(page, "Duplicate <b>live</b>");
    await fillIn(form, { Name: "spare" });
    await button(form, "Duplicate").click();
    return form;
  };
  await gone(await duplicate());
  await setAccess(page, "spare", "write", { loosens: true });
  const before = storeBytes();

  const form = await duplicate();
  await submit(dialog(page, "Overwrite the connection?"), "Cancel");
  await submit(form, "Cancel");
  const remove = button(line(page, "spare"), "Delete");
  await remove.press("Enter");
  await dialog(page, "Delete spare?").press("Escape");
  await gone(dialog(page, "Delete spare?"));
  assert.equal(await remove.evaluate((element) => element === document.activeElement), true);
  assert.equal(storeBytes(), before);

  await duplicate();
  await submit(dialog(page, "Overwrite the connection?"), "Overwrite");
  await gone(form);
  assert.equal(stored().spare.access, "read-only");
  await remove.click();
  await submit(dialog(page, "Delete spare?"), "Delete");
  assert.equal(stored().spare, undefined);
});

test("a scan's candidate is saved with its login", async () => {
  writeFileSync(join(home.workspace, ".env.staging"), `DATABASE_URL=${postgres.url}\n`);
  const form = await startAdding(page);
  await fillIn(form, { Name: "staging" });
  await choose(form, "Scan project");
  await form.getByRole("radio", { name: ".env.staging" }).check();
  await submit(form, "Save");
  assert.match(home.cli(["sql", "staging", "SELECT name FROM items"]), /washer/);
});

test("a tunnel asks about its host key, names the failing layer, and carries a query", {
  skip: !sshd && "sshd needs root",
}, async () => {
  const { port, database, user } = publicFacts(postgres);
  const form = await startAdding(page);
  await choose(form, "Fields");
  await form.getByText("Advanced").click();
  await fillIn(form, {
    Name: "inner",
    Host: sshd.privateHost,
    Port: port,
    Database: database,
    Account: user,
    Password: "wrong",
  });
  await fillIn(form, {
    "SSH host": "127.0.0.1",
    "SSH port": sshd.port,
    "SSH account": sshd.user,
  });
  await button(form, "Test SSH tunnel").click();
  const hostKey = dialog(tab, "Trust this SSH host?");
  assert.match(await hostKey.innerText(), /SHA256:/);
  await submit(hostKey, "Allow");
  const sshLogin = dialog(tab, "Log in to the SSH host");
  await fillIn(sshLogin, { "SSH password": sshd.password });
  await submit(sshLogin, "Continue");
  await form.getByText(/^The tunnel opened in/).waitFor();

  await fillIn(form, { "SSH password": sshd.password });
  await button(form, "Test this configuration").click();
  await failure(form, "database login");
  await fillIn(form, { Password: postgres.password });
  await setSwitch(form, "Keep warm", true);
  await submit(form, "Save");

  await button(page, "Test all").click();
  await page.getByText("3 of 3 passed").waitFor();
  await page.getByRole("searchbox").fill(sshd.privateHost);
  await gone(line(page, "staging"));
  await line(page, "inner").getByText("SSH", { exact: true }).waitFor();
  await closeSettings(tab);
  const query = executeSql("inner", "SELECT name, pg_backend_pid() FROM items ORDER BY id");
  const [first, second] = await dsh.chat([query, query]);
  assert.match(first, /washer/);
  assert.equal(second, first, "kept warm, both ran in one database session");
});

test("no login was sent to the browser or to the model, and no script failed", async () => {
  const received = await dsh.received();
  assert.ok(received.includes(stored().staging.handle), "the search sees the route's replies");
  for (const secret of [postgres, sshd].flatMap((server) => (server ? [server.user, server.password] : []))) {
    assert.ok(!received.includes(secret));
    assert.deepEqual(placesHolding(secret, home, dsh.transcript()), []);
  }
  assert.deepEqual(dsh.errors, []);
});
