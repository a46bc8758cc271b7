// Drawing the map: its tiles and marks, over them the rows that are chosen and pointed at, and then its labels.

import { overlap, REGIONS } from "./places.js";

const DARK = "#1c2128";
/** Red, green, blue and opacity. */
const SHADE = [255, 214, 0, 170];
const LABEL_HEIGHT = 20;
/** A figure is seen at about this share of its size, and its marks' widths are meant for that. */
const MARK_SCALE = 0.65;
/** More marks than this in view get no white edges, which would hide the map. */
const MOST_EDGED = 3000;
const THINNEST_EDGED = 2;

export class MapPainter {
  constructor(viewport, places, { frame, labels }, image) {
    Object.assign(this, { viewport, places, image, labels });
    this.toPixels = new DOMMatrix(frame.matrix);
    /** The tiles and marks, so that pointing need not draw them again. */
    this.backdrop = document.createElement("canvas");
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
      const context = this.cleared(this.backdrop);
      if (this.image) this.drawTiles(context, this.image, 0, 0);
      this.drawMarks(context);
      this.isStale = false;
    }
    const context = this.cleared(this.viewport.canvas);
    context.drawImage(this.backdrop, 0, 0, ...this.viewport.room);
    for (const row of this.highlighted) this.drawHighlight(context, row);
    this.drawLabels(context);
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
      if (row.table.hasAreas) fill(context, paths[i], row.colour);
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

  /** A label that would hide another waits until the map is enlarged. */
  drawLabels(context) {
    Object.assign(context, {
      font: "bold 12px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    const taken = [];
    for (const { at, number, name, colour, standsAside } of this.labels) {
      const text = name === null ? number : `${number} ${name.length > 24 ? `${name.slice(0, 23)}…` : name}`;
      const pixel = this.toPixels.transformPoint({ x: at[0], y: at[1] });
      const [x, pointY] = this.viewport.toScreen([pixel.x, pixel.y]);
      const y = standsAside ? pointY + (pointY < 2 * LABEL_HEIGHT ? 26 : -26) : pointY;
      const reach = Math.max(context.measureText(text).width / 2 - 4, 0.01);
      const half = LABEL_HEIGHT / 2;
      const box = [x - reach - half, y - half, x + reach + half, y + half];
      if (taken.some((other) => overlap(other, box))) continue;
      taken.push(box);
      const spine = new Path2D(`M ${x - reach} ${y} H ${x + reach}`);
      stroke(context, new Path2D(`M ${x} ${pointY} V ${y}`), 1.5, colour);
      stroke(context, spine, LABEL_HEIGHT, colour);
      stroke(context, spine, LABEL_HEIGHT - 3, "white");
      context.fillStyle = colour;
      context.fillText(text, x, y + 0.5);
    }
  }

  drawHighlight(context, row) {
    const path = this.tracer()(row);
    let width = this.markWidths()(row) + 2;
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
