// Which part of the figure the canvas shows.

/** The pixels that a cell takes at the closest zoom. */
const LARGEST_CELL = 96;
const LEAST_CELLS_AROUND = 25;

export class Viewport {
  /** `moved` is called after every change. */
  constructor(canvas, frame, moved) {
    this.canvas = canvas;
    this.size = frame.size;
    this.cellPixels = Math.hypot(frame.matrix[0], frame.matrix[1]);
    this.moved = moved;
    /** The figure's point in the middle of the canvas. */
    this.centre = this.size.map((pixels) => pixels / 2);
    /** 1 where the whole figure just fits. */
    this.zoom = 1;
  }

  get room() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get middle() {
    return this.room.map((pixels) => pixels / 2);
  }

  /** The pixels of the screen for one of the figure. */
  get scale() {
    return this.zoom * Math.min(...this.room.map((pixels, axis) => pixels / this.size[axis]));
  }

  toFigure(point) {
    return point.map((pixels, axis) => this.centre[axis] + (pixels - this.middle[axis]) / this.scale);
  }

  toScreen(point) {
    return point.map((pixels, axis) => this.middle[axis] + (pixels - this.centre[axis]) * this.scale);
  }

  panBy(shift) {
    const within = (pixels, axis) => Math.min(Math.max(pixels, 0), this.size[axis]);
    this.centre = this.centre.map((pixels, axis) => within(pixels - shift[axis] / this.scale, axis));
    this.moved();
  }

  /** What is at the point `fixed` of the screen stays there. */
  zoomBy(factor, fixed = this.middle) {
    const point = this.toFigure(fixed);
    const closest = Math.max((this.zoom * LARGEST_CELL) / (this.scale * this.cellPixels), 2);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), closest);
    this.panBy(this.toScreen(point).map((pixels, axis) => fixed[axis] - pixels));
  }

  /** Fills the canvas with a box. */
  fit([left, top, right, bottom]) {
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.zoomBy(Math.min(this.room[0] / (right - left), this.room[1] / (bottom - top)) / this.scale);
  }

  /** Centres a box, with enough of the map around it to see where it is. */
  show([left, top, right, bottom]) {
    const least = Math.max(LEAST_CELLS_AROUND * this.cellPixels, 12);
    const [across, down] = [right - left, bottom - top].map((side) => Math.max(side / 2, least));
    this.fit([left - across, top - down, right + across, bottom + down]);
    if (this.zoom === 1) this.showAll();
  }

  showAll() {
    this.fit([0, 0, ...this.size]);
  }
}
