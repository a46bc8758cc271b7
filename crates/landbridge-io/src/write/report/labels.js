// Numbers on the map. Each takes the first place near its point that is in view and hides no other.

import { byId, element } from "./elements.js";
import { overlap } from "./places.js";

/** The gaps to try between a point and a label that stands aside. */
const GAPS = [12, 28, 48, 72, 100];
const DIRECTIONS = 12;
/** Labels keep so many pixels from the points of those that stand aside. */
const CLEARANCE = 5;

const around = ([x, y], [width, height]) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];

export class Labels {
  constructor(labels, viewport, places) {
    this.viewport = viewport;
    this.labels = labels.map(({ at, number, name, colour, standsAside, row }) => {
      const badge = element("span", { class: "badge" }, name === null ? number : `${number} ${name}`);
      badge.style.color = colour;
      const point = places.toPixels(at);
      return { badge, point, colour, standsAside, row: row ? places.row(...row) : places.rowAt(point, 1) };
    });
    byId("labels").append(...this.labels.map((label) => label.badge));
  }

  /** Moves each label to its place, and gives the lines that lead from their points to them. */
  arrange() {
    const [width, height] = this.viewport.room;
    const isInView = ([left, top, right, bottom]) =>
      left >= 0 && top >= 0 && right <= width && bottom <= height;
    for (const label of this.labels) {
      label.size ??= [label.badge.offsetWidth + 2, label.badge.offsetHeight + 2];
      label.from = this.viewport.toScreen(label.point);
    }
    const aside = this.labels.filter((label) => label.standsAside);
    const taken = aside.map((label) => around(label.from, [2 * CLEARANCE, 2 * CLEARANCE]));
    const isFree = (box) => isInView(box) && !taken.some((other) => overlap(other, box));
    const leaders = [];
    for (const label of this.labels) {
      const { badge, from, size, colour } = label;
      const centres = isInView([...from, ...from]) ? centresFor(label) : [];
      const to = centres.find((centre) => isFree(around(centre, size)));
      label.box = to ? around(to, size) : null;
      badge.style.visibility = to ? "visible" : "hidden";
      if (!to) continue;
      taken.push(label.box);
      badge.style.translate = `${label.box[0] + 1}px ${label.box[1] + 1}px`;
      leaders.push({ from, to, colour });
    }
    return leaders;
  }

  /** The row that the label at a point of the screen names. */
  rowAt(point) {
    return this.labels.find(({ box }) => box && overlap(box, [...point, ...point]))?.row;
  }
}

/** The centres to try, the best first. */
function centresFor({ from: [x, y], size: [width, height], standsAside }) {
  const ring = (gap) =>
    Array.from({ length: DIRECTIONS }, (_, step) => {
      const angle = 2 * Math.PI * (step / DIRECTIONS - 0.125);
      return [x + Math.cos(angle) * (gap + width / 2), y + Math.sin(angle) * (gap + height / 2)];
    });
  return [...(standsAside ? [] : [[x, y]]), ...GAPS.flatMap(ring)];
}
