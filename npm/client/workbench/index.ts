// The second bundle. It exports only components, which the first bundle draws through `lazily`.

export { Workbench } from "./frame.tsx";
