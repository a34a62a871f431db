// Loads the second bundle, workbench/, when one of its components is first drawn.

import type { ComponentProps, ComponentType, ReactNode } from "react";
import { codedError } from "../host/failure.ts";
import { workbenchPath } from "../host/page-protocol.ts";
import { Loading } from "./controls/notices.tsx";
import { useLoaded } from "./task.ts";

type Bundle = typeof import("./workbench/index.ts");

type Factory = (require: (path: string) => unknown) => Bundle;

/** The modules of this bundle that the second imports, by path. The build fills it. */
export const lentModules = new Map<string, unknown>();

let loading: Promise<Bundle> | undefined;

/** Stands for a component that workbench/index.ts exports. `Waiting` goes round what is shown until it has come. */
export function lazily<Name extends keyof Bundle>(name: Name, Waiting?: ComponentType<{ children: ReactNode }>) {
  return function Lazy(props: ComponentProps<Bundle[Name]>) {
    const { value: bundle, failure, reload } = useLoaded(() => (loading ??= load()), []);
    if (bundle) {
      const Component = bundle[name] as unknown as ComponentType<object>;
      return <Component {...props} />;
    }
    const state = <Loading failure={failure} reload={reload} />;
    return Waiting ? <Waiting>{state}</Waiting> : state;
  };
}

/** By a script from DSH's own origin, as DSH loads its plugins, so that any content policy that allows them allows it. */
async function load(): Promise<Bundle> {
  const script: HTMLScriptElement & { factory?: Factory } = document.createElement("script");
  script.src = workbenchPath.slice(1);
  await new Promise((settle) => {
    script.onload = script.onerror = settle;
    document.head.append(script);
  });
  script.remove();
  if (script.factory) return script.factory((path) => lentModules.get(path) ?? notLoaded());
  return notLoaded();
}

function notLoaded(): never {
  loading = undefined;
  throw codedError("HOST_UNREACHABLE", {
    en: "the workbench could not be loaded. Check that DSH is running. After an update, restart it and reload this page.",
    zh: "无法加载工作台。请确认 DSH 正在运行。如果刚更新过，请重启 DSH 并刷新本页。",
  });
}
