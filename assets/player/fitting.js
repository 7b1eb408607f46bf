// Sets formulas and tables that overflow their box smaller, down to what can still be read. The rest scrolls.
const SMALLEST = 0.7;

// A long table is meant to scroll, and so need only fit across.
export function fit(boxes) {
  const filled = boxes.map((box) => [box, box.querySelector(":scope > :is(.formulas, .matrices, table)")]).filter(([, content]) => content);
  for (const [, content] of filled) if (content.style.zoom) content.removeAttribute("style");
  const zooms = filled.map(([box, content]) => {
    const [wide, tall] = [box.scrollWidth - box.clientWidth, content.matches("table") ? 0 : box.scrollHeight - box.clientHeight];
    if (wide < 2 && tall < 2) return 1;
    return 0.98 * Math.min(1 - (1.08 * wide) / box.scrollWidth, 1 - tall / (content.scrollHeight || 1));
  });
  filled.forEach(([, content], i) => zooms[i] < 1 && (content.style.zoom = Math.max(zooms[i], SMALLEST).toFixed(2)));
}
