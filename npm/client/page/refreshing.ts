import { useEffect } from "react";

const everyMs = 5000;

/** Reloads every few seconds while that is wanted, and the tab is in sight. */
export function useRefreshing(reload: () => void, isWanted: boolean): void {
  useEffect(() => {
    const timer = isWanted ? setInterval(() => document.hidden || reload(), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [reload, isWanted]);
}
