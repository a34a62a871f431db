import chat from "./chat.css";
import controls from "./controls.css";
import dialog from "./dialog.css";
import editor from "./editor.css";
import list from "./list.css";
import page from "./page.css";

export function addStyles(unloaded: AbortSignal): void {
  const style = document.createElement("style");
  style.textContent = [controls, dialog, editor, page, list, chat].join("\n");
  document.head.append(style);
  unloaded.addEventListener("abort", () => style.remove());
}
