// The legend, and the scale bar, which follows the zoom.

import { byId, element } from "./elements.js";

const LONGEST_SCALE_BAR = 140;

export function showLegend(entries) {
  const item = (entry) => element("li", {}, keyOf(entry), entry.meaning);
  byId("legend").replaceChildren(...entries.map(item));
}

function keyOf({ kind, colours, text }) {
  const key = element("span", { class: `key ${kind}` });
  if (kind === "number") {
    key.append(text);
    key.style.color = colours[0];
    return key;
  }
  const percent = (share) => `${100 * share}%`;
  const stripe = (colour, i) =>
    `${colour} ${percent(i / colours.length)} ${percent((i + 1) / colours.length)}`;
  key.style.background = `linear-gradient(to right, ${kind === "ramp" ? colours : colours.map(stripe)})`;
  for (const [share, number] of text ?? []) {
    key.appendChild(element("span", {}, number)).style.left = percent(share);
  }
  return key;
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
