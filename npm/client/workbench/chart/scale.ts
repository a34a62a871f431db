// Where a number lies on an axis. Only places are worked out here: what is written is always the cell's own text.

export interface Scale {
  /** Round numbers, from the lowest up. The first and the last are the ends of the axis. */
  ticks: number[];
  /** From 0 to 1. */
  shareOf(value: number): number;
}

const wantedTicks = 4;

/** It always takes in zero, so that lengths and heights can be compared. */
export function scaleOf(values: number[]): Scale {
  const lowest = Math.min(0, ...values);
  const highest = Math.max(0, ...values) || (lowest < 0 ? 0 : 1);
  const rough = (highest - lowest) / wantedTicks;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const [first, last] = [Math.floor(lowest / step), Math.ceil(highest / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, place) => Number(((first + place) * step).toPrecision(12))),
    shareOf: (value) => (value / step - first) / (last - first),
  };
}
