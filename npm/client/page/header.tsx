// The title, the version and the way to a newer one. A check that fails is never shown as an error.

import { useState } from "react";
import type { Upgrade } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Button, CopyButton, IconButton } from "../controls/buttons.tsx";
import { useLoaded } from "../task.ts";
import { t } from "../words/translate.ts";

export function Header({ version }: { version?: string }) {
  const [checksAsked, setChecksAsked] = useState(0);
  const [showsSteps, setShowsSteps] = useState(false);
  const { value: news, busy } = useLoaded(
    (signal) => run("checkUpdate", { now: checksAsked > 0 }, { signal }),
    [checksAsked],
  );
  const upgrade = news?.upgrade;

  return (
    <>
      <header className="dbh-header">
        <h2>{t("title")}</h2>
        <small className="dbh-grow">dsh-dbhub-live {version}</small>
        {upgrade && (
          <Button look="link" aria-expanded={showsSteps} onClick={() => setShowsSteps(!showsSteps)}>
            {t("update.available", { version: upgrade.version })}
          </Button>
        )}
        {!upgrade && checksAsked > 0 && !busy && (
          <small role="status">{t(news?.known ? "update.current" : "update.unknown")}</small>
        )}
        <IconButton
          icon={busy && checksAsked > 0 ? "spinner" : "refresh"}
          label={t("update.check")}
          onClick={() => setChecksAsked(checksAsked + 1)}
        />
      </header>
      {upgrade && showsSteps && <UpgradeSteps {...upgrade} />}
    </>
  );
}

function UpgradeSteps({ command, spec, notesUrl }: Upgrade) {
  return (
    <div className="dbh-card">
      <p>{t("update.web")}</p>
      <CopyButton text={command} label={t("update.copyCommand")}>
        <code>{command}</code>
      </CopyButton>
      <p>{t("update.desktop")}</p>
      <CopyButton text={spec} label={t("update.copySpec")}>
        <code>{spec}</code>
      </CopyButton>
      <a className="dbh-link" href={notesUrl} target="_blank" rel="noreferrer">
        {t("update.notes")}
      </a>
    </div>
  );
}
