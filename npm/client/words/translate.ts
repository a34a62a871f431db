import type { Text } from "../../host/binary-operations.ts";
import { Store } from "../store.ts";
import { en } from "./en.ts";
import { zh } from "./zh.ts";

export type Key = keyof typeof en;

const dictionaries = { en, zh };

export const language = new Store<keyof typeof dictionaries>("en");

/** Gives the `t` of some words. A text with a bar in it has two forms: for a `count` of one, and for any other. */
export function translator<Name extends string>(words: {
  en: Record<Name, string>;
  zh: Record<NoInfer<Name>, string>;
}) {
  return (key: Name, values: Record<string, string | number> = {}): string => {
    const [one = "", other = one] = words[language.get()][key].split("|");
    return (values.count === 1 ? one : other).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
}

export const t = translator(dictionaries);

/** Picks the user's language from a text that the binary or the shim has worded. */
export function say(text: Text): string {
  return text[language.get()];
}

/** For a key made from the binary's words, some of which may have no translation. */
export function translated(key: string): string | undefined {
  return Object.hasOwn(en, key) ? t(key as Key) : undefined;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000
    ? t("time.milliseconds", { count: milliseconds })
    : t("time.seconds", { count: (milliseconds / 1000).toFixed(1) });
}

export function moment(time: string): string {
  const format = {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hour12: false,
  } as const;
  return new Date(time).toLocaleString(language.get(), format);
}
