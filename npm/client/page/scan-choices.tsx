import { run } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Choices } from "../controls/inputs.tsx";
import { Busy, FailureCard, Notes } from "../controls/notices.tsx";
import { useLoaded } from "../task.ts";
import { t } from "../words/translate.ts";
import { type Draft, TextField } from "./form-fields.tsx";

export function ScanChoices({ workspace, ...draft }: Draft & { workspace: string }) {
  const { form, change } = draft;
  const { mise = false, candidate = 0 } = form;
  const {
    value: scan,
    busy,
    failure,
    reload,
  } = useLoaded((signal) => run("scan", { mise }, { workspace, signal }), [mise]);
  const again = (
    <Button
      look="link"
      onClick={() => {
        change({}); // what failed with the earlier scan is no longer of interest
        reload();
      }}
    >
      {t("scan.again")}
    </Button>
  );
  if (failure) {
    return (
      <>
        <FailureCard failure={failure} />
        {again}
      </>
    );
  }
  if (busy || !scan) return <Busy>{t("loading")}</Busy>;
  // The files may have changed since the user chose, and put another in that place.
  const chosen = scan.candidates.find(({ label }, place) => place + 1 === candidate && label === form.candidateLabel);
  return (
    <>
      <Choices
        look="rows"
        label={t("topic.candidate")}
        options={scan.candidates.map(({ label, file, name }, place) => [
          String(place + 1),
          `${label}\n${file} ${name}`,
        ])}
        value={chosen ? String(candidate) : ""}
        onChange={(number) =>
          change({
            candidate: Number(number),
            candidateLabel: scan.candidates[Number(number) - 1]?.label,
            // A login that was typed for one server must not go to another.
            user: "",
            password: "",
          })
        }
      />
      {chosen && (
        <div className="dbh-grid">
          <TextField {...draft} name="user" placeholder={t("scan.fromFile")} />
          <TextField
            {...draft}
            name="password"
            placeholder={chosen.lacksPassword ? "" : t("scan.fromFile")}
            hint={chosen.lacksPassword ? t("scan.placeholder") : undefined}
          />
        </div>
      )}
      {scan.candidates.length === 0 && <p>{t("scan.none")}</p>}
      <Notes notes={scan.notes} />
      {again}
      {scan.hasMise && (
        <Button look="link" onClick={() => change({ mise: !mise, candidate: 0 })}>
          {t(mise ? "method.scan" : "method.mise")}
        </Button>
      )}
    </>
  );
}
