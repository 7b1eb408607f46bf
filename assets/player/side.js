// Beside the stage: the worked solution as it fills in, the data, and the pseudocode.
import { reveal } from "./dom.js";

export class Side {
  constructor(root) {
    this.root = root;
    for (const name of ["lines", "solution", "code"]) this[name] = root.querySelector(`.${name}`);
  }

  show(lines, step, at) {
    const list = this.lines;
    const count = lines.findLastIndex(([from]) => from <= step) + 1;
    list.querySelector(".current")?.removeAttribute("class");
    while (list.children.length > count) list.lastChild.remove();
    list.insertAdjacentHTML("beforeend", lines.slice(list.children.length, count).map(([, markup]) => markup).join(""));
    list.lastChild?.classList.add("current");
    for (const line of this.code.children) line.classList.toggle("focus", line.dataset.line === at);
  }

  scroll() {
    reveal(this.code, this.code.querySelector(".focus"));
    this.solution.scrollTop = this.solution.scrollHeight;
  }

  turnTo(tab) {
    for (const pane of this.root.querySelectorAll("[data-pane]")) pane.hidden = pane.dataset.pane !== tab;
    for (const button of this.root.querySelectorAll("[data-tab]")) button.ariaPressed = button.dataset.tab === tab;
  }
}
