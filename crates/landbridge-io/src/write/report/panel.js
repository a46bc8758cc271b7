// What stands beside the map and follows it: the figures of one row, and the scale bar.

import { button, byId, element } from "./elements.js";

const LONGEST_SCALE_BAR = 140;

/** A region that its table leaves out has no entries. */
export function nameOf({ table, entries }) {
  return entries
    ? `${table.columns[0].title} ${entries[0]}`
    : `${table.columns[0].title} left out of this page`;
}

/** Shows the chosen row, or none. Its button calls `letGo`. */
export function showDetails(row, letGo) {
  if (!row) return byId("details").replaceChildren();
  const pair = (entry, place) => {
    const { title, unit } = row.table.columns[place];
    const value = unit === "%" ? `${entry}%` : `${entry} ${unit}`.trim();
    return place > 0 && entry
      ? element("div", { class: "pair" }, element("dt", {}, title), element("dd", {}, value))
      : "";
  };
  byId("details").replaceChildren(
    element("h3", {}, nameOf(row)),
    element("dl", {}, ...(row.entries ?? []).map(pair)),
    button({}, letGo, "Clear"),
  );
}

/** `scale` is the pixels of the screen for one of the figure. */
export function showScale({ groundPerPixel, unit, scaleRemark }, scale) {
  const limit = (LONGEST_SCALE_BAR * groundPerPixel) / scale;
  const power = 10 ** Math.floor(Math.log10(limit));
  const length = power * ([5, 2].find((digit) => digit * power <= limit) ?? 1);
  const plural = length === 1 ? "" : "s";
  const names = { m: "m", map: `map unit${plural}`, cell: `cell${plural}` };
  const [number, name] = unit === "m" && length >= 1000 ? [length / 1000, "km"] : [length, names[unit]];
  byId("scale-words").textContent = `${Number(number.toPrecision(1))} ${name} ${scaleRemark ?? ""}`.trim();
  byId("scale-bar").style.width = `${(length * scale) / groundPerPixel}px`;
}
