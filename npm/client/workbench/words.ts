import { translator } from "../words/translate.ts";

export const t = translator({
  en: {
    title: "Workbench",
    console: "Console",
    changes: "Changes",
    diagram: "Diagram",
    health: "Health",
    close: "Close the workbench",
  },
  zh: {
    title: "工作台",
    console: "控制台",
    changes: "变更",
    diagram: "关系图",
    health: "健康状况",
    close: "关闭工作台",
  },
});
