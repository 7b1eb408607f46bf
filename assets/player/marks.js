// The marks that move, drawn above a plot as one SVG path each. Plotly takes a whole screen refresh to move a trace.
import { element, fill } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
export const GLIDE_MS = 320;
const FAR = 20000; // Pixels. Browsers choke on paths that go much further out.

const ring = (radii, turn = 0) => radii.map((r, i) => [r * Math.sin((2 * Math.PI * i) / radii.length + turn), -r * Math.cos((2 * Math.PI * i) / radii.length + turn)]);
const spiked = (points, outer, inner) => ring(Array.from({ length: 2 * points }, (_, i) => (i % 2 ? inner : outer)));
// Plotly's symbols, by their corners at radius 1.
const CORNERS = {
  square: ring([1.41, 1.41, 1.41, 1.41], Math.PI / 4),
  diamond: ring([1.3, 1.3, 1.3, 1.3]),
  "triangle-up": [[0, -1], [1.15, 0.5], [-1.15, 0.5]],
  x: [[0, 1], [1, 2], [2, 1], [1, 0], [2, -1], [1, -2], [0, -1], [-1, -2], [-2, -1], [-1, 0], [-2, 1], [-1, 2]].map((xy) => xy.map((v) => v * 0.566)),
  star: spiked(5, 1.4, 0.54),
  hexagram: spiked(6, 1.32, 0.76),
};

// A symbol's outline, relative to its centre.
function outline({ symbol, size }) {
  const [corners, r] = [CORNERS[symbol.replace("-open", "")], size / 2];
  if (!corners) return `m${r} 0a${r} ${r} 0 1 1 ${-size} 0a${r} ${r} 0 1 1 ${size} 0z`;
  const moves = corners.map((xy, i) => xy.map((v, axis) => (r * (v - (corners[i - 1]?.[axis] ?? 0))).toFixed(2)));
  return `m${moves.join(" ")}z`;
}

function styleOf({ fillcolor, line, marker }) {
  const paint = (role) => `var(--${role.split("/")[0]})`;
  if (fillcolor) return `fill:${paint(fillcolor)};opacity:${fillcolor.split("/")[1]}`;
  if (line) return `stroke:${paint(line.color)};stroke-width:${line.width};stroke-dasharray:${line.dash.replace("solid", "none")}`;
  const edge = `stroke:${paint(marker.line.color ?? marker.color)};stroke-width:${marker.line.width};opacity:${marker.opacity}`;
  return marker.symbol.endsWith("-open") ? edge : `${edge};fill:${paint(marker.color)}`;
}

const between = (from, to, share) => to.map((end, i) => (end === null ? null : from[i] + (end - from[i]) * share));
const alike = (from, to) => from.length === to.length && from.every((value, i) => (value === null) === (to[i] === null));

export class Marks {
  constructor(parent) {
    this.root = element("div", "marks", parent);
    this.svg = this.root.appendChild(document.createElementNS(SVG, "svg"));
    this.shown = new Map(); // By mark id.
  }

  // `pixel` takes a point of the data's plane to this layer, which covers `area`.
  place(area, pixel) {
    for (const [side, length] of Object.entries(area)) this.root.style[side] = `${length}px`;
    this.pixel = pixel;
    for (const mark of this.shown.values()) this.paint(mark);
  }

  show(pieces, glide) {
    const [before, began] = [this.shown, performance.now() - 16];
    const traces = pieces.map((json) => [json, JSON.parse(json)]).sort(([, a], [, b]) => a.zorder - b.zorder);
    this.shown = new Map();
    for (const [json, trace] of traces) {
      const mark = before.get(trace.name) ?? { path: document.createElementNS(SVG, "path"), labels: element("div", "", this.root) };
      const next = this.svg.children[this.shown.size];
      if (next !== mark.path) this.svg.insertBefore(mark.path, next);
      this.shown.set(trace.name, mark);
      if (mark.json === json) continue;
      const from = glide && mark.at && alike(mark.at.x, trace.x) ? mark.at : null;
      Object.assign(mark, { json, trace, from, began, at: trace, stale: true });
      mark.path.setAttribute("style", styleOf(trace));
      fill(mark.labels, trace.labels ?? "");
    }
    for (const [name, { path, labels }] of before) if (!this.shown.has(name)) [path, labels].forEach((part) => part.remove());
    this.advance();
  }

  advance() {
    cancelAnimationFrame(this.request);
    const moving = [...this.shown.values()].filter((mark) => mark.stale);
    for (const mark of moving) {
      const { from, trace } = mark;
      const left = from ? Math.max(1 - (performance.now() - mark.began) / GLIDE_MS, 0) : 0;
      mark.at = left ? { x: between(from.x, trace.x, 1 - left ** 3), y: between(from.y, trace.y, 1 - left ** 3) } : trace;
      mark.stale = left > 0;
      this.paint(mark);
    }
    if (moving.some((mark) => mark.stale)) this.request = requestAnimationFrame(() => this.advance());
  }

  paint({ trace, at, path, labels }) {
    const points = at.x.map((x, i) => (x === null || at.y[i] === null ? null : near(this.pixel(x, at.y[i]))));
    const symbol = trace.marker && outline(trace.marker);
    const move = (point, i) => (!point ? "" : symbol ? `M${point}${symbol}` : `${points[i - 1] ? "L" : "M"}${point}`);
    path.setAttribute("d", points.map(move).join(""));
    [...labels.children].forEach((label, i) => {
      const [x, y] = points[i] ?? [-FAR, 0];
      Object.assign(label.style, { left: `${x}px`, top: `${y}px` });
    });
  }

  close() {
    cancelAnimationFrame(this.request);
  }
}

function near([x, y]) {
  const shrink = 10 * Math.min(FAR / Math.max(Math.abs(x), Math.abs(y)), 1);
  return [Math.round(x * shrink) / 10, Math.round(y * shrink) / 10];
}
