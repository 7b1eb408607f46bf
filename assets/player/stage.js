// The panels of a frame, in their columns.
import { element, fill, joined, reveal } from "./dom.js";
import { GraphView } from "./graph.js";
import { PlotView } from "./plot.js";

export class PanelView {
  constructor(panel, backdrops, bare = false) {
    this.figure = element("figure", `panel ${panel.kind}`);
    this.caption = element("figcaption", "", this.figure);
    this.title = element("span", "", this.caption);
    this.body = element("div", "body", this.figure);
    this.note = element("div", "note", this.figure);
    if (panel.kind === "plot") this.plot = new PlotView(this.body, backdrops[panel.backdrop], bare);
    else if (panel.kind === "graph") this.graph = new GraphView(this.body);
    else this.body.tabIndex = 0;
    if (this.plot) this.note.tabIndex = 0; // A long legend scrolls.
    this.editable = panel.editable || this.plot?.backdrop.editable || this.plot?.backdrop.level;
  }

  // Returns whether a table changed, and so may need scrolling to its lit row.
  show(panel, pool, glide, unspoilt) {
    fill(this.title, pool[panel.title]);
    fill(this.note, pool[panel.note]);
    if (panel.kind === "markup") return fill(this.body, joined(panel.pieces, pool));
    const pieces = panel.pieces.slice(0, unspoilt ? panel.safe : undefined).map((piece) => pool[piece]);
    if (this.plot) this.plot.show(pieces, glide);
    else this.graph.show(pieces, panel);
    return false;
  }
}

export class Stage {
  constructor(root, onEditable) {
    Object.assign(this, { root, onEditable });
    this.views = new Map();
  }

  show({ frame, pool }, backdrops, glide, unspoilt) {
    const columns = frame.columns.map((panels, c) => {
      const column = this.root.children[c];
      const views = panels.map((panel, r) => this.view(panel, `${c}/${r}`, backdrops));
      const figures = views.map((view) => view.figure);
      if (figures.length !== column.children.length || figures.some((figure, r) => figure !== column.children[r])) {
        column.replaceChildren(...figures);
      }
      return views;
    });
    // Only now, since a plot measures the room that the other panels leave it.
    const changed = columns.flatMap((views, c) => views.filter((view, r) => view.show(frame.columns[c][r], pool, glide, unspoilt)));
    return () => changed.forEach(({ body }) => reveal(body, body.querySelector("tr.focus") ?? body.querySelector("table:not(.matrix) td.focus")));
  }

  // Draws a coming frame's new axes out of sight, since they would cost that step more than all the rest of it.
  rehearse({ frame }, backdrops) {
    const isNew = (panel) => panel.backdrop && !this.views.has(panel.backdrop);
    frame.columns.forEach((panels, c) => {
      const column = this.root.children[c];
      if (!panels.some(isNew) || !column.offsetWidth) return;
      const { width, height } = getComputedStyle(column);
      const twin = element("div", "column", this.root);
      Object.assign(twin.style, { position: "absolute", visibility: "hidden", width, height });
      const views = panels.map((panel, r) => (isNew(panel) ? this.view(panel, `${c}/${r}`, backdrops) : null));
      twin.append(...panels.map((panel, r) => views[r]?.figure ?? element("figure", `panel ${panel.kind}`)));
      for (const view of views) view?.plot.draw();
      twin.remove();
      twin.replaceChildren();
    });
  }

  view(panel, place, backdrops) {
    const key = panel.backdrop ?? `${panel.kind}/${place}`;
    if (!this.views.has(key)) {
      const view = new PanelView(panel, backdrops);
      if (view.editable) this.onEditable?.(view);
      this.views.set(key, view);
    }
    return this.views.get(key);
  }

  plotAt(target) {
    const [first] = [...this.views.values()].filter((view) => view.plot && view.figure.isConnected);
    return first?.body.contains(target) ? first.plot : null;
  }

  refit() {
    for (const view of this.views.values()) view.plot?.refit();
  }

  close() {
    for (const view of this.views.values()) view.plot?.close();
  }
}
