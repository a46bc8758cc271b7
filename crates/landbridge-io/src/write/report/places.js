// The rows of the tables as places on the map, and which of them lies at a point.
//
// Points are in the pixels of the figure, in which the ground has its true shape.

/** Only the regions' table is drawn from tiles. Its rows' lines are boxes. */
export const REGIONS = "regions";

/** `[left, top, right, bottom]`, or null if there are no lines. */
export function boxAround(lines) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    line.forEach((number, i) => {
      box[i % 2] = Math.min(box[i % 2], number);
      box[2 + (i % 2)] = Math.max(box[2 + (i % 2)], number);
    });
  }
  return lines.length ? box : null;
}

export function overlap(box, [left, top, right, bottom]) {
  return box !== null && box[0] <= right && left <= box[2] && box[1] <= bottom && top <= box[3];
}

export async function inflateTiles(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint32Array(await new Response(stream).arrayBuffer());
}

export class Places {
  /** `tiles` has the row of each tile's region, counted from 1, or 0. */
  constructor({ frame, tables, borders }, tiles) {
    this.matrix = frame.matrix;
    this.tables = tables;
    for (const table of tables) table.rows = table.rows.map((row) => this.unpack(table, row));
    this.borders = borders.map((line) => this.toPixels(line));
    this.tiles = tiles;
    [this.tileCols, this.tileRows] = frame.tiles;
    const tileSize = frame.cells.map((cells, axis) => cells / frame.tiles[axis]);
    this.fromTiles = new DOMMatrix(frame.matrix).scale(...tileSize);
    this.toTiles = this.fromTiles.inverse();
    const rows = tables.flatMap((table) => table.rows);
    this.drawn = rows.filter((row) => row.width > 0);
    // Those that are not part of the answer, such as the regions after a change, are chosen from their table.
    this.areas = rows.filter(({ table }) => table === tables[0] && table.hasAreas && table.name !== REGIONS);
    this.regionTable = tables.find((table) => table.name === REGIONS);
    this.regions = new Map(this.regionTable.rows.map((row) => [row.index + 1, row]));
  }

  /** Turns a line of `x, y, x, y...` from cells into pixels. */
  toPixels(line) {
    const [a, b, c, d, e, f] = this.matrix;
    return line.map((_, i) =>
      i % 2 ? b * line[i - 1] + d * line[i] + f : a * line[i] + c * line[i + 1] + e,
    );
  }

  /** Gives a row its fields by name, its lines in pixels and the box around those. */
  unpack(table, [index, entries, cellLines, colour, width]) {
    const lines = cellLines.map((line) => this.toPixels(line));
    return { table, index, entries, lines, box: boxAround(lines), colour, width };
  }

  row(tableName, index) {
    return this.tables.find((table) => table.name === tableName)?.rows.find((row) => row.index === index);
  }

  /** The nearest mark within `reach`, or else the area or the region that holds the point. */
  rowAt([x, y], reach) {
    const around = [x - reach, y - reach, x + reach, y + reach];
    const near = (rows) => rows.filter((row) => overlap(row.box, around));
    let nearest = null;
    let least = reach;
    for (const row of near(this.drawn)) {
      const distance = distanceTo(row.lines, x, y);
      if (distance < least) [nearest, least] = [row, distance];
    }
    return nearest ?? near(this.areas).find((row) => encloses(row.lines, x, y)) ?? this.regionAt(x, y);
  }

  /** A region that the table leaves out has a row with no entries. */
  regionAt(x, y) {
    const tile = this.toTiles.transformPoint({ x, y });
    if (!(tile.x >= 0 && tile.x < this.tileCols && tile.y >= 0 && tile.y < this.tileRows)) return null;
    const number = this.tiles[Math.floor(tile.y) * this.tileCols + Math.floor(tile.x)];
    return number
      ? (this.regions.get(number) ?? { table: this.regionTable, entries: null, box: null })
      : null;
  }

  /** An image in one colour of a region's tiles, with the tile at its top left. */
  silhouette(row, [red, green, blue, alpha]) {
    const corners = [0, 2, 4, 6].map((i) => ({ x: row.lines[0][i], y: row.lines[0][i + 1] }));
    const tiles = corners.map((corner) => this.toTiles.transformPoint(corner));
    const box = boxAround(tiles.map(({ x, y }) => [x, y]));
    const [left, top] = [Math.max(Math.floor(box[0]), 0), Math.max(Math.floor(box[1]), 0)];
    const width = Math.min(Math.floor(box[2]) + 2, this.tileCols) - left;
    const height = Math.min(Math.floor(box[3]) + 2, this.tileRows) - top;
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const [colour] = new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer);
    for (let y = 0; y < height; y++) {
      const start = (top + y) * this.tileCols + left;
      for (let x = 0; x < width; x++) {
        if (this.tiles[start + x] === row.index + 1) pixels[y * width + x] = colour;
      }
    }
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return { canvas, left, top };
  }
}

/** Each step of some lines, as `[x, y]` of its start and how far it goes across and down. */
function* steps(lines) {
  for (const line of lines) {
    for (let i = 2; i < line.length; i += 2) {
      yield [line[i - 2], line[i - 1], line[i] - line[i - 2], line[i + 1] - line[i - 1]];
    }
  }
}

function distanceTo(lines, x, y) {
  let least = Infinity;
  for (const [left, top, across, down] of steps(lines)) {
    const along = ((x - left) * across + (y - top) * down) / (across ** 2 + down ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    least = Math.min(least, Math.hypot(left + share * across - x, top + share * down - y));
  }
  return least;
}

/** Whether a ray from the point crosses the rings an odd number of times. */
function encloses(rings, x, y) {
  let isInside = false;
  for (const [left, top, across, down] of steps(rings)) {
    const spansRay = top > y !== top + down > y;
    if (spansRay && x < left + (across * (y - top)) / down) isInside = !isInside;
  }
  return isInside;
}
