// Places a DAG's nodes in columns by depth. Dependencies always point to earlier nodes.

export const NODE = { width: 50, height: 37 };
const COLUMN = 74;
const ROW = 52;
const MARGIN = 10;
const NODES_PER_ROW = 9;
const [MIN_ROWS, MAX_ROWS] = [3, 8];

/** The free row nearest to those of the dependencies, and then to the middle. */
function chooseRow(parents, taken, rows) {
  const cost = (row) =>
    parents.reduce(
      (sum, parent) => sum + Math.abs(row - parent.row),
      Math.abs(row - (rows - 1) / 2) / 2,
    );
  let best = null;
  for (let row = 0; row < rows; row++) {
    const price = taken.has(row) ? Infinity : cost(row);
    if (!best || price < best.price) best = { row, price };
  }
  return best.row;
}

/** An edge runs along the row of either end if that is clear, and between the rows if not. */
function path(from, to, taken) {
  const between = taken.slice(from.column + 1, to.column);
  const clear = [from, to].find(({ row }) => !between.some((used) => used.has(row)));
  const [y1, y2] = [from.y + NODE.height / 2, to.y + NODE.height / 2];
  const level = clear ? clear.y + NODE.height / 2 : y1 + (y2 < y1 ? -ROW : ROW) / 2;
  const gap = COLUMN - NODE.width;
  const bend = (start, end) => `c${gap / 2} 0 ${gap / 2} ${end - start} ${gap} ${end - start}`;
  const middle = between.length ? `${bend(y1, level)} H${to.x - gap} ` : "";
  return `M${from.x + NODE.width} ${y1} ${middle}${bend(level, y2)}`;
}

/** A full column spills into the next, which keeps a bushy mission wide rather than tall. */
function compute(graph) {
  const rows = Math.min(MAX_ROWS, Math.max(MIN_ROWS, Math.ceil(graph.length / NODES_PER_ROW)));
  const places = new Map();
  const taken = [];
  for (const { id, depends_on } of graph) {
    const parents = depends_on.map((from) => places.get(from));
    let column = Math.max(-1, ...parents.map((parent) => parent.column)) + 1;
    while (taken[column]?.size === rows) column++;
    taken[column] ??= new Set();
    const row = chooseRow(parents, taken[column], rows);
    taken[column].add(row);
    places.set(id, { column, row });
  }
  const used = [...places.values()].map(({ row }) => row);
  const top = Math.min(...used);
  for (const place of places.values()) {
    Object.assign(place, {
      x: MARGIN + place.column * COLUMN,
      y: MARGIN + (place.row - top) * ROW,
    });
  }
  return {
    places,
    route: (from, to) => path(places.get(from), places.get(to), taken),
    width: 2 * MARGIN + (taken.length - 1) * COLUMN + NODE.width,
    height: 2 * MARGIN + (Math.max(...used) - top) * ROW + NODE.height,
  };
}

let last = {};

export function layOut(graph) {
  const shape = JSON.stringify(graph.map(({ id, depends_on }) => [id, depends_on]));
  if (shape !== last.shape) last = { shape, layout: compute(graph) };
  return last.layout;
}
