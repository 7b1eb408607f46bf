// Reads a student's reply and looks it up among those that Python listed for the question.
const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const FACTOR = new RegExp(String.raw`^(${DECIMAL})?\*?(?:√(${DECIMAL})(?::(${DECIMAL}))?)?(%)?$`);

// Such as 2, 0.5, √5 or 2√5.
function factor(text) {
  const [, whole, root, below = 1, percent] = text.match(FACTOR) ?? [];
  return whole || root ? ((whole ?? 1) * Math.sqrt((root ?? 1) / below)) / (percent ? 100 : 1) : NaN;
}

function number(text) {
  const signed = (part) => (part.startsWith("-") ? -1 : 1) * factor(part.replace(/^[+-]/, ""));
  const [top, bottom = "1", more] = text.split("/");
  return more === undefined ? signed(top) / signed(bottom) : NaN;
}

// Exactly `count` numbers, or null.
export function numbers(text, count) {
  const tidy = text
    .replace(/[！-～]/g, (letter) => letter.normalize("NFKC"))
    .toLowerCase()
    .replace(/[−–—]/g, "-")
    .replaceAll("。", ".")
    .replace(/sqrt|根号/g, "√")
    .replace(/√\s*\(([^()/]*)\/([^()/]*)\)/g, "√$1:$2")
    .replace(/[()[\]]/g, "")
    .replace(/\s*([/*:])\s*|([√+-])\s+/g, "$1$2");
  const parts = count === 1 ? [tidy.replace(",", ".").replace(/\s*√/, "√").trim()] : tidy.split(/[\s,;、]+/).filter(Boolean);
  const values = parts.map(number);
  return values.length === count && values.every(Number.isFinite) ? values : null;
}

export function fits(blank, values) {
  return !blank || blank.every((ranges, i) => ranges.some(([low, high]) => low <= values[i] && values[i] <= high));
}

// `given` has a list of numbers for each blank. An option is its number, in one blank.
export function verdict(question, given) {
  return question.replies.find(({ blanks }) => blanks.every((blank, i) => fits(blank, given[i]))) ?? { right: false, said: "" };
}
