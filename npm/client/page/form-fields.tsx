import type { ReactNode } from "react";
import type { ConnectionForm, Engine } from "../../host/binary-operations.ts";
import { Field, Select, Switch, TextInput } from "../controls/inputs.tsx";
import { type Key, t } from "../words/translate.ts";
import { EngineSelect } from "./engine-select.tsx";
import { type LostLogin, tlsFiles } from "./form-method.ts";

export type Form = Partial<ConnectionForm>;

export interface Draft {
  form: Form;
  change(some: Form): void;
  lost?: LostLogin;
}

type TextName = {
  [Name in keyof ConnectionForm]: ConnectionForm[Name] extends string
    ? `field.${Name}` extends Key
      ? Name
      : never
    : never;
}[keyof ConnectionForm];

const secrets: TextName[] = ["password", "sshPassword", "sshPassphrase"];

/** These come back blank from the binary, which keeps them for a form that leaves them so. */
const login: TextName[] = ["user", "password", "sshUser", "sshPassword", "sshPassphrase"];

const tlsModes = ["disable", "require", "verify-ca", "verify-full"] as const;

type TextFieldProps = Draft & { name: TextName; label?: string; hint?: string; placeholder?: string; look?: "whole" };

export function TextField({ form, change, lost, name, label, hint, look, ...attributes }: TextFieldProps) {
  const isKept = !lost || (lost === "account" && !secrets.includes(name));
  return (
    <Field label={label ?? t(`field.${name}`)} hint={hint} look={look}>
      <TextInput
        secret={secrets.includes(name)}
        placeholder={form.original && login.includes(name) && isKept ? t("form.kept") : undefined}
        value={form[name] ?? ""}
        onChange={(value) => change({ [name]: value })}
        {...attributes}
      />
    </Field>
  );
}

export function ServerFields({ engines, engine, ...draft }: Draft & { engines: Engine[]; engine?: Engine }) {
  const { form, change } = draft;
  const place = form.passwordEnv || form.passwordRef;
  return (
    <div className="dbh-grid">
      <Field label={t("field.type")}>
        <EngineSelect engines={engines} value={form.type ?? ""} onChange={(type) => change({ type })} />
      </Field>
      {engine?.isFile ? (
        <TextField {...draft} name="database" label={t("field.file")} look="whole" />
      ) : (
        <>
          <TextField {...draft} name="database" />
          <TextField {...draft} name="host" />
          <TextField {...draft} name="port" placeholder={t("form.default")} />
          <TextField {...draft} name="user" />
          <TextField {...draft} name="password" {...(place && { placeholder: t("form.passwordFrom", { place }) })} />
        </>
      )}
    </div>
  );
}

/** The engine of a new connection is not known from a string or a scan, which bring their own TLS and search path. */
export function AdvancedFields({ engine, ...draft }: Draft & { engine?: Engine }) {
  const { form, change } = draft;
  return (
    <>
      <Group title={t("form.tunnel")}>
        <TextField {...draft} name="sshHost" hint={t("form.tunnelHint")} />
        <TextField {...draft} name="sshPort" placeholder="22" />
        <TextField {...draft} name="sshUser" />
        <Field label={t("field.sshAuth")}>
          <Select
            options={[
              ["", t("sshAuth.any")],
              ["key", t("sshAuth.key")],
              ["password", t("sshAuth.password")],
            ]}
            value={form.sshAuth ?? ""}
            onChange={(sshAuth) => change({ sshAuth })}
          />
        </Field>
        {form.sshAuth !== "password" && <TextField {...draft} name="sshKeyPath" placeholder={t("form.default")} />}
        {form.sshAuth !== "password" && <TextField {...draft} name="sshPassphrase" />}
        {form.sshAuth !== "key" && <TextField {...draft} name="sshPassword" />}
        <TextField {...draft} name="sshProxyJump" placeholder="account@host:22" />
      </Group>
      {engine && !engine.isFile && (
        <Group title="TLS">
          <Field label={t("field.sslMode")}>
            <Select
              options={[["", t("tls.prefer")], ...tlsModes.map((mode) => [mode, t(`tls.${mode}`)] as const)]}
              value={form.sslMode ?? ""}
              onChange={(sslMode) => change({ sslMode })}
            />
          </Field>
          {tlsFiles.map((name) => (
            <TextField key={name} {...draft} name={name} />
          ))}
        </Group>
      )}
      <Group title={t("form.elsewhere")}>
        <TextField {...draft} name="passwordEnv" />
        <TextField {...draft} name="passwordRef" />
      </Group>
      <Group title={t("form.session")}>
        <TextField {...draft} name="readTimeout" placeholder="60s" />
        <TextField {...draft} name="writeTimeout" placeholder="120s" />
        {engine?.hasSearchPath && <TextField {...draft} name="searchPath" look="whole" />}
        <Field look="line" label={t("field.keepWarm")} hint={t("form.keepWarmHint")}>
          <Switch value={form.keepWarm ?? false} onChange={(keepWarm) => change({ keepWarm })} />
        </Field>
      </Group>
    </>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset>
      <legend>{title}</legend>
      <div className="dbh-grid">{children}</div>
    </fieldset>
  );
}
