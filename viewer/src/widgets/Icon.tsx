import type { JSX } from "preact";

const PATHS = {
  draw: "M8 2.5 14 13H2z",
  dispatch: "M2.5 2.5h4.5V7H2.5zM9 2.5h4.5V7H9zM2.5 9H7v4.5H2.5zM9 9h4.5v4.5H9z",
  copy: "M2 8h11M9 4l4 4-4 4",
  clear: "M3 3h10v10H3zM3 13 13 3",
  label: "M2 4h4l1.5 1.5H14V13H2z",
  pass: "M2 3h12v10H2zM2 6h12",
  present: "M2 3h12v8H2zM5.5 14h5",
  other: "M5 8h6",
  right: "M6 4l4 4-4 4",
  left: "M10 4 6 8l4 4",
  start: "M11.5 4l-4 4 4 4M4.5 4v8",
  down: "M4 6l4 4 4-4",
  close: "M4 4l8 8M12 4l-8 8",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3.3l2.2 1.3",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z",
  hidden: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM3 14 13 2",
  theme: "M8 2a6 6 0 1 0 6 7 4.7 4.7 0 0 1-6-7z",
  film: "M2 3h12v10H2zM5 3v10M11 3v10M2 8h3M11 8h3",
  help: "M5.7 5.8a2.4 2.4 0 1 1 3.5 2.1C8.4 8.4 8 8.8 8 9.8M8 12.5v.1",
  save: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  flip: "M8 2v12M5 5l3-3 3 3M5 11l3 3 3-3",
  fold: "M4.5 2.5 8 6l3.5-3.5M4.5 13.5 8 10l3.5 3.5",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.6v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
