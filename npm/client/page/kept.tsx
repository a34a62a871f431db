import type { Connection, Engine } from "../../host/binary-operations.ts";
import { Field, Switch } from "../controls/inputs.tsx";
import { t, translated } from "../words/translate.ts";
import type { Draft } from "./form-fields.tsx";
import type { Method } from "./form-method.ts";

type KeptProps = Draft & { connection: Connection; method: Method; engine?: Engine };

/** Says what an edit keeps of the stored connection, where no field in sight shows it. */
export function Kept({ connection: { options }, method, engine, form, change, lost }: KeptProps) {
  const advanced = [
    form.sslMode && t("labelled", { label: t("field.sslMode"), value: translated(`tls.${form.sslMode}`) ?? "" }),
    form.searchPath && t("labelled", { label: t("field.searchPath"), value: form.searchPath }),
  ].filter(Boolean);
  return (
    <>
      {!engine?.isFile && lost && <p className="dbh-warning dbh-remarks">{t(`form.lost.${lost}`)}</p>}
      {!engine?.isFile && !lost && <small>{t("form.keptHint")}</small>}
      {method !== "fields" && advanced.length > 0 && (
        <small>{t("form.keptAdvanced", { values: advanced.join(" · ") })}</small>
      )}
      {options.length > 0 && (
        <Field look="line" label={t("form.keepOptions", { options: options.join(", ") })} hint={t("form.optionsHint")}>
          <Switch value={!form.dropOptions} onChange={(keep) => change({ dropOptions: !keep })} />
        </Field>
      )}
    </>
  );
}
