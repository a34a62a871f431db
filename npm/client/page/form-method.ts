// The three ways to describe a connection, and which fields belong to each.

import type { ConnectionForm } from "../../host/binary-operations.ts";

export const methods = ["string", "fields", "scan"] as const;

export type Method = (typeof methods)[number];

type Name = keyof ConnectionForm;

export const tlsFiles = ["caFile", "certFile", "keyFile"] as const;

const ownFields: Record<Method, Name[]> = {
  string: ["url"],
  fields: ["type", "host", "port", "database", "user", "password", "searchPath", "sslMode", ...tlsFiles],
  scan: ["candidate", "candidateLabel", "mise"],
};

/** Leaves out what was typed for another method, engine or kind of SSH login, and is now out of sight. */
export function shownFields(form: Partial<ConnectionForm>, method: Method): Partial<ConnectionForm> {
  const hidden: string[] = methods.flatMap((other) => (other === method ? [] : ownFields[other]));
  if (method === "fields" && form.type === "sqlite") hidden.push("host", "port", "user", "password");
  if (form.sshAuth === "password") hidden.push("sshKeyPath", "sshPassphrase");
  if (form.sshAuth === "key") hidden.push("sshPassword");
  return Object.fromEntries(Object.entries(form).filter(([name]) => !hidden.includes(name)));
}
