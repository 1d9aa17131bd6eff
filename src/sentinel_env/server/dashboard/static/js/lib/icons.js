import { svg } from "./dom.js";

// Strokes on a 16 by 16 grid.
const PATHS = {
  check: "M3 8.5l3.2 3.2L13 4.8",
  cross: "M4 4l8 8M12 4l-8 8",
  skull:
    "M5.5 14v-2.6A5.2 5.2 0 0 1 2.8 7a5.2 5.2 0 0 1 10.4 0 5.2 5.2 0 0 1-2.7 4.4V14zM6 7v.6M10 7v.6M8 12.2V14",
  shield: "M8 1.8L2.8 3.7v4c0 3 2.1 5.3 5.2 6.5 3.1-1.2 5.2-3.5 5.2-6.5v-4zM5.8 8l1.6 1.6 3-3.2",
  undo: "M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.5 10.5",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5v.1",
  question: "M5.6 5.8a2.4 2.4 0 1 1 3.7 2C8.5 8.3 8 8.8 8 9.8M8 12.5v.1",
  person:
    "M8 7.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5zM3.2 13.5c.5-2.4 2.3-3.6 4.8-3.6s4.3 1.2 4.8 3.6",
  dash: "M4 8h8",
  flag: "M4 14V2.5h8.5L10.5 6l2 3.5H4",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  clock: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 5v3.2l2 1.3",
  bulb: "M6.2 14h3.6M6 11.5c0-1.7-2.2-2.3-2.2-5.3a4.2 4.2 0 0 1 8.4 0c0 3-2.2 3.6-2.2 5.3z",
  sun: "M8 11a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM8 1v1.2M8 13.8V15M1 8h1.2M13.8 8H15M3 3l.9.9M12.1 12.1l.9.9M3 13l.9-.9M12.1 3.9L13 3",
};

export const icon = (name, attributes) =>
  svg(
    "svg.icon",
    { viewBox: "0 0 16 16", "aria-hidden": true, ...attributes },
    svg("path", { d: PATHS[name] }),
  );
