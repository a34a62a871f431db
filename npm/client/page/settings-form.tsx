import { useState } from "react";
import type { Overview, Settings, SomeSettings } from "../../host/binary-operations.ts";
import { run } from "../channel.ts";
import { Field, Switch, TextInput } from "../controls/inputs.tsx";
import { Failure } from "../controls/notices.tsx";
import { t } from "../words/translate.ts";

const switches = ["enabled", "showSidebarEntry", "announceAccessPolicy"] as const;

export function SettingsForm({ overview: { settings, pinned }, onChanged }: { overview: Overview; onChanged(): void }) {
  const [failure, setFailure] = useState<string>();

  // Not a task, which would be stopped when the user leaves a field by leaving the page.
  function change(some: SomeSettings): void {
    setFailure(undefined);
    run("settings", some).then(onChanged, (error: Error) => setFailure(error.message));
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
          onSave={(text) => change({ defaultMaxRows: Number(text) })}
        />
      </Field>
      <Field {...described("exportDir")}>
        <SavedOnLeaving
          type="text"
          saved={settings.exportDir}
          disabled={"exportDir" in pinned}
          onSave={(exportDir) => change({ exportDir })}
        />
      </Field>
      <Failure text={failure} />
    </div>
  );
}

/** Shows what is typed until Enter or the loss of focus, and after that the setting as it takes effect. */
function SavedOnLeaving({
  saved,
  onSave,
  ...attributes
}: {
  type: string;
  saved: string;
  disabled: boolean;
  onSave(text: string): void;
}) {
  const [typed, setTyped] = useState<string>();
  function save(): void {
    if (typed !== undefined && typed !== saved) onSave(typed);
    setTyped(undefined);
  }
  return (
    <TextInput
      {...attributes}
      value={typed ?? saved}
      onChange={setTyped}
      onBlur={save}
      onKeyDown={({ key }) => key === "Enter" && save()}
    />
  );
}
