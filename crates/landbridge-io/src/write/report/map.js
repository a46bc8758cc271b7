// Drawing the map, from the bottom up: its tiles, the areas that are chosen or pointed at, its marks, and the
// lines and points that are chosen or pointed at. So a chosen area hides no mark.

import { overlap, REGIONS } from "./places.js";

const DARK = "#1c2128";
/** Red, green, blue and opacity. */
const SHADE = [255, 214, 0, 170];
/** A figure is seen at about this share of its size, and its marks' widths are meant for that. */
const MARK_SCALE = 0.65;
/** More marks than this in view get no white edges, which would hide the map. */
const MOST_EDGED = 3000;
const THINNEST_EDGED = 2;
const THINNEST_CHOSEN = 5;

export class MapPainter {
  constructor(viewport, places, labels, image) {
    Object.assign(this, { viewport, places, image, labels });
    /** The tiles and the marks are kept, so that pointing need not draw them again. */
    this.ground = document.createElement("canvas");
    this.marks = document.createElement("canvas");
    this.isStale = true;
    this.isDue = false;
    this.highlighted = [];
    this.silhouettes = new Map();
  }

  moved() {
    this.isStale = true;
    this.paintSoon();
  }

  highlight(rows) {
    this.highlighted = [...new Set(rows)].filter((row) => row?.box);
    this.silhouettes = new Map([...this.silhouettes].filter(([row]) => rows.includes(row)));
    this.paintSoon();
  }

  paintSoon() {
    if (!this.isDue) requestAnimationFrame(() => this.paint());
    this.isDue = true;
  }

  paint() {
    this.isDue = false;
    if (this.viewport.room.includes(0)) return;
    if (this.isStale) {
      const ground = this.cleared(this.ground);
      if (this.image) this.drawTiles(ground, this.image, 0, 0);
      stroke(ground, this.tracer()({ lines: this.places.borders }), 1.5, "white");
      const marks = this.cleared(this.marks);
      this.drawLeaders(marks);
      this.drawMarks(marks);
      this.isStale = false;
    }
    const context = this.cleared(this.viewport.canvas);
    const isUnder = (row) => row.table.hasAreas && row.width === 0;
    context.drawImage(this.ground, 0, 0, ...this.viewport.room);
    for (const row of this.highlighted.filter(isUnder)) this.drawHighlight(context, row);
    context.drawImage(this.marks, 0, 0, ...this.viewport.room);
    for (const row of this.highlighted.filter((row) => !isUnder(row))) this.drawHighlight(context, row);
  }

  /** Its units are the pixels of CSS. */
  cleared(canvas) {
    [canvas.width, canvas.height] = this.viewport.room.map((pixels) => Math.round(pixels * devicePixelRatio));
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(context, { lineCap: "round", lineJoin: "round" });
  }

  drawTiles(context, image, left, top) {
    const { scale } = this.viewport;
    const { a, b, c, d, e, f } = this.places.fromTiles;
    context.save();
    context.transform(scale, 0, 0, scale, ...this.viewport.toScreen([0, 0]));
    context.transform(a, b, c, d, e, f);
    // Enlarged tiles stay squares, and reduced ones are blended so that none vanishes.
    context.imageSmoothingEnabled = Math.hypot(a, b) * scale * devicePixelRatio < 1;
    context.imageSmoothingQuality = "medium";
    context.drawImage(image, left, top);
    context.restore();
  }

  drawMarks(context) {
    const { viewport } = this;
    const view = [
      ...viewport.toFigure([-10, -10]),
      ...viewport.toFigure(viewport.room.map((end) => end + 10)),
    ];
    const rows = this.places.drawn.filter((row) => overlap(row.box, view));
    const widthOf = this.markWidths();
    const paths = rows.reverse().map(this.tracer());
    if (rows.length <= MOST_EDGED) {
      for (const [i, row] of rows.entries()) {
        if (row.width >= THINNEST_EDGED) stroke(context, paths[i], widthOf(row) + 2, "white");
      }
    }
    for (const [i, row] of rows.entries()) {
      stroke(context, paths[i], widthOf(row), row.colour);
      if (row.table.hasAreas && !row.table.isHollow) fill(context, paths[i], row.colour);
    }
  }

  /** Marks grow a little as the map is enlarged, and shrink with it on a small screen. */
  markWidths() {
    const { scale, zoom } = this.viewport;
    const shrinking = Math.min(scale, MARK_SCALE);
    const growth = Math.min(Math.log2(zoom) / 2, 3);
    return (row) => Math.max(row.width * shrinking, 0.4) + growth;
  }

  /** A function for a row's path on the screen. */
  tracer() {
    const { scale } = this.viewport;
    const [left, top] = this.viewport.toScreen([0, 0]);
    return ({ lines }) => {
      const path = new Path2D();
      for (const line of lines) {
        // A line of no length would not be drawn at all.
        path.moveTo(left + line[0] * scale - 0.01, top + line[1] * scale);
        for (let i = 2; i < line.length; i += 2)
          path.lineTo(left + line[i] * scale, top + line[i + 1] * scale);
      }
      return path;
    };
  }

  drawLeaders(context) {
    for (const { from, to, colour } of this.labels.arrange()) {
      const line = new Path2D(`M ${from} L ${to}`);
      stroke(context, line, 3, "#fffc");
      stroke(context, line, 1.5, colour);
    }
  }

  drawHighlight(context, row) {
    const path = this.tracer()(row);
    let width = Math.max(this.markWidths()(row) + 2, THINNEST_CHOSEN);
    if (row.table.name === REGIONS) {
      if (!this.silhouettes.has(row)) this.silhouettes.set(row, this.places.silhouette(row, SHADE));
      const { canvas, left, top } = this.silhouettes.get(row);
      this.drawTiles(context, canvas, left, top);
    } else if (row.table.hasAreas) {
      fill(context, path, `rgb(${SHADE.slice(0, 3).join(" ")} / ${SHADE[3] / 255})`);
    }
    if (row.table.hasAreas) width = 1.5;
    stroke(context, path, width + 3, "white");
    stroke(context, path, width, DARK);
  }
}

function stroke(context, path, width, colour) {
  context.lineWidth = width;
  context.strokeStyle = colour;
  context.stroke(path);
}

function fill(context, path, colour) {
  context.fillStyle = colour;
  context.fill(path, "evenodd");
}
