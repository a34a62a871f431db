import type { Engine } from "../../host/binary-operations.ts";
import { Select } from "../controls/inputs.tsx";

interface EngineSelectProps {
  engines: Engine[];
  value: string;
  onChange(name: string): void;
}

export function EngineSelect({ engines, ...props }: EngineSelectProps) {
  const options = engines.map(({ name, title }): [string, string] => [name, title]);
  // A select shows its first option for a value that it lacks, as if that one had been chosen.
  if (!engines.some(({ name }) => name === props.value)) options.unshift([props.value, props.value]);
  return <Select options={options} {...props} />;
}
