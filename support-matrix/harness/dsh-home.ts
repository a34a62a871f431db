// A scratch DSH home, with the packed plugin installed the way a user installs it.

import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { binaryInPackage, platformPackage } from "../../npm/host/binary.ts";
import { tarballs } from "../../toolchain/pack.ts";
import { developmentHost, provideDsh } from "./hosts.ts";

type Profile = "headless" | "web";

export class DshHome {
  /** The script that the `dsh` command runs. */
  readonly dsh: string;
  readonly version: string;
  /** Holds everything below, and is all that DSH is given to write to. */
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "dbhub-dsh-")));
  readonly path = join(this.scratch, "dsh");
  readonly workspace = join(this.scratch, "shop");
  readonly store = join(this.path, "storages", "dsh-dbhub-live");
  /** The one profile that has the plugin. */
  readonly profile: Profile;
  readonly binary: string;
  readonly profileFolder: string;

  /** Built from nothing, so that no key, proxy or setting of the developer's reaches DSH. */
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.scratch,
    TMPDIR: this.scratch,
    DSH_HOME: this.path,
    DSH_TELEMETRY_DISABLED: "1",
  };

  constructor({
    profile = "headless" as Profile,
    withPlugin = true,
    withPlatformPackage = true,
    version = developmentHost,
    dsh = provideDsh(version),
  } = {}) {
    this.dsh = dsh;
    this.version = version;
    this.profile = profile;
    this.profileFolder = join(this.path, "profiles", profile);
    this.binary = join(this.profileFolder, "node_modules", platformPackage, binaryInPackage);
    mkdirSync(this.workspace);
    // Any plugin command creates the profile.
    this.plugin("list");
    if (!withPlugin) return;
    if (withPlatformPackage) {
      // Stands in for the registry, from which the main package would get its optional dependency.
      const override = JSON.stringify({ [platformPackage]: `file:${tarballs.platform}` });
      appendFileSync(join(this.profileFolder, "pnpm-workspace.yaml"), `overrides: ${override}\n`);
    }
    this.plugin("add", tarballs.main, "--offline");
  }

  /** Runs the installed package's `dbhub-live` command in the workspace, and returns what it prints. */
  cli(args: string[], input = ""): string {
    const launcher = join(this.profileFolder, "node_modules", ".bin", "dbhub-live");
    return execFileSync(launcher, args, { cwd: this.workspace, env: this.env, input, stdio: "pipe", encoding: "utf8" });
  }

  /** Returns the new connection's handle. */
  addConnection(environment: string, url: string, ...flags: string[]): string {
    return this.cli(["add", environment, ...flags], url).trim();
  }

  /** Replaces all that DSH's credential service holds. Later versions convert this layout when they boot. */
  setCredentials(values: Record<string, string>): void {
    writeFileSync(join(this.path, ".credentials.yaml"), JSON.stringify(values), { mode: 0o600 });
  }

  [Symbol.dispose](): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** Runs `dsh plugin`. */
  plugin(...args: string[]): void {
    const store = `--config.store-dir=${join(this.scratch, "pnpm-store")}`;
    // The real HOME, because pnpm may be a Corepack or version-manager shim that lives there. An install from git
    // reaches the registry, whose certificate may come from the developer's own authority.
    const { HOME, NODE_EXTRA_CA_CERTS } = process.env;
    execFileSync(process.execPath, [this.dsh, "plugin", "--profile", this.profile, ...args, store], {
      env: { ...this.env, HOME, NODE_EXTRA_CA_CERTS, npm_config_update_notifier: "false" },
      stdio: "pipe",
    });
  }
}
