import type { Connection } from "../../host/binary-operations.ts";
import type { Place } from "../../host/page-protocol.ts";
import { run } from "../channel.ts";
import { useLoaded } from "../task.ts";
import { shareBriefly } from "./sharing.ts";

export const connectionsAt = shareBriefly(
  (place: Place): Promise<Connection[]> =>
    run("connections", {}, place).then(
      ({ connections }) => connections,
      () => [],
    ),
);

/** The connection that the model means by a handle or a name, once it is known. */
export function useConnection(source: string | undefined, place: Place): Connection | undefined {
  const { value: all } = useLoaded(async () => (source ? connectionsAt(place) : []), [source]);
  return all?.find(({ handle, env }) => handle === source || env === source);
}
