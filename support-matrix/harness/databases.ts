// Real database servers with the fixture loaded, started by the same code as for the Go tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildGo } from "../../toolchain/build.ts";
import { cache, root } from "../../toolchain/paths.js";
import { provideDatabaseServers } from "../../toolchain/provision.ts";

export const engines = ["postgres", "mariadb", "mysql", "sqlite"] as const;

export type Engine = (typeof engines)[number];

export interface Database {
  url: string;
  /** Random, like the password, so that a leak can be searched for. Both are empty for SQLite. */
  user: string;
  password: string;
  /** The native client's command line. */
  client: [string, ...string[]];
  /** The PEM files of a server that offers TLS. */
  certificates: Record<"CA" | "OtherCA" | "ClientCert" | "ClientKey", string> | null;
}

/** A real OpenSSH server on loopback that takes a password or a key. Starting one needs root. */
export interface Bastion {
  port: number;
  user: string;
  password: string;
  /** The private key's file. */
  key: string;
  /** A name for the loopback address that only the bastion can resolve. */
  privateHost: string;
  /** For a bastion that asks for one after the password. Each works once, and in this order. */
  codes: string[];
}

type Servers = Record<Engine | "postgres-tls", Database> & Record<"sshd" | "sshd-code", Bastion>;

export async function startDatabases<Name extends keyof Servers = Engine>(names?: Name[]) {
  provideDatabaseServers();
  const program = join(cache, "bin", "testdb-serve");
  buildGo("./internal/testdb/serve", program);

  // It stops the servers when its stdin closes, so they also end if this process is killed.
  const serve = spawn(program, names ?? engines, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(serve, "exit");
  for await (const line of createInterface(serve.stdout)) {
    return {
      databases: JSON.parse(line) as Pick<Servers, Name>,
      async [Symbol.asyncDispose]() {
        serve.stdin.end();
        await exited;
      },
    };
  }
  throw new Error("The database servers did not start.");
}

/** What a model may know of a server: all but the password. */
export function publicFacts({ url, user }: Database) {
  const { hostname, port, pathname } = new URL(url);
  return { host: hostname, port: Number(port), database: pathname.slice(1), user };
}

/** Runs SQL with the engine's own client, which prints a line per row and no header. */
export function nativeSql({ client: [program, ...args] }: Database, sql: string): string {
  return execFileSync(program, args, { input: sql, stdio: "pipe", encoding: "utf8" }).trim();
}
