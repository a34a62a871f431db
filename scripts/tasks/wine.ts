// npm run wine: runs the Windows binary under Wine, against real servers.

import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compilerFlags } from "../../toolchain/binary.ts";
import { run, stop, succeeds } from "../../toolchain/command.js";
import { provideCCompiler, provideDatabaseServers, provideWine, requireGo } from "../../toolchain/provision.ts";

if (process.platform !== "linux" || process.arch !== "x64") stop("Wine needs Linux on x64.");
requireGo();
provideDatabaseServers();
provideWine();
provideCCompiler();

using scratch = mkdtempDisposableSync(join(tmpdir(), "dbhub-wine-"));
const program = join(scratch.path, "dbhub-live.exe");
run("go", ["build", "-C", "go", ...compilerFlags, "-o", program, "./cmd/dbhub-live"], {
  env: { ...process.env, GOOS: "windows", CGO_ENABLED: "0" },
});

const env = {
  ...process.env,
  WINE_PROGRAM: program,
  WINEPREFIX: join(scratch.path, "prefix"),
  // Wine would otherwise offer to download .NET and a browser engine.
  WINEDLLOVERRIDES: "mscoree,mshtml=",
  WINEDEBUG: "-all",
  LC_ALL: "C.UTF-8",
};
const tests = ["test", "-C", "go", "-tags=wine", "-run=^TestWine", "-count=1", "-v", "./cmd/dbhub-live"];
const passed = succeeds("wine", ["wineboot", "--init"], { env }) && addRandomSource() && succeeds("go", tests, { env });
// This ends the server of our own prefix, and no other.
succeeds("wineserver", ["--kill"], { env });
process.exitCode = passed ? 0 : 1;

/** Go takes random bytes from a library that Wine 8 lacks. This one only points to an older function that it has. */
function addRandomSource(): boolean {
  const exported = join(scratch.path, "exports.def");
  writeFileSync(exported, "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n");
  const library = join(env.WINEPREFIX, "drive_c/windows/system32/bcryptprimitives.dll");
  return succeeds("ld", ["-m", "i386pep", "--shared", "--entry=0", "-o", library, exported]);
}
