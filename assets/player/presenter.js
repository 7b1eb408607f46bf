// Full screen for a projector: the same screen magnified, with parts that can be put away.
const LEAST = { width: 800, height: 600 }; // What must fit, before magnifying.

export class Presenter {
  constructor(root, onChange, signal) {
    Object.assign(this, { root, onChange, stowed: new Set(["solution", "pseudocode"]) });
    this.on = new URLSearchParams(location.search).get("present") === "1";
    addEventListener("resize", () => this.apply(), { signal });
    // The browser keeps Esc to itself while it is in full screen.
    root.onfullscreenchange = () => document.fullscreenElement || this.turn(false);
  }

  turn(on) {
    if (on === this.on) return;
    this.on = on;
    this.root.classList.remove("blank");
    // Where full screen is refused, the window is filled instead.
    if (on) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.apply();
    this.onChange();
  }

  toggle(part) {
    this.stowed.delete(part) || this.stowed.add(part);
    this.apply();
  }

  apply() {
    const { root, stowed } = this;
    root.classList.toggle("presenting", this.on);
    root.dataset.stowed = [...stowed].join(" ");
    root.style.setProperty("--zoom", Math.min(innerWidth / LEAST.width, innerHeight / LEAST.height));
    for (const part of root.querySelectorAll("[data-part]")) part.classList.toggle("stowed", stowed.has(part.dataset.part));
    for (const button of root.querySelectorAll("[data-hide]")) button.ariaPressed = !stowed.has(button.dataset.hide);
  }
}
