// A plot: Plotly draws its axes and data once, and the marks that move lie above them.
// So a step costs the same for 2,000 points as for three.
import { element, isDark } from "./dom.js";
import { Marks } from "./marks.js";
import palette from "./palette.js";

const CLEAR = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", showlegend: false };
const CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false };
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
function themed(figure, dark) {
  return JSON.parse(JSON.stringify(figure), (key, value) => {
    if (key === "zorder") return undefined; // Plotly would make a subplot for each.
    if (!key.endsWith("color")) return value;
    const [role, opacity = 1] = value.split("/");
    return `rgba(${palette[role][+dark].match(/\w\w/g).map((hex) => parseInt(hex, 16))},${opacity})`;
  });
}

export class PlotView {
  constructor(body, backdrop, bare = false) {
    Object.assign(this, { body, backdrop, bare, labels: backdrop.labels.map((trace) => JSON.stringify(trace)) });
    this.figure = element("div", "layer", body);
    this.marks = new Marks(body);
    this.observer = new ResizeObserver(() => this.area && this.refit());
    this.observer.observe(body);
  }

  show(pieces, glide) {
    if (!this.area) this.draw();
    this.marks.show([...this.labels, ...pieces], glide);
  }

  draw() {
    this.dark = isDark(this.body);
    this.size = { width: Math.max(this.body.clientWidth, 60), height: Math.max(this.body.clientHeight, 60) };
    const { data, layout } = themed(this.backdrop, this.dark);
    const { l, r, t, b } = this.bare ? { l: 0, r: 0, t: 0, b: 0 } : layout.margin;
    if (this.bare) layout.xaxis.title = layout.yaxis.title = null;
    Plotly.react(this.figure, data, { ...layout, ...CLEAR, ...this.size, margin: { l, r, t, b, autoexpand: false } }, CONFIG);
    const [[x0, x1], [y0, y1]] = [this.figure.layout.xaxis.range, this.figure.layout.yaxis.range];
    this.area = { left: l, top: t, width: this.size.width - l - r, height: this.size.height - t - b };
    this.corner = [x0, y1];
    const [across, up] = (this.pixel = [(x1 - x0) / this.area.width, (y1 - y0) / this.area.height]);
    this.marks.place(this.area, (x, y) => [(x - x0) / across, (y1 - y) / up]);
  }

  // After a change of size or theme.
  refit() {
    const { clientWidth: width, clientHeight: height } = this.body;
    const resized = Math.abs(width - this.size?.width) > 1 || Math.abs(height - this.size?.height) > 1; // Rounding depends on the place.
    if (width && (resized || this.dark !== isDark(this.body))) this.draw();
  }

  // A pointer's position, and the size of one pixel, in the data's units.
  locate(event) {
    const { left, top, width } = this.marks.root.getBoundingClientRect();
    const { corner, pixel } = this;
    const zoom = width / this.area.width;
    return { at: [corner[0] + ((event.clientX - left) / zoom) * pixel[0], corner[1] - ((event.clientY - top) / zoom) * pixel[1]], pixel };
  }

  close() {
    this.marks.close();
    this.observer.disconnect();
    Plotly.purge(this.figure);
  }
}
