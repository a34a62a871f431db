import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Choices } from "../controls/inputs.tsx";
import { Busy, Failure, Notes } from "../controls/notices.tsx";
import { useLoaded } from "../task.ts";
import { t } from "../words/translate.ts";
import type { Draft } from "./form-fields.tsx";

export function ScanChoices({ workspace, form: { mise = false, candidate }, change }: Draft & { workspace: string }) {
  const { value: scan, busy, failure } = useLoaded((signal) => run("scan", { mise }, { workspace, signal }), [mise]);
  if (failure) return <Failure text={failure} />;
  if (busy || !scan) return <Busy>{t("loading")}</Busy>;
  return (
    <>
      <Choices
        look="rows"
        label={t("topic.candidate")}
        options={scan.candidates.map(({ label, file, name }, place) => [
          String(place + 1),
          `${label}\n${file} ${name}`,
        ])}
        value={String(candidate)}
        onChange={(number) =>
          change({ candidate: Number(number), candidateLabel: scan.candidates[Number(number) - 1]?.label })
        }
      />
      {scan.candidates.length === 0 && <p>{t("scan.none")}</p>}
      <Notes notes={scan.notes} />
      {scan.hasMise && (
        <Button look="link" onClick={() => change({ mise: !mise, candidate: 0 })}>
          {t(mise ? "method.scan" : "method.mise")}
        </Button>
      )}
    </>
  );
}
