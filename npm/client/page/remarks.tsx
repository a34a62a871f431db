import type { Saved } from "../../host/binary-operations.ts";
import { say, t } from "../words/translate.ts";

/** What a connection string asked for that the user would not expect: less access, or options that go unused. */
export function Remarks({ ignored, readOnly }: Pick<Saved, "ignored" | "readOnly">) {
  if (!ignored && !readOnly) return null;
  return (
    <div className="dbh-warning dbh-remarks" role="status">
      {readOnly && <p>{t("remarks.readOnly")}</p>}
      {ignored && <p>{t("remarks.ignored", { names: say(ignored) })}</p>}
    </div>
  );
}
