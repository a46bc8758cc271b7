// Joins the map to the tables: a row that is pointed at or chosen in either shows in both.

import { byId } from "./elements.js";
import { showLegend, showScale } from "./legend.js";
import { MapPainter } from "./map.js";
import { inflateTiles, Places, unpackTables } from "./places.js";
import { Sheet, showDetails } from "./tables.js";
import { Viewport } from "./viewport.js";

/** A mark is pointed at from so many pixels away. */
const REACH = 6;

async function loadImage(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

const data = JSON.parse(byId("data").textContent);
unpackTables(data.tables, data.frame);
const places = new Places(data, await inflateTiles(data.tileRegions));
const image = data.image && (await loadImage(data.image));
let chosen = null;
let shown = null;

/** Shows a row for as long as it is pointed at, and else the one that is chosen. */
function point(row) {
  if ((row ?? chosen) !== shown) showDetails(row ?? chosen);
  shown = row ?? chosen;
  painter.highlight([chosen, row]);
}

function choose(row) {
  chosen = row ?? null;
  sheet.mark(chosen);
  point(null);
}

const rowAt = (place) => place && places.rowAt(place, REACH / viewport.scale);

const viewport = new Viewport(byId("map"), data.frame, {
  moved() {
    painter.moved();
    showScale(data.frame, viewport.scale);
  },
  pointed: (place) => point(rowAt(place)),
  chose(place) {
    choose(rowAt(place));
    if (chosen?.entries) sheet.reveal(chosen);
  },
});
const painter = new MapPainter(viewport, places, data, image);
const sheet = new Sheet(data.tables, {
  pointed: point,
  chose(row) {
    choose(row);
    if (!row.box) return;
    viewport.show(row.box);
    byId("stage").scrollIntoView({ block: "nearest" });
  },
});

byId("stage").style.aspectRatio = data.frame.size.join(" / ");
byId("zoom-in").addEventListener("click", () => viewport.zoomBy(2));
byId("zoom-out").addEventListener("click", () => viewport.zoomBy(0.5));
byId("zoom-all").addEventListener("click", () => viewport.showAll());
new ResizeObserver(() => viewport.listener.moved()).observe(byId("map"));
showLegend(data.legend);
showScale(data.frame, viewport.scale);
painter.paint();
document.querySelector("main").removeAttribute("aria-busy");
