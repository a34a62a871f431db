import { Select } from "../../controls/inputs.tsx";
import { t as pageWords } from "../../words/translate.ts";
import { t } from "./words.ts";

const limits = [100, 1000, 10_000];

export function RowLimit({ value, onChange }: { value: number; onChange(rows: number): void }) {
  return (
    <Select
      aria-label={t("limit")}
      options={limits.map((count) => [String(count), pageWords("result.rows", { count: count.toLocaleString("en") })])}
      value={String(value)}
      onChange={(rows) => onChange(Number(rows))}
    />
  );
}
