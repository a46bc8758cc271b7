// Joins the map to the tables: a row that is pointed at or chosen in either shows in both.

import { byId } from "./elements.js";
import { Gestures } from "./gestures.js";
import { Labels } from "./labels.js";
import { MapPainter } from "./map.js";
import { nameOf, showDetails, showScale } from "./panel.js";
import { boxAround, inflateTiles, Places } from "./places.js";
import { Tables } from "./tables.js";
import { Viewport } from "./viewport.js";

/** A mark is pointed at from so many pixels away. */
const REACH = 6;

async function loadImage(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

const data = JSON.parse(byId("data").textContent);
const places = new Places(data, await inflateTiles(data.tileRegions));
const image = data.image && (await loadImage(data.image));
let chosen = null;

/** Names a row and lights it up. The panel keeps to the row that was chosen, wherever the pointer goes. */
function point(row) {
  byId("tip").textContent = row ? nameOf(row) : "";
  painter.highlight([chosen, row]);
}

function choose(row) {
  chosen = row ?? null;
  showDetails(chosen, () => choose(null));
  tables.mark(chosen);
  point(null);
}

function rowUnder(pixel) {
  return pixel && (labels.rowAt(pixel) ?? places.rowAt(viewport.toFigure(pixel), REACH / viewport.scale));
}

function moved() {
  painter.moved();
  showScale(data.frame, viewport.scale);
}

const viewport = new Viewport(byId("map"), data.frame, moved);
const labels = new Labels(data.labels, viewport, places);
const painter = new MapPainter(viewport, places, labels, image);
const tables = new Tables(data.tables, {
  pointed: point,
  chose(row) {
    choose(row);
    if (row.box) viewport.show(row.box);
    byId("map-tools").scrollIntoView({ block: "nearest" });
  },
});
new Gestures(viewport, {
  pointed: (pixel) => point(rowUnder(pixel)),
  chose(pixel) {
    choose(rowUnder(pixel));
    if (chosen?.entries) tables.reveal(chosen);
  },
}).listen();

byId("stage").style.aspectRatio = data.frame.size.join(" / ");
byId("zoom-in").addEventListener("click", () => viewport.zoomBy(2));
byId("zoom-out").addEventListener("click", () => viewport.zoomBy(0.5));
byId("zoom-all").addEventListener("click", () => viewport.showAll());
document.body.classList.add("ready");
viewport.fit(boxAround([places.toPixels(data.answerCorners)]));
painter.paint();
new ResizeObserver(moved).observe(byId("map"));
