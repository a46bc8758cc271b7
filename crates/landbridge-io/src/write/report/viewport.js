// Which part of the figure the canvas shows, and the pointers and keys that move it.

/** A press that moves by fewer pixels is a click. */
const LEAST_DRAG = 5;
/** The pixels that a cell takes at the closest zoom. */
const LARGEST_CELL = 96;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };

export class Viewport {
  /** `listener` has `moved()`, `pointed(point)` and `chose(point)`. A null point is nowhere. */
  constructor(canvas, frame, listener) {
    this.canvas = canvas;
    this.size = frame.size;
    this.cellPixels = Math.hypot(frame.matrix[0], frame.matrix[1]);
    this.listener = listener;
    /** The figure's point in the middle of the canvas. */
    this.centre = this.size.map((pixels) => pixels / 2);
    /** 1 where the whole figure just fits. */
    this.zoom = 1;
    /** Where each pointer that is down was last. */
    this.pointers = new Map();
    this.travel = 0;
    this.listen();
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
    this.listener.moved();
  }

  /** What is at the point `fixed` of the screen stays there. */
  zoomBy(factor, fixed = this.middle) {
    const point = this.toFigure(fixed);
    const closest = Math.max((this.zoom * LARGEST_CELL) / (this.scale * this.cellPixels), 2);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), closest);
    this.panBy(this.toScreen(point).map((pixels, axis) => fixed[axis] - pixels));
  }

  /** Centres a box, with some of the map around it. */
  show([left, top, right, bottom]) {
    const least = Math.max(24 * this.cellPixels, 12);
    const [width, height] = [right - left, bottom - top].map((side) => Math.max(side * 2, least));
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.zoomBy(Math.min(this.room[0] / width, this.room[1] / height) / this.scale);
  }

  showAll() {
    this.show([0, 0, ...this.size]);
    this.zoomBy(0);
  }

  listen() {
    const on = (type, handle) => this.canvas.addEventListener(type, handle, { passive: false });
    const place = (event) => [event.offsetX, event.offsetY];
    on("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, place(event));
      this.travel = this.pointers.size > 1 ? Infinity : 0;
    });
    on("pointermove", (event) => {
      if (this.pointers.has(event.pointerId)) this.drag(event.pointerId, place(event));
      else this.listener.pointed(this.toFigure(place(event)));
    });
    on("pointerup", (event) => {
      const isClick = this.pointers.delete(event.pointerId) && this.travel < LEAST_DRAG;
      if (isClick) this.listener.chose(this.toFigure(place(event)));
    });
    on("pointercancel", (event) => this.pointers.delete(event.pointerId));
    on("pointerleave", () => this.listener.pointed(null));
    on("wheel", (event) => {
      // With nothing left to zoom out of, the page scrolls on.
      if (event.deltaY > 0 && this.zoom === 1) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      this.zoomBy(2 ** (-pixels / 200), place(event));
    });
    on("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && this.press(event)) event.preventDefault();
    });
  }

  /** With a second pointer down, that one stays where it is, and the two pinch. */
  drag(id, to) {
    const from = this.pointers.get(id);
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const other = [...this.pointers].find(([otherId]) => otherId !== id)?.[1];
    this.pointers.set(id, to);
    this.travel += distance(from, to);
    if (other) this.zoomBy(distance(to, other) / Math.max(distance(from, other), 1), other);
    else this.panBy([to[0] - from[0], to[1] - from[1]]);
  }

  /** Whether the key means anything. */
  press({ key, shiftKey }) {
    if (key in ARROWS) this.panBy(ARROWS[key].map((sign) => sign * (shiftKey ? 5 : 40)));
    else if (key in ZOOM_KEYS) this.zoomBy(ZOOM_KEYS[key]);
    else if (key === "0") this.showAll();
    else if (key === "Enter") this.listener.chose(this.centre);
    else if (key === "Escape") this.listener.chose(null);
    else return false;
    this.listener.pointed(key === "Escape" ? null : this.centre);
    return true;
  }
}
