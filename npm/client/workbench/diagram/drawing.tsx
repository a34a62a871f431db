// The table in the middle, what it references on one side, and what references it on the other.

import { useEffect, useRef, useState } from "react";
import type { Neighbour, Neighbourhood } from "../../../host/binary-operations.ts";
import { Button } from "../../controls/buttons.tsx";
import { TextInput } from "../../controls/inputs.tsx";
import type { TableName } from "../../open-workbench.tsx";
import { t } from "./words.ts";

/** In pixels, as diagram.css has them. With fixed heights the lines need no measuring. */
const heights = { heading: 40, title: 37, column: 24, neighbour: 56, gap: 8 };
const gutter = 72;

const firstNeighbours = 10;

interface DrawingProps {
  found: Neighbourhood;
  takesFocus: boolean;
  onVisit(table: TableName): void;
}

export function Drawing({ found, takesFocus, onVisit }: DrawingProps) {
  const [pointed, point] = useState<Neighbour>();
  const title = useRef<HTMLHeadingElement>(null);
  // The neighbour that was clicked has gone, and the focus with it.
  useEffect(() => {
    if (takesFocus) title.current?.focus();
  }, []);

  const { table, columns, parents, children } = found;
  const joined = new Set([...parents, ...children].flatMap((neighbour) => neighbour.joined));
  const side = { found, pointed, point, onVisit };
  return (
    <>
      <div className="dbh-diagram">
        <Side name="parents" {...side} />
        <section className="dbh-middle" aria-label={table.name}>
          <h3 ref={title} tabIndex={-1} className="dbh-cut" title={`${table.schema}.${table.name}`}>
            {table.name} <small>{table.schema}</small>
          </h3>
          <ul>
            {columns.map(({ name, type, isPrimary }, place) => (
              <li key={name} data-joined={joined.has(place)} data-pointed={pointed?.joined.includes(place)}>
                <span className="dbh-cut" title={name}>
                  {name}
                </span>
                {isPrimary && (
                  <abbr className="dbh-tag" title={t("primary")}>
                    PK
                  </abbr>
                )}
                <small className="dbh-cut" title={type}>
                  {type}
                </small>
              </li>
            ))}
          </ul>
        </section>
        <Side name="children" {...side} />
      </div>
      {found.mayLackChildren && <small>{t("mayLack")}</small>}
    </>
  );
}

interface SideProps extends Omit<DrawingProps, "takesFocus"> {
  name: "parents" | "children";
  /** The neighbour under the pointer, or with the focus. */
  pointed?: Neighbour;
  point(neighbour?: Neighbour): void;
}

function Side({ name, found, pointed, point, onVisit }: SideProps) {
  const [filter, setFilter] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const all = found[name];
  const labelOf = ({ schema, name }: TableName) => (schema === found.table.schema ? name : `${schema}.${name}`);
  const matches = all.filter(({ table }) => labelOf(table).toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = showsAll ? matches : matches.slice(0, firstNeighbours);

  function describe({ columns, joined }: Neighbour): string {
    const ends = [columns, joined.map((place) => found.columns[place]?.name)].map((names) =>
      names.length > 1 ? `(${names.join(", ")})` : names.join(),
    );
    return (name === "parents" ? ends.toReversed() : ends).join(" → ");
  }
  return (
    <section className={`dbh-side dbh-${name}`} aria-label={t(name)}>
      <header>
        <h3>
          {t(name)} <small>{all.length}</small>
        </h3>
        {all.length > firstNeighbours && (
          <TextInput aria-label={t("filter")} placeholder={t("filter")} value={filter} onChange={setFilter} />
        )}
      </header>
      <Lines neighbours={shown} pointed={pointed} areParents={name === "parents"} />
      <ul>
        {shown.map((neighbour, place) => (
          <li key={place}>
            <button
              type="button"
              className="dbh-node"
              title={`${labelOf(neighbour.table)}\n${describe(neighbour)}`}
              onClick={() => onVisit(neighbour.table)}
              onPointerEnter={() => point(neighbour)}
              onPointerLeave={() => point()}
              onFocus={() => point(neighbour)}
              onBlur={() => point()}
            >
              <span>
                <strong className="dbh-cut">{labelOf(neighbour.table)}</strong>
                {labelOf(neighbour.table) === found.table.name && <span className="dbh-tag">{t("itself")}</span>}
                {neighbour.onDelete && (
                  <span className="dbh-tag dbh-cut" title={`ON DELETE ${neighbour.onDelete}`}>
                    ON DELETE {neighbour.onDelete}
                  </span>
                )}
              </span>
              <small className="dbh-cut">{describe(neighbour)}</small>
            </button>
          </li>
        ))}
      </ul>
      {shown.length === 0 && <small>{t("none")}</small>}
      {shown.length < matches.length && (
        <Button onClick={() => setShowsAll(true)}>{t("more", { count: matches.length - shown.length })}</Button>
      )}
    </section>
  );
}

/** A line for each column of each key. Its arrow points at the referenced table, which is on the left. */
function Lines({
  neighbours,
  pointed,
  areParents,
}: {
  neighbours: Neighbour[];
  pointed?: Neighbour;
  areParents: boolean;
}) {
  const path = ({ joined }: Neighbour, place: number) =>
    joined.map((column) => {
      const own = heights.heading + place * (heights.neighbour + heights.gap) + heights.neighbour / 2;
      const middle = heights.heading + heights.title + (column + 0.5) * heights.column;
      const [left, right] = areParents ? [own, middle] : [middle, own];
      return `M6 ${left - 4}l-5 4 5 4M1 ${left}H8C${gutter / 2} ${left} ${gutter / 2} ${right} ${gutter} ${right}`;
    });
  return (
    <svg width={gutter} height={1} aria-hidden="true">
      {neighbours.map((neighbour, place) => (
        <path key={place} d={path(neighbour, place).join("")} />
      ))}
      {pointed && neighbours.includes(pointed) && (
        <path className="dbh-pointed" d={path(pointed, neighbours.indexOf(pointed)).join("")} />
      )}
    </svg>
  );
}
