export function element(tag, className, parent) {
  const made = Object.assign(document.createElement(tag), { className });
  parent?.append(made);
  return made;
}

// Returns whether anything changed.
export function fill(target, markup) {
  if (target.markup === markup) return false;
  target.innerHTML = target.markup = markup;
  return true;
}

export function joined(pieces, pool) {
  return pieces.map((piece) => pool[piece]).join("");
}

// Scrolls a panel, and never the page.
export function reveal(panel, target) {
  const top = target ? (target.closest("tr") ?? target).offsetTop + target.offsetHeight / 2 - panel.clientHeight / 2 : 0;
  panel.scrollTop = Math.max(top, 0);
}

export function isDark(target) {
  return getComputedStyle(target).colorScheme === "dark";
}
