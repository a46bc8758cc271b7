// The tables: one at a time, sorted by any column, a page at a time so that a long one stays quick.

import { button, byId, element, grouped, inWords } from "./elements.js";

const PAGE_ROWS = 100;
/** The columns that a search looks in. */
const IDENTIFYING = /^(?:from_|to_)?(?:id|name)$|^(?:site|step)$/;
const NAME_ORDER = new Intl.Collator(undefined, { numeric: true });

export class Sheet {
  /** `listener` has `pointed(row)` and `chose(row)`. */
  constructor(tables, listener) {
    this.listener = listener;
    this.chosen = null;
    this.tabs = new Map();
    for (const table of tables) {
      // A column with no entry, such as `value` without classes, would only take room.
      const hasEntries = (_, place) => table.rows.some((row) => row.entries[place] !== null);
      const columns = table.columns.map((column, place) => ({ ...column, place }));
      table.columns = table.rows.length ? columns.filter(hasEntries) : columns;
      this.tabs.set(
        table,
        button({}, `${table.name} (${grouped(table.length)})`, () => this.open(table)),
      );
    }
    byId("tabs").append(...this.tabs.values());
    byId("search").addEventListener("input", () => this.arrange());
    byId("previous").addEventListener("click", () => this.turnTo(this.page - 1));
    byId("next").addEventListener("click", () => this.turnTo(this.page + 1));
    byId("sheet").addEventListener("pointerleave", () => listener.pointed(null));
    this.open(tables[0]);
  }

  open(table) {
    this.table = table;
    this.order = null;
    for (const [other, tab] of this.tabs) tab.setAttribute("aria-pressed", other === table);
    const heading = (column) => {
      const cell = element("th", { scope: "col" });
      cell.append(button({}, column.name, () => this.sortBy(column, cell)));
      return cell;
    };
    const headings = element("tr", {}, element("th", { scope: "col" }, "map"), ...table.columns.map(heading));
    document.querySelector("thead").replaceChildren(headings);
    byId("search").value = "";
    this.arrange();
  }

  /** The greatest come first, or names from A; and then the other way. */
  sortBy(column, heading) {
    const sign = this.order?.column === column ? -this.order.sign : column.isText ? 1 : -1;
    this.order = { column, sign };
    document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.arrange();
  }

  arrange() {
    const wanted = byId("search").value.trim().toLowerCase();
    const searched = this.table.columns.filter((column) => IDENTIFYING.test(column.name));
    const matches = (entry) =>
      typeof entry === "string" ? entry.toLowerCase().includes(wanted) : `${entry}` === wanted;
    this.rows = this.table.rows.filter(
      (row) => !wanted || searched.some(({ place }) => matches(row.entries[place])),
    );
    this.rows.sort((a, b) => (this.order ? compareRows(a, b, this.order) : 0) || a.index - b.index);
    this.turnTo(0);
  }

  turnTo(page) {
    const lastPage = Math.max(Math.ceil(this.rows.length / PAGE_ROWS) - 1, 0);
    this.page = Math.min(Math.max(page, 0), lastPage);
    const first = this.page * PAGE_ROWS;
    const rows = this.rows.slice(first, first + PAGE_ROWS);
    this.lines = new Map(rows.map((row) => [row, this.lineOf(row)]));
    document.querySelector("tbody").replaceChildren(...this.lines.values());
    byId("sheet").scrollTop = 0;
    const range = `Rows ${grouped(first + 1)} to ${grouped(first + rows.length)} of ${grouped(this.rows.length)}`;
    byId("page").textContent = rows.length ? range : "No rows";
    // A button that was really disabled would lose the keyboard's focus.
    byId("previous").setAttribute("aria-disabled", this.page === 0);
    byId("next").setAttribute("aria-disabled", this.page === lastPage);
  }

  lineOf(row) {
    const cell = (column) =>
      element("td", column.isText ? { class: "text" } : {}, inWords(row.entries[column.place], column));
    const link = row.box
      ? element("button", { type: "button", "aria-label": `Show ${nameOf(row)}` }, "show")
      : "";
    const cells = [element("td", {}, link), ...this.table.columns.map(cell)];
    const line = element("tr", { "aria-current": row === this.chosen }, ...cells);
    line.addEventListener("click", () => this.listener.chose(row));
    line.addEventListener("pointermove", () => this.listener.pointed(row));
    return line;
  }

  mark(row) {
    this.chosen = row;
    for (const [other, line] of this.lines) line.setAttribute("aria-current", other === row);
  }

  /** Turns to a row, without moving the page away from the map. */
  reveal(row) {
    if (!this.rows.includes(row)) this.open(row.table);
    this.turnTo(Math.floor(this.rows.indexOf(row) / PAGE_ROWS));
    byId("sheet").scrollTop =
      this.lines.get(row).offsetTop - 2 * document.querySelector("thead").offsetHeight;
  }
}

/** Empty entries come last, whichever way the others run. */
function compareRows(a, b, { column, sign }) {
  const [first, second] = [a.entries[column.place], b.entries[column.place]];
  if (first === null || second === null) return (first === null) - (second === null);
  const areNumbers = typeof first === "number" && typeof second === "number";
  return sign * (areNumbers ? first - second : NAME_ORDER.compare(first, second));
}

function nameOf({ table, index }) {
  return `row ${grouped(index + 1)} of ${table.name}`;
}

/** One row beside the map, or none. */
export function showDetails(row) {
  const details = byId("details");
  if (!row) return details.replaceChildren();
  if (!row.entries) return details.replaceChildren("This region is among those that the page leaves out.");
  // Names come first, since they say the most.
  const columns = [...row.table.columns].sort((a, b) => b.isText - a.isText);
  const pair = (column) => [
    element("dt", {}, column.name),
    element("dd", {}, inWords(row.entries[column.place], column)),
  ];
  details.replaceChildren(
    element("h2", {}, `From ${row.table.name}`),
    element("dl", {}, ...columns.flatMap(pair)),
  );
}
