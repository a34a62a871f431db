// How often a cold read waits for the server, which is what a distant database costs.

import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { engines } from "../../support-matrix/harness/databases.ts";
import { type Contender, Server } from "./contender.ts";
import type { Rig } from "./rig.ts";
import { tenRows } from "./sales.ts";
import { printHead, printRow, sideBySide } from "./table.ts";

/** Long enough that all which a client sends without waiting has come before the reply. */
export const delayMs = 50;

export async function roundTrips(rig: Rig): Promise<void> {
  const title = `Client round trips in a cold read without TLS, with each reply delayed by ${delayMs} ms`;
  printHead(title, ["Engine", ...sideBySide.slice(0, 2)]);
  for (const engine of engines.filter((engine) => engine !== "sqlite")) {
    const { pair, expected } = tenRows(rig, engine);
    await using proxy = await delayingProxy(rig.databases[engine].url);
    rig.connect(engine, proxy.url);

    async function count(contender: Contender): Promise<number> {
      const before = proxy.trips();
      await using server = new Server(contender);
      await server.initialize();
      await server.call(expected);
      return proxy.trips() - before;
    }
    printRow([engine, await count(pair[0]), await count(pair[1])]);
  }
}

/** A round trip starts when a client speaks for the first time, or after a reply. */
export async function delayingProxy(target: string) {
  const url = new URL(target);
  const address = { host: url.hostname, port: Number(url.port), noDelay: true };
  let trips = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect(address);
    let waiting = false;
    client.on("data", (chunk) => {
      if (!waiting) trips++;
      waiting = true;
      server.write(chunk);
    });
    server.on("data", (chunk) =>
      setTimeout(() => {
        waiting = false;
        client.write(chunk);
      }, delayMs),
    );
    // Either end may be gone before a delayed reply is due.
    client.on("error", () => {}).on("close", () => server.destroy());
    server.on("error", () => {}).on("close", () => setTimeout(() => client.destroy(), delayMs));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  url.port = String((proxy.address() as AddressInfo).port);
  url.search = "sslmode=disable";
  return { url: url.href, trips: () => trips, [Symbol.asyncDispose]: () => proxy[Symbol.asyncDispose]() };
}
