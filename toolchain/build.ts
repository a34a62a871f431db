import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import manifest from "../package.json" with { type: "json" };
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
  bundleForBrowser(manifest.name, "npm/client/index.tsx", join(outdir, "client.js"));
}

/** DSH loads a package's browser half as a classic script, and lends it React through `require`. */
export function bundleForBrowser(packageName: string, entry: string, outfile: string): void {
  const opening = `window.__ModuleLoader__.load({ id: ${JSON.stringify(packageName)}, factory(require) {`;
  buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "cjs",
    target: "es2022",
    charset: "utf8",
    jsx: "automatic",
    loader: { ".css": "text" },
    external: ["react", "react/jsx-runtime"],
    banner: { js: `${opening}\nconst module = { exports: {} };` },
    footer: { js: "return module.exports;\n} });" },
  });
}

export function buildGo(mainPackage: string, output: string, flags: string[] = []): void {
  requireGo();
  run("go", ["build", "-C", "go", ...flags, "-o", output, mainPackage], { env: { ...process.env, CGO_ENABLED: "0" } });
}
