// A line chart. The lines stretch with the box, and the labels are HTML, so they stay sharp.

import { h, svg } from "./dom.js";
import { clock, number } from "./format.js";

const LABEL_GAP = 10; // percent of the height

function ticks(low, high, wanted, smallest = 0) {
  const rough = Math.max(smallest, (high - low || Math.abs(high) || 1) / wanted);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 20, 30, 60, 120, 360, 720]; // minutes

function clockTicks(low, high) {
  const step = CLOCK_STEPS.find((each) => each * 4 >= high - low) ?? Math.ceil((high - low) / 4);
  return Array.from({ length: 5 }, (_, index) => (Math.ceil(low / step) + index) * step);
}

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const scale = (low, high) => (value) => ((value - low) / (high - low || 1)) * 100;

/** Each line's name at its end, pushed apart where lines end close together. */
function endLabels(lines, y) {
  const labels = lines.map((line) => ({ line, at: y(line.points.at(-1)[1]) }));
  labels.sort((one, other) => one.at - other.at);
  return labels.map(({ line }, index) => {
    const wishes = labels.map(({ at }, other) => at + (index - other) * LABEL_GAP);
    const at = (Math.max(...wishes.slice(0, index + 1)) + Math.min(...wishes.slice(index))) / 2;
    return h("span.end", { class: line.class, style: `bottom: ${at}%` }, line.name);
  });
}

function readouts(lines, x, unit, nameX) {
  const { points } = lines[0];
  const width = 100 / Math.max(1, points.length - 1);
  return points.map(([at], index) => {
    const values = lines.map((line) => `${line.name}: ${number(line.points[index]?.[1])} ${unit}`);
    const title = [`At ${nameX(at)}`, ...values].join("\n");
    return h("span.readout", { title, style: `left: ${x(at)}%; width: ${width}%` });
  });
}

/**
 * `lines` are {name, points, class}, each with a point at least. With `events`, which names some
 * moments to mark, x is in minutes from midnight.
 */
export function lineChart(lines, { label, unit = "", yTicks, lastX, events }) {
  const [xs, ys] = [0, 1].map((axis) => lines.flatMap((line) => line.points.map((p) => p[axis])));
  const [left, right] = [Math.min(...xs), lastX ?? Math.max(...xs)];
  const rows = yTicks ?? ticks(Math.min(0, ...ys), Math.max(...ys), 4);
  const smallest = xs.every(Number.isInteger) ? 1 : 0;
  const columns = events ? clockTicks(left, right) : ticks(left, right, 6, smallest);
  const nameX = events ? clock : short.format;
  const inRange = (at) => at >= left && at <= right;
  const [x, y] = [scale(left, right), scale(rows[0], rows.at(-1))];
  const drawn = lines.map((line) =>
    svg("polyline", {
      class: line.class,
      points: line.points.map(([px, py]) => `${x(px)},${100 - y(py)}`).join(" "),
    }),
  );
  return h(
    "div.chart",
    { role: "img", "aria-label": label, class: lines.length > 1 && "named" },
    rows.map((row) => h("span.level", { style: `bottom: ${y(row)}%` }, h("i", short.format(row)))),
    columns
      .filter(inRange)
      .map((column) => h("span.tick", { style: `left: ${x(column)}%` }, nameX(column))),
    Object.entries(events ?? {}).map(
      ([name, at]) => inRange(at) && h("span.event", { style: `left: ${x(at)}%` }, h("i", name)),
    ),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, drawn),
    lines.length > 1 && endLabels(lines, y),
    readouts(lines, x, unit, nameX),
  );
}
