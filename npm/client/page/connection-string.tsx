// The field for a connection string, which hides it until asked, and says what the binary reads in it.

import { useState } from "react";
import type { Reading } from "../../host/binary-operations.ts";
import type { Place } from "../../host/page-protocol.ts";
import { run } from "../channel.ts";
import { IconButton } from "../controls/buttons.tsx";
import { TextInput } from "../controls/inputs.tsx";
import { useLoaded } from "../task.ts";
import { say, t, translated } from "../words/translate.ts";

interface StringProps {
  value: string;
  onChange(value: string): void;
  /** Where a relative path starts. */
  place: Place;
  id?: string;
  "data-autofocus"?: boolean;
}

const typingPauseMs = 250;

export function ConnectionString({ value, onChange, place, ...attributes }: StringProps) {
  const [isShown, setShown] = useState(false);
  const [wasPasted, setPasted] = useState(true);
  // Half a string may be read with its account as the host, so one that is being typed unseen is not read back.
  const url = isShown || wasPasted ? value.trim() : "";
  const read = useLoaded(
    async (signal) => {
      if (!url) return undefined;
      if (!wasPasted) await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
      return { url, reading: await run("readString", { url }, { ...place, signal }) };
    },
    [url, place.workspace],
  );
  const reading = read.value?.url === url ? read.value.reading : undefined;

  return (
    <>
      <span className="dbh-revealable">
        <TextInput
          secret={!isShown}
          placeholder="postgres://account:password@host:5432/database"
          value={value}
          onChange={(text) => {
            setPasted(text.length > 1 && !isOneKeyAway(text, value));
            onChange(text);
          }}
          {...attributes}
        />
        <IconButton
          icon={isShown ? "hide" : "show"}
          label={t(isShown ? "string.hide" : "string.show")}
          onClick={() => setShown(!isShown)}
        />
      </span>
      <small className="dbh-reading" aria-live="polite">
        {reading && <ReadAs {...reading} />}
        {read.failure && <span className="dbh-warning">{say(read.failure.text)}</span>}
        {!reading && !read.failure && t(value && !url ? "string.unread" : "string.hint")}
      </small>
    </>
  );
}

function isOneKeyAway(a: string, b: string): boolean {
  return a.slice(0, -1) === b || b.slice(0, -1) === a;
}

function ReadAs({ label, engine, hasAccount, hasPassword, sslMode, searchPath, options, readOnly }: Reading) {
  const particulars = [
    engine.title,
    !engine.isFile && t(hasAccount ? "string.account" : "string.noAccount"),
    !engine.isFile && t(hasPassword ? "string.password" : "string.noPassword"),
    sslMode && t("labelled", { label: "TLS", value: translated(`tls.${sslMode}`) ?? sslMode }),
    searchPath && t("labelled", { label: t("field.searchPath"), value: searchPath }),
    readOnly && t("access.read-only"),
    ...options,
  ];
  return (
    <>
      <span>
        {t("string.readAs")} <code>{label}</code>
      </span>
      <span>{particulars.filter(Boolean).join(" · ")}</span>
    </>
  );
}
