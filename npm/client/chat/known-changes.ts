// Lets every list of changes and every write's card follow an undo, in this tab and in the others.

import { useEffect, useState } from "react";
import type { Change } from "../../host/binary-operations.ts";
import type { Place } from "../../host/page-protocol.ts";
import { run } from "../channel.ts";
import { useLoaded } from "../task.ts";
import { shareBriefly } from "./sharing.ts";

const channelName = "dsh-dbhub-live/changes";

export function noteChange(): void {
  const channel = new BroadcastChannel(channelName);
  channel.postMessage(Math.random());
  channel.close();
}

/** A number that is another after each undo. */
export function useChangesNoted(): number {
  const [mark, setMark] = useState(0);
  useEffect(() => {
    const channel = new BroadcastChannel(channelName);
    channel.onmessage = ({ data }: MessageEvent<number>) => setMark(data);
    return () => channel.close();
  }, []);
  return mark;
}

const listChanges = shareBriefly(
  (source: string, place: Place, _mark: number): Promise<Change[]> =>
    run("changes", { source }, place).then(
      ({ changes }) => changes,
      () => [],
    ),
);

export function useIsUndone(source: string, place: Place, id: string): boolean {
  const mark = useChangesNoted();
  const { value: changes } = useLoaded(() => listChanges(source, place, mark), [source, mark]);
  return Boolean(changes?.find((change) => change.id === id)?.undoneBy);
}
