// The pointers and keys that move the map. The wheel and one finger are left to scroll the page.

/** A press that moves by fewer pixels is a click. */
const LEAST_DRAG = 5;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };

export class Gestures {
  /** `listener` has `pointed(point)` and `chose(point)`. A point is on the canvas, and null is nowhere. */
  constructor(viewport, listener) {
    this.viewport = viewport;
    this.listener = listener;
    /** Where each pointer that is down was last. */
    this.pointers = new Map();
    this.travel = 0;
  }

  listen() {
    const { canvas } = this.viewport;
    const on = (type, handle) => canvas.addEventListener(type, handle, { passive: false });
    const place = (event) => [event.offsetX, event.offsetY];
    on("pointerdown", (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, place(event));
      this.travel = this.pointers.size > 1 ? Infinity : 0;
    });
    on("pointermove", (event) => {
      if (this.pointers.has(event.pointerId)) this.drag(event, place(event));
      else this.listener.pointed(place(event));
    });
    on("pointerup", (event) => {
      const isClick = this.pointers.delete(event.pointerId) && this.travel < LEAST_DRAG;
      if (isClick) this.listener.chose(place(event));
    });
    on("pointercancel", (event) => this.pointers.delete(event.pointerId));
    on("pointerleave", () => this.listener.pointed(null));
    // The browser would scroll the page for two fingers as well.
    on("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault());
    on("wheel", (event) => {
      // A pinch on a touchpad comes as the wheel with Ctrl.
      if (!(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      this.viewport.zoomBy(2 ** (-pixels / 200), place(event));
    });
    on("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && this.press(event)) event.preventDefault();
    });
  }

  /** With a second pointer down, that one stays where it is, the two pinch, and the map follows their middle. */
  drag({ pointerId, pointerType }, to) {
    const from = this.pointers.get(pointerId);
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const other = [...this.pointers].find(([otherId]) => otherId !== pointerId)?.[1];
    const shift = [to[0] - from[0], to[1] - from[1]];
    this.pointers.set(pointerId, to);
    this.travel += distance(from, to);
    if (other) {
      const middle = from.map((pixels, axis) => (pixels + other[axis]) / 2);
      this.viewport.zoomBy(distance(to, other) / Math.max(distance(from, other), 1), middle);
      this.viewport.panBy(shift.map((pixels) => pixels / 2));
    } else if (pointerType !== "touch") {
      this.viewport.panBy(shift);
    }
  }

  /** Acts on a key, and says whether it means anything. */
  press({ key, shiftKey }) {
    const { viewport, listener } = this;
    if (key in ARROWS) viewport.panBy(ARROWS[key].map((sign) => sign * (shiftKey ? 5 : 40)));
    else if (key in ZOOM_KEYS) viewport.zoomBy(ZOOM_KEYS[key]);
    else if (key === "0") viewport.showAll();
    else if (key === "Enter") listener.chose(viewport.middle);
    else if (key === "Escape") listener.chose(null);
    else return false;
    listener.pointed(key === "Escape" ? null : viewport.middle);
    return true;
  }
}
