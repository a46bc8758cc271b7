// The rows of the tables as places on the map, and which of them lies at a point.
//
// Points are in the pixels of the figure, in which the ground has its true shape.

/** Only the regions' table is drawn from tiles. Its rows' lines are boxes. */
export const REGIONS = "regions";

/** Gives each table's rows their fields by name, their lines in pixels and the boxes around those. */
export function unpackTables(tables, { matrix: [a, b, c, d, e, f] }) {
  const toPixels = (line) =>
    line.map((_, i) => (i % 2 ? b * line[i - 1] + d * line[i] + f : a * line[i] + c * line[i + 1] + e));
  for (const table of tables) {
    table.rows = table.rows.map(([index, entries, cellLines, colour, width]) => {
      const lines = cellLines.map(toPixels);
      return { table, index, entries, lines, box: boxAround(lines), colour, width };
    });
  }
}

/** `[left, top, right, bottom]`, or null if there are no lines. */
function boxAround(lines) {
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
  constructor({ frame, tables, drawnTables }, tiles) {
    this.tiles = tiles;
    [this.tileCols, this.tileRows] = frame.tiles;
    const tileSize = frame.cells.map((cells, axis) => cells / frame.tiles[axis]);
    this.fromTiles = new DOMMatrix(frame.matrix).scale(...tileSize);
    this.toTiles = this.fromTiles.inverse();
    const rowsOf = (isWanted) => tables.filter(isWanted).flatMap((table) => table.rows);
    this.drawn = rowsOf((table) => drawnTables.includes(table.name)).filter((row) => row.width > 0);
    this.otherAreas = rowsOf((table) => table.hasAreas && table.name !== REGIONS);
    const regions = tables.find((table) => table.name === REGIONS).rows;
    this.regions = new Map(regions.map((row) => [row.index + 1, row]));
  }

  /** The nearest mark within `reach`, or else the region or other area that holds the point. */
  rowAt([x, y], reach) {
    const around = [x - reach, y - reach, x + reach, y + reach];
    const near = (rows) => rows.filter((row) => overlap(row.box, around));
    let nearest = null;
    let least = reach;
    for (const row of near(this.drawn)) {
      const distance = distanceTo(row.lines, x, y);
      if (distance < least) [nearest, least] = [row, distance];
    }
    return nearest ?? this.regionAt(x, y) ?? near(this.otherAreas).find((row) => encloses(row.lines, x, y));
  }

  /** A region that the table leaves out has a row with no entries. */
  regionAt(x, y) {
    const tile = this.toTiles.transformPoint({ x, y });
    if (!(tile.x >= 0 && tile.x < this.tileCols && tile.y >= 0 && tile.y < this.tileRows)) return null;
    const number = this.tiles[Math.floor(tile.y) * this.tileCols + Math.floor(tile.x)];
    return number ? (this.regions.get(number) ?? { entries: null, box: null }) : null;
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
