// Finding rows by their ids and names, however the reader types them.

const BASE_LETTERS = [..."abcdefghijklmnopqrstuvwxyz", "ss", "ae", "oe"];
const IGNORING_ACCENTS = new Intl.Collator("en", { sensitivity: "base" });
const plainLetters = new Map();

function plainLetter(letter) {
  if (!plainLetters.has(letter)) {
    const base = BASE_LETTERS.find((base) => IGNORING_ACCENTS.compare(base, letter) === 0);
    plainLetters.set(letter, base ?? letter);
  }
  return plainLetters.get(letter);
}

/** The words of a text, without capitals, accents, or the commas that group digits. */
function wordsOf(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/\p{L}/gu, plainLetter);
  return plain.replace(/(\d),(?=\d{3})/g, "$1").match(/-?\d+(?![^\s–-])|[^\s–-]+/g) ?? [];
}

/**
 * The rows of a table that have every word of a query in their name or their other text. A number must match
 * whole, so that 12 does not find 120. The table's own word for a row, such as "patch", may be typed too.
 */
export function rowsMatching(table, query) {
  const [noun] = wordsOf(table.columns[0].title);
  const wanted = wordsOf(query).filter((word) => word !== noun);
  const isText = (_, place) => !table.columns[place].isNumber;
  const matches = (word) => (/^-?\d+$/.test(word) ? (own) => own === word : (own) => own.includes(word));
  const tests = wanted.map(matches);
  return table.rows.filter((row) =>
    tests.every((test) => {
      row.words ??= wordsOf(row.entries.filter(isText).join(" "));
      return row.words.some(test);
    }),
  );
}
