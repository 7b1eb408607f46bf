// A plot is two Plotly figures, one above the other: the backdrop, drawn once, and the marks that move.
// Redrawing only the upper one makes a step cost the same for 2,000 points as for three.
import { element, isDark } from "./dom.js";
import palette from "./palette.js";

const GLIDE_MS = 320;
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const CLEAR = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", showlegend: false };
let loading;

export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    if (window.Plotly) return resolve(); // An exported page brings its own.
    const script = Object.assign(document.createElement("script"), { src: new URL("plotly.js", import.meta.url) });
    script.onload = resolve;
    script.onerror = reject;
    document.head.append(script);
  });
  return loading;
}

// Colours arrive as "role" or "role/opacity".
function themed(json, dark) {
  return JSON.parse(json, (key, value) => {
    if (!key.endsWith("color")) return value;
    const [role, opacity = 1] = value.split("/");
    return `rgba(${palette[role][+dark].match(/\w\w/g).map((hex) => parseInt(hex, 16))},${opacity})`;
  });
}

const emptied = (trace) => ({ ...trace, x: [null], y: [null] });
const between = (from, to, share) => to.map((end, i) => (end === null ? null : from[i] + (end - from[i]) * share));
const alike = (from, to) => from.length === to.length && from.every((value, i) => (value === null) === (to[i] === null));

export class PlotView {
  constructor(body, backdrop, bare = false) {
    Object.assign(this, { body, backdrop });
    this.margin = bare ? { l: 0, r: 0, t: 0, b: 0 } : backdrop.layout.margin;
    this.lower = element("div", "layer", body);
    this.upper = element("div", "layer moving", body);
    this.slots = new Map(); // By mark id: its JSON, and the trace as it now stands on the screen.
    this.unpainted = new Set();
    this.dark = null;
    this.observer = new ResizeObserver(() => this.size && this.refit());
    this.observer.observe(body);
  }

  // Plotly can only move traces that it already has, so marks that come later get an empty one now.
  reserve(pieces) {
    for (const json of pieces) {
      const trace = JSON.parse(json);
      if (this.slots.has(trace.name)) continue;
      this.slots.set(trace.name, { json: null, layer: trace.zorder, trace: emptied(this.parse(json)) });
      this.order = null;
    }
  }

  parse(json) {
    const { zorder, ...trace } = themed(json, (this.dark ??= isDark(this.body)));
    return trace;
  }

  show(pieces, glide) {
    this.pieces = pieces;
    this.reserve(pieces);
    const wanted = new Map(pieces.map((json) => [JSON.parse(json).name, json]));
    const moves = [];
    for (const [name, slot] of this.slots) {
      const json = wanted.get(name) ?? null;
      if (json === slot.json && !slot.moving) continue;
      moves.push({ slot, from: slot.trace, to: json ? this.parse(json) : emptied(slot.trace) });
      slot.json = json;
    }
    cancelAnimationFrame(this.request);
    if (!this.order) {
      for (const { slot, to } of moves) Object.assign(slot, { trace: to, moving: false });
      return this.draw();
    }
    const began = performance.now() - 16;
    const advance = (moving) => {
      const time = glide ? Math.min((performance.now() - began) / GLIDE_MS, 1) : 1;
      const share = 1 - (1 - time) ** 3;
      for (const { slot, from, to } of moving) {
        slot.moving = time < 1 && alike(from.x, to.x) && to.x[0] !== null;
        slot.trace = slot.moving ? { ...to, x: between(from.x, to.x, share), y: between(from.y, to.y, share) } : to;
      }
      this.paint(moving.map(({ slot }) => slot));
      const unfinished = moving.filter(({ slot }) => slot.moving);
      if (unfinished.length) this.request = requestAnimationFrame(() => (this.request = requestAnimationFrame(() => advance(unfinished))));
    };
    if (moves.length) advance(moves);
  }

  // Plotly drops an update that a later one overtakes, so each carries whatever is not yet known to be painted.
  paint(slots) {
    const waiting = (this.unpainted = new Set([...this.unpainted, ...slots]));
    const update = { data: [...waiting].map((slot) => slot.trace), traces: [...waiting].map((slot) => this.order.indexOf(slot)) };
    Plotly.animate(this.upper, structuredClone(update), AT_ONCE).then(() => waiting.clear(), () => {});
  }

  draw() {
    const config = { displayModeBar: false, showSendToCloud: false, typesetMath: false };
    if (!this.size) {
      this.size = { width: Math.max(this.body.clientWidth, 60), height: Math.max(this.body.clientHeight, 60) };
      const { data, layout } = themed(JSON.stringify(this.backdrop), (this.dark ??= isDark(this.body)));
      const margin = { ...this.margin, autoexpand: false };
      if (!margin.l) layout.xaxis.title = layout.yaxis.title = null;
      Plotly.react(this.lower, data.map(({ zorder, ...trace }) => trace), { ...layout, ...CLEAR, ...this.size, margin }, config);
    }
    const { xaxis, yaxis, font, margin } = this.lower.layout;
    const follow = (axis) => ({ range: [...axis.range], visible: false, type: "linear" });
    this.order = [...this.slots.values()].sort((a, b) => a.layer - b.layer);
    const layout = { ...CLEAR, ...this.size, font, margin, xaxis: follow(xaxis), yaxis: follow(yaxis) };
    Plotly.react(this.upper, structuredClone(this.order.map((slot) => slot.trace)), layout, { ...config, staticPlot: true });
  }

  // After a change of size, theme or run.
  refit(backdrop = this.backdrop) {
    const { clientWidth: width, clientHeight: height } = this.body;
    const same = backdrop === this.backdrop && width === this.size?.width && height === this.size?.height;
    if (!width || (same && this.dark === isDark(this.body))) return;
    Object.assign(this, { backdrop, size: null, order: null, dark: null });
    const reserved = [...this.slots.values()];
    for (const slot of reserved) slot.moving = true;
    this.show(this.pieces, false);
  }

  // A pointer's position, and the size of one pixel, in the data's units.
  locate(event) {
    const { left, top, width } = this.body.getBoundingClientRect();
    const zoom = width / this.body.offsetWidth;
    const { l, r, t, b } = this.margin;
    const [[x0, x1], [y0, y1]] = [this.lower.layout.xaxis.range, this.lower.layout.yaxis.range];
    const pixel = [(x1 - x0) / (this.size.width - l - r), (y1 - y0) / (this.size.height - t - b)];
    return { at: [x0 + ((event.clientX - left) / zoom - l) * pixel[0], y1 - ((event.clientY - top) / zoom - t) * pixel[1]], pixel };
  }

  close() {
    cancelAnimationFrame(this.request);
    this.observer.disconnect();
    for (const layer of [this.lower, this.upper]) Plotly.purge(layer);
  }
}
