// The three ways to describe a connection, and which fields belong to each.

import type { ConnectionForm, Engine } from "../../host/binary-operations.ts";

export const methods = ["string", "fields", "scan"] as const;

export type Method = (typeof methods)[number];

type Name = keyof ConnectionForm;

export const tlsFiles = ["caFile", "certFile", "keyFile"] as const;

const ownFields: Record<Method, Name[]> = {
  string: ["url"],
  fields: ["type", "host", "port", "database", "user", "password"],
  scan: ["candidate", "candidateLabel", "mise", "user", "password"],
};

/** Leaves out what was typed for another method, engine or kind of SSH login, and is now out of sight. */
export function shownFields(form: Partial<ConnectionForm>, method: Method, engine?: Engine): Partial<ConnectionForm> {
  const hidden: string[] = Object.values(ownFields)
    .flat()
    .filter((name) => !ownFields[method].includes(name));
  // Beside a string or a scan, only a stored connection shows these.
  if (method !== "fields" && form.original === undefined) hidden.push("searchPath", "sslMode", ...tlsFiles);
  if (method === "fields" && engine?.isFile) hidden.push("host", "port", "user", "password");
  if (form.sshAuth === "password") hidden.push("sshKeyPath", "sshPassphrase");
  if (form.sshAuth === "key") hidden.push("sshPassword");
  return Object.fromEntries(Object.entries(form).filter(([name]) => !hidden.includes(name)));
}

/** Why blank fields no longer stand for the stored login: another server, or another account. */
export type LostLogin = "server" | "account";

/** Only for wording the form. The binary decides, and it alone can read a string. */
export function lostLogin(shown: Partial<ConnectionForm>, stored: Partial<ConnectionForm>): LostLogin | undefined {
  const destination = ["type", "host", "port", "sshHost", "sshPort", "sshProxyJump"] as const;
  if (destination.some((name) => name in shown && shown[name]?.trim() !== stored[name])) return "server";
  return shown.user || shown.sshUser ? "account" : undefined;
}
