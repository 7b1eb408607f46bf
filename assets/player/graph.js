// A tree or network. Elements are matched by key and changed in place, so that CSS can animate them.
const SVG = "http://www.w3.org/2000/svg";
const LARGEST_SCALE = 1.25;

export class GraphView {
  constructor(body) {
    this.svg = body.appendChild(document.createElementNS(SVG, "svg"));
    this.scratch = document.createElementNS(SVG, "g");
    this.shown = new Map(); // Markup to element.
  }

  show(pieces, panel) {
    this.svg.setAttribute("viewBox", panel.box.join(" "));
    this.svg.setAttribute("class", panel.tree ? "graph tree" : "graph network");
    this.svg.style.maxWidth = `${panel.box[2] * LARGEST_SCALE}px`;
    const byKey = new Map([...this.svg.children].map((child) => [child.dataset.key, child]));
    const wanted = pieces.map((markup) => this.shown.get(markup) ?? this.build(markup, byKey));
    this.shown = new Map(pieces.map((markup, i) => [markup, wanted[i]]));
    const kept = new Set(wanted);
    for (const child of byKey.values()) if (!kept.has(child)) child.remove();
    wanted.forEach((child, i) => this.svg.children[i] === child || this.svg.insertBefore(child, this.svg.children[i]));
  }

  build(markup, byKey) {
    this.scratch.innerHTML = markup;
    const fresh = this.scratch.firstChild;
    const old = byKey.get(fresh.dataset.key);
    if (!old) return fresh;
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    const [before, after] = [[...old.children], [...fresh.children]];
    before.slice(after.length).forEach((child) => child.remove());
    after.forEach((child, i) => (before[i] ? child.isEqualNode(before[i]) || before[i].replaceWith(child) : old.append(child)));
    return old;
  }
}
