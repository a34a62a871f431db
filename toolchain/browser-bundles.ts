// The browser's two bundles: the one that DSH loads as it starts, and the workbench, which loads when it is opened.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeBundledLicences } from "./licences.ts";
import { root } from "./paths.js";

const clientEntry = "npm/client/index.tsx";

const lentByDsh = ["react", "react/jsx-runtime", "react-dom"];

/** A module that both bundles import goes in the first alone, which lends it to the second. So its state exists once. */
export function bundleClient(outdir: string): void {
  const loadedAtStart = bundle({ entryPoints: [clientEntry] }).inputs;
  const workbench = bundle({
    entryPoints: ["npm/client/workbench/index.ts"],
    external: [...lentByDsh, ...loadedAtStart.map((path) => `./${path}`)],
    minify: true,
    ...asFactory("document.currentScript.factory = (require) => {", "};"),
  });
  const contents = lendingEntry(workbench.imports);
  const client = bundle({ stdin: { contents, resolveDir: root }, ...forDsh(manifest.name) });

  mkdirSync(outdir, { recursive: true });
  writeFileSync(join(outdir, "client.js"), client.script);
  writeFileSync(join(outdir, "workbench.js"), workbench.script);
  writeBundledLicences(outdir, [...client.inputs, ...workbench.inputs]);
}

/** Bundles the browser half of a plugin that has no second bundle. */
export function bundleForBrowser(packageName: string, entry: string, outfile: string): void {
  writeFileSync(outfile, bundle({ entryPoints: [entry], ...forDsh(packageName) }).script);
}

function lendingEntry(paths: string[]): string {
  return [
    `export * from "./${clientEntry}";`,
    'import { lentModules } from "./npm/client/lazy.tsx";',
    ...paths.map((path, place) => `import * as m${place} from "${path}"; lentModules.set("${path}", m${place});`),
  ].join("\n");
}

/** DSH loads a package's browser half as a classic script, and lends it React through `require`. */
function forDsh(packageName: string): BuildOptions {
  return asFactory(`window.__ModuleLoader__.load({ id: ${JSON.stringify(packageName)}, factory(require) {`, "} });");
}

function asFactory(opening: string, closing: string): BuildOptions {
  return {
    banner: { js: `${opening}\nconst module = { exports: {} };` },
    footer: { js: `return module.exports;\n${closing}` },
  };
}

function bundle(options: BuildOptions) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    // Nothing is written there. The path of a lent module is relative to it.
    outfile: "bundle.js",
    bundle: true,
    format: "cjs",
    target: "es2022",
    charset: "utf8",
    jsx: "automatic",
    loader: { ".css": "text" },
    external: lentByDsh,
    ...options,
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  return { script: outputFiles[0]?.text ?? "", inputs: Object.keys(metafile.inputs), imports: [...new Set(imports)] };
}
