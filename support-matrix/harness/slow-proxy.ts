// A slow way to a database on loopback: while it is held, new connections wait.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export async function startSlowProxy(databasePort: number) {
  const sockets = new Set<Socket>();
  let gate = Promise.resolve();
  const server = createServer(async (client) => {
    sockets.add(client.on("error", () => {}));
    await gate;
    const database = connect(databasePort, "127.0.0.1").on("error", () => client.destroy());
    sockets.add(database);
    client.pipe(database).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    /** `reached` resolves once a connection is waiting. */
    hold(): { reached: Promise<unknown>; release(): void } {
      const { promise, resolve } = Promise.withResolvers<void>();
      gate = promise;
      return { reached: once(server, "connection"), release: resolve };
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
