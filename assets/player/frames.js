// The frames of one run. The first window comes with the page, and the others on demand.
import { loadPlotly } from "./plot.js";

export function unpacked(gzipped) {
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip"))).json();
}

export class Frames {
  constructor(bundle, url) {
    this.url = url;
    this.starts = bundle.starts;
    this.windows = bundle.windows;
    this.requests = [];
    this.backdrops = Object.assign({}, ...bundle.windows.map((window) => window.backdrops));
  }

  windowOf(step) {
    return this.starts.findLastIndex((start) => start < step);
  }

  // A step's frame with the window that it came in, or null until that has loaded.
  at(step) {
    const number = this.windowOf(step);
    const window = this.windows[number];
    return window ? { lines: this.windows.at(-1).lines, ...window, frame: window.frames[step - 1 - this.starts[number]] } : null;
  }

  async load(number) {
    if (this.windows[number] || !(number in this.starts)) return;
    this.requests[number] ??= this.fetch(number).finally(() => delete this.requests[number]);
    await this.requests[number];
  }

  async fetch(number) {
    const response = await fetch(`${this.url}/${number}`);
    if (!response.ok) throw new Error(`frames: ${response.status}`);
    const window = await response.json();
    if (Object.keys(window.backdrops).length) await loadPlotly();
    this.backdrops = { ...window.backdrops, ...this.backdrops };
    this.windows[number] = window;
  }

  // Failures are left for the step that needs the window to report.
  async prefetch(numbers) {
    for (const number of numbers) {
      if (this.abandoned) return;
      await this.load(number).catch(() => {});
    }
  }
}
