// Places a DAG's nodes in columns by depth. Dependencies always point to earlier nodes.

export const NODE = { width: 50, height: 37 };
const COLUMN = 72;
const ROW = 48;
const MARGIN = 6;
const MIN_ROWS = 3;

/** The row nearest to the dependencies' own, but not in line with a node that an edge skips. */
function chooseRow(parents, column, taken, rows) {
  const cost = (row) =>
    parents.reduce(
      (sum, parent) => {
        const between = taken.slice(parent.column + 1, column);
        const hidden = between.filter((used, index) => {
          const along = (index + 1) / (between.length + 1);
          return used.has(Math.round(parent.row + (row - parent.row) * along));
        });
        return sum + Math.abs(row - parent.row) + 3 * hidden.length;
      },
      Math.abs(row - (rows - 1) / 2) / 2,
    );
  let best = null;
  for (let row = 0; row < rows; row++) {
    const price = taken[column].has(row) ? Infinity : cost(row);
    if (!best || price < best.price) best = { row, price };
  }
  return best.row;
}

function compute(graph) {
  const places = new Map();
  const sizes = [];
  for (const { id, depends_on } of graph) {
    const column = Math.max(-1, ...depends_on.map((from) => places.get(from).column)) + 1;
    places.set(id, { column });
    sizes[column] = (sizes[column] ?? 0) + 1;
  }
  const rows = Math.max(MIN_ROWS, ...sizes);
  const taken = sizes.map(() => new Set());
  for (const { id, depends_on } of graph) {
    const place = places.get(id);
    place.row = chooseRow(
      depends_on.map((from) => places.get(from)),
      place.column,
      taken,
      rows,
    );
    taken[place.column].add(place.row);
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
    width: 2 * MARGIN + (sizes.length - 1) * COLUMN + NODE.width,
    height: 2 * MARGIN + (Math.max(...used) - top) * ROW + NODE.height,
  };
}

let last = {};

export function layOut(graph) {
  const shape = JSON.stringify(graph.map(({ id, depends_on }) => [id, depends_on]));
  if (shape !== last.shape) last = { shape, layout: compute(graph) };
  return last.layout;
}
