// The less common ways to a database: TLS, a locked key, a one-time code and the config block. Then DSH restarts.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeSettings, openPage } from "../harness/browser.ts";
import { publicFacts, startDatabases } from "../harness/databases.ts";
import { DshHome } from "../harness/dsh-home.ts";
import { placesHolding } from "../harness/leaks.ts";
import { executeSql } from "../harness/scripted-model.ts";
import { button, choose, dialog, failure, field, fillIn, gone, line, startAdding, submit } from "./controls.ts";
import { runningServers } from "./setup.ts";
import { openForThisFile } from "./shared-dsh.ts";

const { postgres, sshd } = runningServers();
const servers = await startDatabases(sshd ? ["postgres-tls", "sshd-code"] : ["postgres-tls"]);
after(() => servers[Symbol.asyncDispose]());
const { "postgres-tls": secure, "sshd-code": guarded } = servers.databases;
const withSsh = { skip: !sshd && "sshd needs root" };
const passphrase = "correct horse battery";

const home = new DshHome({ profile: "web" });
home.addConnection("reports", postgres.url);
const connections = {
  reports: { url: postgres.url.replace(postgres.password, `\${REPORTS_PASSWORD}`), access: "read-only" },
  mistyped: { url: postgres.url, acess: "write" },
};
const dsh = await openForThisFile(home, { config: { connections }, env: { REPORTS_PASSWORD: postgres.password } });
const { tab } = dsh;
const page = await openPage(tab);

async function fillInServer(name, server, more) {
  const { host, port, database, user } = publicFacts(server);
  const form = await startAdding(page);
  await choose(form, "Fields");
  await form.getByText("Advanced").click();
  const login = { Account: user, Password: server.password };
  await fillIn(form, { Name: name, Host: host, Port: port, Database: database, ...login, ...more });
  return form;
}

const through = ({ privateHost, port, user }) => ({
  Host: privateHost,
  "SSH host": "127.0.0.1",
  "SSH port": port,
  "SSH account": user,
});

async function answer(title, text) {
  const question = dialog(tab, title);
  await question.getByRole("textbox").fill(text);
  const sent = tab.waitForResponse((response) => response.request().postData()?.includes('"answer"'));
  await tab.keyboard.press("Enter");
  await sent;
}

test("a declared connection can be tested and used, and says what it hides and what is wrong with it", async () => {
  await line(page, "reports").getByText("Declared").waitFor();
  assert.equal(await line(page, "reports").getByRole("combobox").inputValue(), "read-only");
  await page.getByText('The stored connection "reports" is hidden by the declared one.').waitFor();
  await failure(line(page, "mistyped"), 'the key "acess" is unknown');
  await button(page, "Test all").click();
  await page.getByText("1 of 2 passed").waitFor();

  const form = await fillInServer("reports", postgres);
  await button(form, "Save").click();
  await failure(form, "The config block declares this connection");
  await submit(form, "Cancel");
});

test("the TLS fields verify the server and present a certificate, and an edit keeps them", async () => {
  const { CA, OtherCA, ClientCert, ClientKey } = secure.certificates;
  const form = await fillInServer("secure", secure, { Account: "needs_certificate", "CA file": OtherCA });
  const refusal = async (text) => {
    await button(form, "Test this configuration").click();
    await failure(form, text);
  };
  await field(form, "TLS mode").selectOption("verify-full");
  await refusal("TLS");
  await fillIn(form, { "CA file": CA });
  await refusal("certificate");
  await fillIn(form, { "Client certificate": ClientCert });
  await refusal("Give both, or neither");
  await fillIn(form, { "Client key": ClientKey });
  await submit(form, "Save");

  await button(line(page, "secure"), "Edit").click();
  const editor = dialog(page, "Edit secure");
  await editor.getByText("Advanced").click();
  const shown = ["TLS mode", "CA file", "Client certificate", "Client key"].map((name) => field(editor, name));
  assert.deepEqual(await Promise.all(shown.map((it) => it.inputValue())), ["verify-full", CA, ClientCert, ClientKey]);
  await submit(editor, "Save");
  const session = "SELECT client_dn FROM pg_stat_ssl WHERE ssl AND pid = pg_backend_pid()";
  assert.match(home.cli(["sql", "secure", session]), /CN=needs_certificate/);
});

test("a key's passphrase is asked for once, through a failed test and save, and is then stored", withSsh, async () => {
  const key = join(home.scratch, "locked_key");
  copyFileSync(sshd.key, key);
  execFileSync("ssh-keygen", ["-p", "-a", "1", "-P", "", "-N", passphrase, "-f", key]);
  const form = await fillInServer("keyed", postgres, { ...through(sshd), "Key file": key, Password: "wrong" });
  await button(form, "Save").click();
  await submit(dialog(tab, "Trust this SSH host?"), "Allow");
  const question = await dialog(tab, "Unlock the SSH key").innerText();
  assert.match(question, /The SSH host never gets it/);
  assert.doesNotMatch(question, /Sent only to/);
  await answer("Unlock the SSH key", passphrase);
  await failure(form, "database login");

  await fillIn(form, { Password: postgres.password });
  await button(form, "Test this configuration").click();
  await form.getByText(/^Connected in/).waitFor();
  await submit(form, "Save");
  assert.match(home.cli(["sql", "keyed", "SELECT name FROM items"]), /washer/);
});

test("a one-time code is asked for at each login, and the SSH password only once", withSsh, async () => {
  const asksForMore = "The SSH host asks for more";
  const [first, second, third] = guarded.codes;
  const form = await fillInServer("coded", postgres, through(guarded));
  await button(form, "Test this configuration").click();
  await submit(dialog(tab, "Trust this SSH host?"), "Allow");
  await answer("Log in to the SSH host", guarded.password);
  await dialog(tab, asksForMore).getByLabel("One-time password").waitFor();
  await answer(asksForMore, "000000");
  await dialog(tab, asksForMore).getByText("That was not accepted.").waitFor();
  assert.equal(await dialog(tab, asksForMore).getByRole("textbox").inputValue(), "");
  await answer(asksForMore, first);
  await form.getByText(/^Connected in/).waitFor();

  await form.getByRole("switch", { name: "Keep warm" }).click();
  await button(form, "Save").click();
  await answer(asksForMore, second);
  await gone(form);

  await closeSettings(tab);
  const query = executeSql("coded", "SELECT name FROM items");
  const turn = dsh.chat([query, query]);
  await answer(asksForMore, third);
  for (const result of await turn) assert.match(result, /washer/);
  await openPage(tab);
});

test("no secret reached the browser or the model", async () => {
  const received = await dsh.received();
  for (const secret of [passphrase, postgres.password, secure.password, ...(guarded ? [guarded.password] : [])]) {
    assert.ok(!received.includes(secret));
    assert.deepEqual(placesHolding(secret, home, dsh.transcript()), []);
  }
});

test("an open editor outlasts a restart of DSH, and the page comes back by itself", async () => {
  const form = await fillInServer("later", postgres);
  await dsh.restart(async () => {
    await button(form, "Save").click();
    await failure(form, "DSH cannot be reached");
    await tab.evaluate(() => window.dispatchEvent(new Event("focus")));
    await button(page, "Try again").waitFor();
    home.addConnection("meanwhile", postgres.url);
  });
  await line(page, "meanwhile").waitFor();
  await submit(form, "Save");
  await line(page, "later").waitFor();
  assert.equal(await page.getByRole("alert").filter({ hasText: "DSH cannot be reached" }).count(), 0);
});

test("after the restart, questions reach the page again", withSsh, async () => {
  await button(line(page, "coded"), "Test").click();
  await submit(dialog(tab, "The SSH host asks for more"), "Cancel");
  await line(page, "coded").getByRole("alert").waitFor();
  assert.deepEqual(dsh.errors, []);
});
