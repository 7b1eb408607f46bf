// Practice: holds the player at each question until it is answered, and keeps the score.
import { element, fill } from "./dom.js";
import { fits, numbers, verdict } from "./marking.js";

const REACH_PIXELS = 26;

export class Practice {
  // Before a `room`, there is no score, and the next click shows the answer.
  constructor(player, room) {
    Object.assign(this, { player, room });
    this.reached = room ? player.step : 1; // Every question before this step has been answered.
    this.results = new Map(); // By the step that a question reveals.
    this.asking = null;
    this.summing = false;
    this.parts = Object.fromEntries([...player.root.querySelectorAll("[data-practice]")].map((part) => [part.dataset.practice, part]));
    this.parts.form.onsubmit = (event) => {
      event.preventDefault();
      this.asking.points ? this.choose(+event.submitter.value) : this.check();
    };
  }

  // Goes towards `target`, and stops to ask the first open question on the way.
  async approach(target) {
    const { frames, steps } = this.player;
    if (this.room && this.asking && target === this.reached + 1) return this.reveal();
    const trip = (this.trip = {});
    while (this.reached < Math.min(target, steps)) {
      if (!frames.at(this.reached)) await frames.prefetch([frames.windowOf(this.reached)]);
      if (this.trip !== trip || this.player.practice !== this) return;
      const window = frames.at(this.reached);
      if (!window || window.frame.question) return this.show(this.reached, window?.frame.question, false);
      this.reached += 1;
    }
    this.show(target, null, target > steps && !this.room);
  }

  show(step, asking, summing) {
    if (asking || summing) this.player.pause();
    if (asking !== this.asking || summing !== this.summing) this.player.shown = "stale";
    Object.assign(this, { asking, summing });
    this.player.go(step);
  }

  // Returns the frame to draw in place of the step's own.
  dress(frame, step) {
    const { parts, asking } = this;
    const result = this.results.get(step);
    this.player.root.dataset.mode = asking ? "asking" : this.summing ? "summary" : "working";
    fill(parts.verdict, result?.said ?? "");
    parts.verdict.className = result?.right || this.room ? "good" : "bad";
    if (this.summing) this.summarise();
    if (!asking) return frame;
    parts.fields.innerHTML = asking.form;
    parts.tolerance.hidden = Boolean(asking.points);
    this.tell(this.results.has(step + 1) ? asking.hint : "");
    if (!this.room) parts.fields.querySelector("input, button").focus({ preventScroll: true });
    return { ...frame, ...asking, at: null };
  }

  tell(markup) {
    fill(this.parts.feedback, markup);
    this.parts.feedback.scrollIntoView({ block: "nearest" });
  }

  choose(option) {
    if (!this.judge([[option]])) this.parts.fields.children[option].className = "bad";
  }

  // A click on a picture chooses the option that stands there.
  click(event, plot) {
    if (!this.asking?.points) return;
    const vertex = event.target.closest(".vertex");
    let option = vertex ? this.asking.vertices.indexOf(+vertex.dataset.key) : -1;
    if (plot) {
      const { at, pixel } = plot.locate(event);
      const away = this.asking.points.map((xy) => (xy ? Math.hypot(...xy.map((value, i) => (value - at[i]) / pixel[i])) : Infinity));
      const nearest = away.flatMap((distance, i) => (distance <= Math.min(...away, REACH_PIXELS) ? [i] : []));
      // Of points that coincide, the student is taken to mean the right one.
      option = nearest.find((i) => verdict(this.asking, [[i]]).right) ?? nearest[0] ?? -1;
    }
    if (option >= 0) this.choose(option);
  }

  check() {
    const boxes = [...this.parts.fields.querySelectorAll("input")];
    const { blanks } = this.asking.replies[0];
    const given = boxes.map((box, i) => numbers(box.value, blanks[i].length));
    const unread = boxes[given.indexOf(null)];
    if (unread) {
      if (unread.value || unread === document.activeElement) this.tell(this.parts.unreadable.innerHTML);
      return unread.focus();
    }
    boxes.forEach((box, i) => (box.ariaInvalid = !fits(blanks[i], given[i])));
    if (!this.judge(given)) boxes.find((box) => box.ariaInvalid === "true")?.select();
  }

  // A first wrong reply gets the hint, and a second the working. Returns whether the question is over.
  judge(given) {
    const { right, said } = verdict(this.asking, given);
    const retry = !right && !this.results.has(this.reached + 1);
    if (retry) {
      this.results.set(this.reached + 1, { topic: this.asking.topic, firstTime: false });
      this.tell(`<b>${this.parts.wrong.innerHTML}</b> ${said} ${this.asking.hint}`);
    } else this.reveal(right, said);
    return !retry;
  }

  reveal(right = false, said = "") {
    const { topic, shown } = this.asking;
    this.reached += 1;
    const firstTime = right && !this.results.has(this.reached);
    this.results.set(this.reached, { topic, firstTime, right, said: right ? said : `${said} ${shown}` });
    this.player.root.querySelector("[data-act=next]").focus({ preventScroll: true });
    this.show(this.reached, null, false);
  }

  summarise() {
    const { score, slip, topics } = this.parts;
    const missed = [...this.results].filter(([, result]) => !result.firstTime);
    score.textContent = `${this.results.size - missed.length} / ${this.results.size}`;
    slip.parentElement.hidden = !missed.length;
    topics.replaceChildren();
    if (!missed.length) return;
    slip.textContent = slip.dataset.go = missed[0][0];
    for (const [topic, [[step]]] of Map.groupBy(missed, ([, result]) => result.topic)) {
      Object.assign(element("button", "", topics), { innerHTML: topic }).dataset.go = step;
    }
  }
}
