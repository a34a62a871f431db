// A result as bars or as lines. Each column of numbers has a scale of its own, since their units may differ.

import { type KeyboardEvent, type PointerEvent, useState } from "react";
import type { Table } from "../../../host/binary-operations.ts";
import { language } from "../../words/translate.ts";
import styles from "./chart.css";
import { scaleOf } from "./scale.ts";

interface Point {
  label: string;
  /** The cell as it is. */
  text: string | null;
  position: number;
}

interface Series {
  name: string;
  points: Point[];
}

export function Chart({ table: { columns, rows, chart }, look }: { table: Table; look: "bars" | "line" }) {
  const all = (chart?.series ?? []).map((column) => ({
    name: columns[column]?.name ?? "",
    points: rows.map((row, place) => ({
      label: chart?.labels.map((label) => row[label] ?? "NULL").join(" · ") ?? "",
      text: row[column] ?? null,
      position: chart?.positions?.[place] ?? 0,
    })),
  }));
  const Drawing = look === "bars" ? Bars : Line;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only with the focus.
    <div className="dbh-chart" tabIndex={0}>
      <style>{styles}</style>
      {all.map((series, place) => (
        <figure key={place} aria-label={series.name}>
          <Drawing {...series} />
        </figure>
      ))}
    </div>
  );
}

const scaleFor = (points: Point[]) => scaleOf(points.map(({ text }) => Number(text)));

const percent = (share: number) => `${share * 100}%`;

function Bars({ name, points }: Series) {
  const { shareOf } = scaleFor(points);
  return (
    <>
      <figcaption>{name}</figcaption>
      <ul className="dbh-bars">
        {points.map(({ label, text }, place) => {
          const [zero, end] = [shareOf(0), shareOf(Number(text))];
          return (
            <li key={place}>
              <span className="dbh-cut" title={label}>
                {label}
              </span>
              <span>
                <i style={{ marginLeft: percent(Math.min(zero, end)), width: percent(Math.abs(end - zero)) }} />
              </span>
              <span>{text ?? "NULL"}</span>
            </li>
          );
        })}
      </ul>
    </>
  );
}

/** Of more points than this, only the one that is picked has a dot, and any that no line reaches. */
const mostDots = 40;

function Line({ name, points: unordered }: Series) {
  const points = unordered.toSorted((a, b) => a.position - b.position);
  const [picked, pick] = useState(points.length - 1);
  const { ticks, shareOf } = scaleFor(points);
  const at = ({ position, text }: Point) => `${position * 1000} ${(1 - shareOf(Number(text))) * 1000}`;
  const has = (place: number) => typeof points[place]?.text === "string";
  // A NULL leaves a gap.
  const line = points.map((point, place) => (has(place) ? `${has(place - 1) ? "L" : "M"}${at(point)}` : ""));
  const dots = points.filter(
    (_, place) => has(place) && (points.length <= mostDots || !(has(place - 1) || has(place + 1))),
  );
  const current = points[picked];
  const reading = `${current?.label}: ${current?.text ?? "NULL"}`;
  const format = new Intl.NumberFormat(language.get(), { notation: "compact", maximumSignificantDigits: 4 });

  function follow({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = points.map(({ position }) => Math.abs(position - (clientX - left) / width));
    pick(distances.indexOf(Math.min(...distances)));
  }
  function step(event: KeyboardEvent): void {
    const next = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: points.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (points[next]) pick(next);
  }

  return (
    <>
      <figcaption>
        {name} <small>{reading}</small>
      </figcaption>
      <div className="dbh-line-chart">
        <div className="dbh-ticks" aria-hidden="true">
          {ticks.map((tick) => (
            <small key={tick}>{format.format(tick)}</small>
          ))}
        </div>
        <div
          role="slider"
          tabIndex={0}
          aria-label={name}
          aria-valuemin={0}
          aria-valuemax={points.length - 1}
          aria-valuenow={picked}
          aria-valuetext={reading}
          onPointerMove={follow}
          onPointerDown={follow}
          onKeyDown={step}
        >
          <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
            <path className="dbh-rules" d={ticks.map((tick) => `M0 ${(1 - shareOf(tick)) * 1000}h1000`).join("")} />
            <path d={line.join("")} />
            <path strokeWidth={5} d={dots.map((point) => `M${at(point)}h0`).join("")} />
            {current && has(picked) && <path strokeWidth={9} d={`M${at(current)}h0`} />}
          </svg>
        </div>
        <div className="dbh-ends">
          <small>{points[0]?.label}</small>
          <small>{points.at(-1)?.label}</small>
        </div>
      </div>
    </>
  );
}
