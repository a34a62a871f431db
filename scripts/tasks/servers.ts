// npm run servers [-- NAME...]: runs the suites on each version of the database servers, and records the results.

import { writeReports } from "../../support-matrix/matrix/report.ts";
import { thisRun, writeResult } from "../../support-matrix/matrix/results.ts";
import { runSuites, serverVersions } from "../../support-matrix/matrix/servers.ts";
import { stop } from "../../toolchain/command.js";

const known = serverVersions.map(({ name }) => name).join(", ");
const named = process.argv
  .slice(2)
  .map((wanted) => serverVersions.find(({ name }) => name === wanted) ?? stop(`Choose from: ${known}.`));

const run = thisRun();
for (const server of named.length > 0 ? named : serverVersions) {
  console.log(`\n== ${server.name}`);
  const result = runSuites(server);
  console.log(`${server.name}: ${[result.status, result.reason].filter(Boolean).join(", ")}`);
  if (result.status !== "passed") process.exitCode = 1;
  writeResult(server.name, { ...run, ...result });
}
writeReports();
