// What the tasks need besides Node. Each function fetches what is missing, or stops with the command to run.

import { join } from "node:path";
import { outputOf, run, stop } from "./command.js";
import { fetchFromCondaForge, fetchOnce } from "./fetch.js";
import { cache } from "./paths.js";

export const dbhubVersion = "2.1.0";
export const toolboxVersion = "1.12.0";

export function requireGo(): void {
  if (outputOf("go", ["version"])) return;
  stop(
    "Go is needed to build the binary. Install it from https://go.dev/dl/, or run this, then try again:\n\n" +
      '  micromamba create --yes --prefix "$PWD/.cache/go" --channel conda-forge go && export PATH="$PWD/.cache/go/bin:$PATH"',
  );
}

/** Returns the script that the `dbhub` command runs. */
export function provideDbhub(): string {
  return provideNpmCommand("dbhub", `@bytebase/dbhub@${dbhubVersion}`);
}

/** Returns MCP Toolbox's own program. Its `toolbox` command would add the start of Node to every figure. */
export function provideToolbox(): string {
  const command = provideNpmCommand("toolbox", `@toolbox-sdk/server@${toolboxVersion}`);
  return join(command, `../../@toolbox-sdk/server-${process.platform}-${process.arch}/bin/toolbox`);
}

function provideNpmCommand(command: string, spec: string): string {
  const folder = join(cache, command);
  fetchOnce(folder, spec, () =>
    run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", spec]),
  );
  return join(folder, "node_modules/.bin", command);
}

/** Returns the program. */
export function provideGolangciLint(): string {
  return join(fetchFromCondaForge("golangci-lint", ["golangci-lint=2.12.2"]), "golangci-lint");
}

/** Returns the program. */
export function provideActionlint(): string {
  return join(fetchFromCondaForge("actionlint", ["actionlint=1.7.12"]), "actionlint");
}

/** Returns the program. */
export function provideGoreleaser(): string {
  return join(fetchFromCondaForge("goreleaser", ["goreleaser=2.11.2"]), "goreleaser");
}

/** Returns the script that the `verdaccio` command runs. */
export function provideVerdaccio(): string {
  return provideNpmCommand("verdaccio", "verdaccio@6.8.0");
}

/** For `qemu-aarch64-static`. */
export function provideQemu(): void {
  provideDebianPackages(["qemu-user-static"]);
}

export function provideDatabaseServers(): void {
  provideDebianPackages([
    "postgresql",
    "mariadb-server",
    "pgbouncer",
    "sqlite3",
    "openssh-server",
    "openssh-client",
    "libpam-oath",
    "zsh", // with fish, for the tests of completion
    "fish",
    "libreoffice-calc", // opens the workbooks that we export, and writes some for us to load
  ]);
  // Its package is named after the server's version.
  const version = outputOf("dpkg-query", ["--status", "postgresql"])?.match(/^Version: (\d+)/m)?.[1];
  provideDebianPackages([version ? `postgresql-${version}-hypopg` : "hypopg"]);
  // Debian has no MySQL of its own.
  fetchFromCondaForge("mysql", ["mysql-server=8.4", "mysql-client=8.4"]);
  fetchFromCondaForge("mysql57", ["mysql=5.7"]);
}

/** Returns the program. The font is for the Chinese page. */
export function provideChromium(): string {
  provideDebianPackages(["chromium", "fonts-noto-cjk"]);
  const program = process.env.CHROMIUM ?? outputOf("sh", ["-c", "command -v chromium"])?.trim();
  return program ?? stop("Chromium is needed for the browser tests. Put it on PATH, or set CHROMIUM to its program.");
}

export function provideWine(): void {
  provideDebianPackages(["wine", "wine64"]);
}

export function provideGnuTime(): void {
  provideDebianPackages(["time"]);
}

/** Go's race detector needs cgo. */
export function provideCCompiler(): void {
  provideDebianPackages(["gcc", "libc6-dev"]);
}

function provideDebianPackages(packages: string[]): void {
  if (!outputOf("dpkg-query", ["--version"])) {
    console.log(`This system does not use Debian packages, so it must already have its own ${packages.join(", ")}.`);
    return;
  }
  const missing = packages.filter((name) => !outputOf("dpkg-query", ["--status", name])?.includes(" ok installed\n"));
  if (missing.length === 0) return;

  const install = ["install", "--yes", "--no-install-recommends", ...missing];
  if (process.getuid?.() !== 0) {
    stop(
      "Some system packages are missing. Install them, then try again:\n\n" +
        `  sudo apt-get update && sudo apt-get ${install.join(" ")}`,
    );
  }
  run("apt-get", ["update"]);
  run("apt-get", install, { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
