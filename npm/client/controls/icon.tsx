// Our own icons, because DSH renames its own between versions.

const paths = {
  database:
    "M2.75 3.9c0-1.2 2.35-2.15 5.25-2.15s5.25.95 5.25 2.15S10.9 6.05 8 6.05 2.75 5.1 2.75 3.9v8.2c0 1.2 2.35 2.15 5.25 2.15s5.25-.95 5.25-2.15V3.9M2.75 8c0 1.2 2.35 2.15 5.25 2.15S13.25 9.2 13.25 8",
  add: "M8 3v10M3 8h10",
  check: "m3.25 8.5 3.25 3.25 6.25-7",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8M12 4l-8 8",
  console:
    "M3 2.75h10a1.25 1.25 0 0 1 1.25 1.25v8A1.25 1.25 0 0 1 13 13.25H3A1.25 1.25 0 0 1 1.75 12V4A1.25 1.25 0 0 1 3 2.75ZM4.75 6l2 2-2 2M8.5 10.25h2.75",
  copy: "M6.75 5.75h5.5a1 1 0 0 1 1 1v5.5a1 1 0 0 1-1 1h-5.5a1 1 0 0 1-1-1v-5.5a1 1 0 0 1 1-1ZM2.75 10V4.25a1.5 1.5 0 0 1 1.5-1.5H10",
  delete: "M2.75 4.25h10.5M6 4.25v-1.5h4v1.5M4 4.25l.6 9h6.8l.6-9M6.75 7v3.5M9.25 7v3.5",
  edit: "m2.75 13.25.7-3.1 7.4-7.4 2.4 2.4-7.4 7.4ZM9.25 4.35l2.4 2.4",
  handle: "M6.5 2.75 5 13.25M11 2.75l-1.5 10.5M3.25 6h10M2.75 10h10",
  hide: "M1.75 8S4 3.75 8 3.75 14.25 8 14.25 8 12 12.25 8 12.25 1.75 8 1.75 8ZM3 13 13 3",
  show: "M1.75 8S4 3.75 8 3.75 14.25 8 14.25 8 12 12.25 8 12.25 1.75 8 1.75 8ZM9.75 8a1.75 1.75 0 1 1-3.5 0 1.75 1.75 0 0 1 3.5 0Z",
  refresh: "M13 8a5 5 0 1 1-1.6-3.65L13 5.75M13 2.75v3h-3",
  spinner: "M13 8a5 5 0 1 1-5-5",
  test: "M9 1.75 3.5 9h4L7 14.25 12.5 7h-4Z",
};

export type IconName = keyof typeof paths;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return (
    <svg className={`dbh-icon dbh-icon-${name}`} width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
