import { Store } from "../store.ts";

/** The folder of the conversation that is open in DSH, if any. */
export const currentFolder = new Store<string | undefined>(undefined);
