import type { Connection } from "../../host/binary-operations.ts";
import { Select } from "../controls/inputs.tsx";
import { t } from "../words/translate.ts";

export type Access = Connection["access"];

const levels: Access[] = ["read-only", "ask", "write"];

export function AccessSelect(props: {
  value: Access;
  onChange(access: Access): void;
  disabled?: boolean;
  "aria-label"?: string;
}) {
  const options = levels.map((level) => [level, t(`access.${level}`)] as const);
  return <Select title={t(`access.${props.value}.hint`)} options={options} {...props} />;
}
