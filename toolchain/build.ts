import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { bundleClient } from "./browser-bundles.ts";
import { run } from "./command.js";
import { root } from "./paths.js";
import { requireGo } from "./provision.ts";

/** Bundles the shim, the launcher and the browser half. */
export function bundleHost(outdir = join(root, "lib")): void {
  rmSync(outdir, { recursive: true, force: true });
  buildSync({
    absWorkingDir: root,
    entryPoints: ["npm/host/index.ts", "npm/host/launcher.ts"],
    outdir,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
  });
  bundleClient(outdir);
}

export function buildGo(mainPackage: string, output: string, flags: string[] = []): void {
  requireGo();
  run("go", ["build", "-C", "go", ...flags, "-o", output, mainPackage], { env: { ...process.env, CGO_ENABLED: "0" } });
}
