import type { Settings } from "../host/binary-operations.ts";
import { Store } from "./store.ts";

export const isInSidebar = new Store(false);

/** Without settings the entry is shown, since it leads to the page that says why they cannot be read. */
export function updateSidebar(settings?: Settings): void {
  isInSidebar.set(!settings || (settings.enabled && settings.showSidebarEntry));
}
