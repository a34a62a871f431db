// Rewrites the marked part of doc/SUPPORT-MATRIX.md and of each README from the recorded results.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../toolchain/paths.js";
import { type Result, readResult, type Status } from "./results.ts";
import { serverVersions } from "./servers.ts";
import versions from "./versions.json" with { type: "json" };

interface Host extends Result {
  version: string;
  role: "declared" | "development" | "desktop";
}

const english = {
  header: ["DSH", "Result"],
  label: (version: string, role: Host["role"]) =>
    ({ declared: version, development: `${version} (development host)`, desktop: "Desktop app" })[role],
  statuses: { passed: "passed", failed: "failed", "not run": "not run" },
  separator: ", ",
  link: "The [support matrix](doc/SUPPORT-MATRIX.md) has the checks, the dates and the reasons.",
};

const chinese: typeof english = {
  header: ["DSH 版本", "结果"],
  label: (version, role) => ({ declared: version, development: `${version}（开发用）`, desktop: "桌面版" })[role],
  statuses: { passed: "通过", failed: "失败", "not run": "未运行" },
  separator: "、",
  link: "检查项、日期和原因见[支持矩阵](doc/SUPPORT-MATRIX.md)。",
};

const opening = "<!-- support-matrix -->";
const closing = "<!-- /support-matrix -->";

/** The whole new text of each document, by its path. */
export function renderReports(): Map<string, string> {
  const host = (version: string, role: Host["role"]): Host => ({ ...readResult(version), version, role });
  const hosts = [
    ...versions.declared.map((version) => host(version, "declared")),
    host(versions.development, "development"),
    host("desktop", "desktop"),
  ];
  const parts = {
    "doc/SUPPORT-MATRIX.md": `${details(hosts)}\n\n${servers()}`,
    "README.md": summary(hosts, english),
    "README.zh.md": summary(hosts, chinese),
  };
  return new Map(Object.entries(parts).map(([file, part]) => [join(root, file), withPart(file, part)]));
}

export function writeReports(): void {
  for (const [path, text] of renderReports()) writeFileSync(path, text);
}

function withPart(file: string, part: string): string {
  const text = readFileSync(join(root, file), "utf8");
  const [start, end] = [text.indexOf(opening), text.indexOf(closing)];
  if (start < 0 || end < start) throw new Error(`${file} needs the lines ${opening} and ${closing}.`);
  return `${text.slice(0, start)}${opening}\n\n${part}\n\n${text.slice(end)}`;
}

function summary(hosts: Host[], words: typeof english): string {
  const rows = (Object.keys(words.statuses) as Status[]).flatMap((status) => {
    const labels = hosts.filter((host) => host.status === status).map((host) => words.label(host.version, host.role));
    return labels.length > 0 ? [[labels.join(words.separator), words.statuses[status]]] : [];
  });
  return `${table(words.header, rows)}\n\n${words.link}`;
}

function details(hosts: Host[]): string {
  const overview = table(
    ["DSH", "Result", "Date", "Commit", "Platform", "Boot"],
    hosts.map((host) => [
      english.label(host.version, host.role),
      describe(host),
      host.date ?? "",
      shortCommit(host),
      host.platform ?? "",
      host.bootMs === undefined ? "" : `${(host.bootMs / 1000).toFixed(1)} s`,
    ]),
  );
  const checked = hosts.filter((host) => host.checks);
  const names = new Set(checked.flatMap((host) => Object.keys(host.checks ?? {})));
  const rows = [...names].map((name) => [name, ...checked.map((host) => describe(host.checks?.[name]))]);
  return rows.length > 0
    ? `${overview}\n\n${table(["Check", ...checked.map((host) => host.version)], rows)}`
    : overview;
}

function servers(): string {
  const rows = serverVersions.map(({ name, inCI }) => {
    const result = readResult(name);
    const { version = "", passed = "", date = "" } = result;
    return [name, version, describe(result), String(passed), date, shortCommit(result), inCI ? "yes" : "no"];
  });
  return table(["Server", "Version", "Result", "Tests passed", "Date", "Commit", "In CI"], rows);
}

function shortCommit({ commit = "" }: Result): string {
  return commit.replace(/^(\w{7})\w+/, "$1");
}

function describe({ status, reason }: Result = { status: "not run" }): string {
  return reason ? `${status}: ${reason}` : status;
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}
