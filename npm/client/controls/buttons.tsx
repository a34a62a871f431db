import { type ButtonHTMLAttributes, type ReactNode, useEffect, useState } from "react";
import { t } from "../words/translate.ts";
import { Icon, type IconName } from "./icon.tsx";

type Attributes = ButtonHTMLAttributes<HTMLButtonElement>;

export function Button({
  look = "plain",
  ...attributes
}: Attributes & { look?: "plain" | "primary" | "danger" | "link" }) {
  return <button type="button" className={`dbh-button dbh-${look}`} {...attributes} />;
}

export function IconButton({ icon, label, children, ...attributes }: Attributes & { icon: IconName; label: string }) {
  return (
    <button type="button" className="dbh-icon-button" aria-label={label} title={label} {...attributes}>
      {children}
      <Icon name={icon} />
    </button>
  );
}

const copiedForMs = 1500;

export function CopyButton(props: { text: string; label: string; icon?: IconName; children?: ReactNode }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), copiedForMs) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <IconButton
      icon={copied ? "check" : (props.icon ?? "copy")}
      label={copied ? t("copied") : props.label}
      onClick={async () => setCopied(await copy(props.text))}
    >
      {props.children}
    </IconButton>
  );
}

export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API over plain HTTP, which is how a phone reaches DSH.
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}
