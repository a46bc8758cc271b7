// The tables: one at a time, each with its own order and page, and all under one search.

import { button, byId, element, grouped } from "./elements.js";
import { rowsMatching } from "./search.js";

/** A page is short enough to need no scroll bar, which would catch the wheel. */
const PAGE_ROWS = 15;
const NAME_ORDER = new Intl.Collator(undefined, { numeric: true });

export class Tables {
  /** `listener` has `pointed(row)` and `chose(row)`. */
  constructor(tables, listener) {
    const sections = document.querySelectorAll(".sheet");
    this.sheets = tables.map((table, i) => new Sheet(table, sections[i], listener, () => this.describe()));
    this.tabs = this.sheets.map((sheet) => button({}, () => this.open(sheet)));
    byId("tabs").append(...this.tabs);
    byId("search").addEventListener("input", () => this.search(byId("search").value));
    byId("previous").addEventListener("click", () => this.current.turnTo(this.current.page - 1));
    byId("next").addEventListener("click", () => this.current.turnTo(this.current.page + 1));
    this.current = this.sheets[0];
    this.search("");
  }

  open(sheet) {
    this.current = sheet;
    this.describe();
  }

  search(query) {
    byId("search").value = query;
    for (const sheet of this.sheets) sheet.arrange();
  }

  /** Brings the tabs and the pager up to date. */
  describe() {
    const isSearching = byId("search").value.trim() !== "";
    for (const [i, { table, rows, section }] of this.sheets.entries()) {
      const isOpen = this.sheets[i] === this.current;
      const found = isSearching ? `${grouped(rows.length)} of ` : "";
      section.classList.toggle("open", isOpen);
      this.tabs[i].setAttribute("aria-pressed", isOpen);
      this.tabs[i].textContent = `${table.title} (${found}${grouped(table.length)})`;
    }
    const { table, rows, page, lastPage } = this.current;
    const [first, last] = [page * PAGE_ROWS + 1, Math.min((page + 1) * PAGE_ROWS, rows.length)];
    const range = `Rows ${grouped(first)} to ${grouped(last)} of ${grouped(rows.length)}.`;
    const leftOut = table.length - table.rows.length;
    const unsearched =
      isSearching && leftOut
        ? ` The ${grouped(leftOut)} rows that this page leaves out were not searched.`
        : "";
    byId("page").textContent =
      (rows.length ? range : isSearching ? "No row matches." : "No rows.") + unsearched;
    // A button that was really disabled would lose the keyboard's focus.
    byId("previous").setAttribute("aria-disabled", page === 0);
    byId("next").setAttribute("aria-disabled", page === lastPage);
  }

  mark(row) {
    for (const sheet of this.sheets) sheet.mark(row);
  }

  /** Turns to a row, without moving the page away from the map. */
  reveal(row) {
    this.current = this.sheets.find((sheet) => sheet.table === row.table);
    if (!this.current.rows.includes(row)) this.search("");
    this.current.turnTo(Math.floor(this.current.rows.indexOf(row) / PAGE_ROWS));
  }
}

/** One table, in the section that the markup has for it. */
class Sheet {
  constructor(table, section, listener, changed) {
    Object.assign(this, { table, section, listener, changed, rows: [], page: 0, order: null, chosen: null });
    this.headings = [...section.querySelectorAll("th")];
    for (const [place, heading] of this.headings.entries()) {
      heading.append(button({}, () => this.sortBy(place), ...heading.childNodes));
    }
    this.body = section.querySelector("table").appendChild(element("tbody", { class: "live" }));
    this.body.addEventListener("pointerleave", () => listener.pointed(null));
    const scroller = section.querySelector(".scroller");
    const measure = () => {
      scroller.style.setProperty("--name-width", `${this.headings[0].getBoundingClientRect().width}px`);
      const hidden = scroller.scrollWidth - scroller.clientWidth;
      scroller.classList.toggle("has-more", hidden > 1);
    };
    const observer = new ResizeObserver(measure);
    for (const part of [scroller, ...this.headings]) observer.observe(part);
  }

  get lastPage() {
    return Math.max(Math.ceil(this.rows.length / PAGE_ROWS) - 1, 0);
  }

  /** The greatest come first, or names from A; and then the other way. */
  sortBy(place) {
    const { isNumber } = this.table.columns[place];
    const sign = this.order?.place === place ? -this.order.sign : isNumber ? -1 : 1;
    this.order = { place, sign, isNumber };
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    this.headings[place].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.arrange();
  }

  arrange() {
    this.rows = rowsMatching(this.table, byId("search").value);
    if (this.order) this.rows.sort((a, b) => compareRows(a, b, this.order));
    this.turnTo(0);
  }

  turnTo(page) {
    this.page = Math.min(Math.max(page, 0), this.lastPage);
    const rows = this.rows.slice(this.page * PAGE_ROWS, (this.page + 1) * PAGE_ROWS);
    this.lines = new Map(rows.map((row) => [row, this.lineOf(row)]));
    this.body.replaceChildren(...this.lines.values());
    this.changed();
  }

  lineOf(row) {
    // The button lets the keyboard choose the row, whose own listener hears its click.
    const name = element("button", { type: "button" }, row.entries[0]);
    const cell = (entry, place) =>
      element("td", { class: this.headings[place].className }, place ? entry : name);
    const line = element("tr", { "aria-current": row === this.chosen }, ...row.entries.map(cell));
    line.addEventListener("click", () => this.listener.chose(row));
    line.addEventListener("pointermove", () => this.listener.pointed(row));
    return line;
  }

  mark(row) {
    this.chosen = row;
    for (const [other, line] of this.lines) line.setAttribute("aria-current", other === row);
  }
}

/** Empty entries come last, whichever way the others run. */
function compareRows(a, b, { place, sign, isNumber }) {
  const [first, second] = [a.entries[place], b.entries[place]];
  if (!first || !second) return !first - !second;
  const difference = isNumber ? numberIn(first) - numberIn(second) : Number.NaN;
  return sign * (Number.isNaN(difference) ? NAME_ORDER.compare(first, second) : difference);
}

/** Reads "1,234", "−5" and "<0.01", which counts as half its limit. */
function numberIn(entry) {
  const number = Number(entry.replace(/[,<]/g, "").replace("−", "-"));
  return entry.includes("<") ? number / 2 : number;
}
