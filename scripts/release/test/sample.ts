import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

export const query = "SELECT name FROM fruit";
export const row = /\["quince"\]/;

/** Returns the URL of a new SQLite file, in which the query finds the row. */
export function createSample(folder: string): string {
  const file = join(folder, "sample.db");
  using database = new DatabaseSync(file);
  database.exec("CREATE TABLE fruit (name TEXT); INSERT INTO fruit VALUES ('quince')");
  return `sqlite://${file}`;
}
