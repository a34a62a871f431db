// The second bundle. It exports only components, which the first bundle draws through `lazily`.

export { Chart } from "./chart/chart.tsx";
export { Workbench } from "./frame.tsx";
