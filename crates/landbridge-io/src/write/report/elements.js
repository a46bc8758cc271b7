// Making the page's elements. Whatever comes from a user's file goes in as a text node, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(attributes, text, onClick) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", onClick);
  return made;
}

const MEASURE = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export const grouped = (number) => WHOLE.format(number);

/** An entry of a table. A measure has six digits, or all that come before its point. */
export function inWords(entry, column) {
  if (typeof entry !== "number" || !column.isMeasure) return String(entry ?? "");
  const size = Math.abs(entry);
  if (size > 0 && (size < 1e-4 || size >= 1e21)) return entry.toExponential(2);
  return size < 1e6 ? MEASURE.format(entry) : grouped(entry);
}
