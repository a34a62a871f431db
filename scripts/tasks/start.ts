// npm start: installs the packed plugin into a scratch DSH home, and shows a scripted model using it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { DshHome } from "../../support-matrix/harness/dsh-home.ts";
import { executeSql, listSources, searchObjects } from "../../support-matrix/harness/scripted-model.ts";
import { runTurn } from "../../support-matrix/harness/turn.ts";
import { pack } from "../pack.ts";
import { developmentHost } from "../provision.ts";

const bestSellers =
  "SELECT p.name, sum(o.quantity) AS sold, sum(o.quantity * p.price_cents) AS cents " +
  "FROM orders o JOIN products p ON p.id = o.product_id GROUP BY p.id ORDER BY cents DESC";

const reads = [listSources, searchObjects("dev", "table"), executeSql("dev", bestSellers)];
const refusedWrite = executeSql("dev", "DELETE FROM orders");

function createSample(file: string): void {
  using database = new DatabaseSync(file);
  database.exec(readFileSync(new URL("../sample.sql", import.meta.url), "utf8"));
}

console.log("Building and packing the plugin");
pack();

console.log(`Installing it into a scratch home of DSH ${developmentHost} with \`dsh plugin add\``);
using home = new DshHome();

console.log("Adding a SQLite sample with `dbhub-live add dev --access read-only`");
const sample = join(home.workspace, "shop.db");
createSample(sample);
home.addConnection("dev", `sqlite://${sample}`, "--access", "read-only");

console.log("Running DSH with a scripted model");
const script = [...reads, refusedWrite];
const { results } = await runTurn(home, script);

for (const [step, call] of script.entries()) {
  const result = results[step] ?? "Error: no result";
  console.log(`\nmodel> ${call.tool} ${JSON.stringify(call.args)}\n${result.trimEnd().replace(/^/gm, "  ")}`);
  if (result.startsWith("Error: ") !== (call === refusedWrite)) process.exitCode = 1;
}
