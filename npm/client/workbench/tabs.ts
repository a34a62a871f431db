import type { ComponentType } from "react";
import type { Connection } from "../../host/binary-operations.ts";
import type { Destination } from "../open-workbench.tsx";
import { ChangesTab } from "./changes/changes.tsx";
import { Console } from "./console/console.tsx";
import { DiagramTab } from "./diagram/diagram.tsx";
import { HealthTab } from "./health/health.tsx";

export type TabName = NonNullable<Destination["tab"]>;

export interface TabProps {
  workspace: string;
  connection: Connection;
  /** Where in this tab the user last asked to be. Each asking is a new object. */
  destination: Destination;
  /** A tab stays mounted once it has been seen, so that it keeps its state and its work goes on. */
  isShown: boolean;
  go(destination: Destination): void;
}

/** In the order in which they are offered. */
export const tabs: [TabName, ComponentType<TabProps>][] = [
  ["console", Console],
  ["changes", ChangesTab],
  ["diagram", DiagramTab],
  ["health", HealthTab],
];
