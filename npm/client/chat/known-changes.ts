// Lets every list of changes and every write's card follow an undo, in this tab and in the others.

import { useEffect, useState } from "react";

const channelName = "dsh-dbhub-live/changes";

export function noteChange(): void {
  const channel = new BroadcastChannel(channelName);
  channel.postMessage(null);
  channel.close();
}

/** A number that grows with each undo. */
export function useChangesNoted(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const channel = new BroadcastChannel(channelName);
    channel.onmessage = () => setCount((earlier) => earlier + 1);
    return () => channel.close();
  }, []);
  return count;
}
