import { type KeyboardEvent, useRef, useState } from "react";
import type { Failure, Overview, Settings, SomeSettings } from "../../host/binary-operations.ts";
import { failureOf } from "../../host/failure.ts";
import { run } from "../channel.ts";
import { Field, Switch, TextInput } from "../controls/inputs.tsx";
import { FailureCard } from "../controls/notices.tsx";
import { t } from "../words/translate.ts";

const switches = ["enabled", "showSidebarEntry", "announceAccessPolicy"] as const;

export function SettingsForm({ overview: { settings, pinned }, onChanged }: { overview: Overview; onChanged(): void }) {
  const [failure, setFailure] = useState<Failure>();

  // Not a task, which would be stopped when the user leaves a field by leaving the page.
  async function change(some: SomeSettings): Promise<boolean> {
    setFailure(undefined);
    try {
      await run("settings", some);
      onChanged();
      return true;
    } catch (error) {
      setFailure(failureOf(error));
      return false;
    }
  }
  function described(name: keyof Settings) {
    const hint = t(name in pinned ? "setting.pinned" : `setting.${name}.hint`);
    return { look: "line", label: t(`setting.${name}`), hint } as const;
  }

  return (
    <div className="dbh-settings">
      {switches.map((name) => (
        <Field key={name} {...described(name)}>
          <Switch value={settings[name]} disabled={name in pinned} onChange={(value) => change({ [name]: value })} />
        </Field>
      ))}
      <Field {...described("defaultMaxRows")}>
        <SavedOnLeaving
          type="number"
          saved={String(settings.defaultMaxRows)}
          disabled={"defaultMaxRows" in pinned}
          onType={() => setFailure(undefined)}
          // The binary refuses 0 with the range, which also suits what is no whole number.
          onSave={(text) => change({ defaultMaxRows: Number.isSafeInteger(Number(text)) ? Number(text) : 0 })}
        />
      </Field>
      <Field {...described("exportDir")}>
        <SavedOnLeaving
          type="text"
          saved={settings.exportDir}
          disabled={"exportDir" in pinned}
          onType={() => setFailure(undefined)}
          onSave={(exportDir) => change({ exportDir })}
        />
      </Field>
      <FailureCard failure={failure} />
    </div>
  );
}

/** Shows what is typed until Enter, Escape or the loss of focus has saved it, and then the setting as it takes effect. */
function SavedOnLeaving({
  saved,
  onType,
  onSave,
  ...attributes
}: {
  type: string;
  saved: string;
  disabled: boolean;
  onType(): void;
  onSave(text: string): Promise<boolean>;
}) {
  const [typed, setTyped] = useState<string>();
  const refused = useRef<string>();
  async function save(): Promise<void> {
    if (typed === undefined) return;
    if (typed !== saved && !(await onSave(typed))) refused.current = typed;
    else setTyped((current) => (current === typed ? undefined : current));
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    // On Escape DSH would close Settings, before the user could see whether the value was taken.
    if (typed !== undefined && typed !== refused.current) event.stopPropagation();
    void save();
  }
  return (
    <TextInput
      {...attributes}
      value={typed ?? saved}
      onChange={(text) => {
        refused.current = undefined;
        onType();
        setTyped(text);
      }}
      onBlur={save}
      onKeyDown={onKeyDown}
    />
  );
}
