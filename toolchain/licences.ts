// The licences of everything that is linked into the binaries or bundled for the browser.

import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { outputOf, stop } from "./command.js";
import { root } from "./paths.js";
import { goTarget, releasedSystems } from "./targets.ts";

export const licencesFile = join(root, "dist", "THIRD-PARTY-LICENSES.txt");

const licenceNames = "{LICEN[CS]E,Licen[cs]e,licen[cs]e,COPYING,NOTICE,PATENTS}*";

const preamble =
  "dbhub-live contains the software below, unmodified.\n" +
  "To get the source of a module: go mod download MODULE@VERSION\n";

/** One file serves all the platforms. */
export function writeLicences(): void {
  const [goVersion = "", goRoot = ""] = goLines(["env", "GOVERSION", "GOROOT"]);
  // Homebrew and conda-forge keep Go's licence beside GOROOT rather than in it.
  const goFolder = [goRoot, dirname(goRoot)].find((folder) => licencesIn(folder).length > 0) ?? goRoot;
  const sections = [section(`The Go standard library, ${goVersion}`, goFolder, licencesIn(goFolder))];

  for (const module of linkedModules()) {
    const [name = "", folder = ""] = module.split("\t");
    // Some modules carry copies of others, each with a licence of its own.
    sections.push(section(name, folder, [...licencesIn(folder), ...licencesIn(folder, "internal/**/")]));
  }
  mkdirSync(dirname(licencesFile), { recursive: true });
  writeFileSync(licencesFile, [preamble, ...sections].join("\n"));
}

/** Goes beside the bundles, since they are in the main package. */
export function writeBundledLicences(outdir: string, bundledFiles: string[]): void {
  const folders = bundledFiles.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const sections = [...new Set(folders)].sort().map((relative) => {
    const folder = resolve(root, relative);
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return section(`${name}@${version}`, folder, licencesIn(folder));
  });
  const text = ["The scripts in this folder contain the software below.\n", ...sections].join("\n");
  writeFileSync(join(outdir, basename(licencesFile)), text);
}

/** Each is a name, a tab and a folder. */
function linkedModules(): string[] {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const lines = releasedSystems.flatMap((os) =>
    goLines(["list", "-deps", "-f", format, "./cmd/dbhub-live"], goTarget({ os, cpu: "x64" })),
  );
  return [...new Set(lines)].sort();
}

function goLines(args: string[], variables: NodeJS.ProcessEnv = {}): string[] {
  const output = outputOf("go", args, { cwd: join(root, "go"), env: { ...process.env, ...variables } });
  return (output ?? stop(`This command failed: go ${args.join(" ")}`)).split("\n").filter(Boolean);
}

function licencesIn(folder: string, below = ""): string[] {
  return globSync(below + licenceNames, { cwd: folder })
    .filter((file) => !file.endsWith(".go"))
    .sort();
}

function section(name: string, folder: string, files: string[]): string {
  if (files.length === 0) stop(`${name} has no licence file, so it cannot be shipped.`);
  const texts = files.map((file) => `--- ${file}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`);
  return [`${"=".repeat(80)}\n${name}\n`, ...texts].join("\n");
}
