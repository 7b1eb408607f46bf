// Shows the frames that Python built, one step at a time. It holds no algorithm.
import { element, fill, joined } from "./dom.js";
import { fit } from "./fitting.js";
import { Frames } from "./frames.js";
import { enableEditing } from "./gestures.js";
import { listenForKeys, releaseKeys } from "./keys.js";
import { GLIDE_MS } from "./marks.js";
import { loadPlotly } from "./plot.js";
import { Practice } from "./practice.js";
import { Presenter } from "./presenter.js";
import { Side } from "./side.js";
import { Stage } from "./stage.js";

const STEP_MS = 2400;
const HELD_KEY_MS = 90; // Steps closer together than this do not glide.
const SETTLE_MS = 110; // Also because browsers ration changes to the address.
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  constructor(host) {
    this.root = element("div", "mlr", host);
    this.root.dataset.player = "";
    const query = new URLSearchParams(location.search);
    this.practising = query.get("practice") === "1";
    this.step = Math.trunc(Number(query.get("step"))) || 1;
    this.speed = 1;
    this.chosen = {};
    this.closing = new AbortController();
    this.presenter = new Presenter(this.root, () => this.practise(false), this.closing.signal);
    listenForKeys((action) => this.act(action), this.presenter, this.closing.signal);
    this.root.onclick = ({ target }) => this.click(target);
    this.root.oninput = ({ target }) => {
      if (target.type === "range") this.seek(+target.value);
      if (target.matches("[data-speed]")) this.speed = +target.value;
    };
    // Not `click`, which Plotly swallows.
    this.root.addEventListener("pointerdown", (event) => this.practice?.click(event, this.stage.plotAt(event.target)), true);
    // The stylesheet gives `color` a transition, which is how a change of theme is heard.
    this.root.ontransitionend = ({ target }) => target === this.root && this.stage?.refit();
    this.resizing = new ResizeObserver(() => this.fit());
    this.resizing.observe(this.root);
    document.fonts.addEventListener("loadingdone", () => this.fit(), { signal: this.closing.signal });
  }

  async open(options, readBundle, send) {
    const before = this.options;
    Object.assign(this, { options, send, path: location.pathname });
    if (before && before.frames === options.frames && before.place === options.place) return this.go(this.step);
    this.pause();
    this.ready = false;
    if (this.frames) this.frames.abandoned = true;
    if (before && before.place !== options.place) this.step = 1;
    const bundle = await readBundle();
    if (this.options.frames !== options.frames || this.closing.signal.aborted) return;
    if (this.step > 1 && this.step === this.steps) this.step = bundle.steps;
    const frames = (this.frames = new Frames(bundle, options.frames));
    this.steps = bundle.steps;
    this.step = Math.min(Math.max(this.step, 1), this.steps);
    const plotly = Object.keys(frames.backdrops).length && loadPlotly();
    await Promise.all([plotly, frames.prefetch([frames.windowOf(this.step)])]);
    if (frames.abandoned) return;
    const sameRun = before && before.place === options.place && before.problem === options.problem;
    this.build(bundle);
    this.practise(this.practising && Boolean(this.side), sameRun ? this.practice : null);
    releaseKeys();
    frames.prefetch(bundle.prefetch ? bundle.starts.keys() : []).then(() => {
      if (!frames.abandoned) this.root.toggleAttribute("data-whole", bundle.starts.every((_, i) => frames.windows[i]));
    });
  }

  build(bundle) {
    const { root } = this;
    const opened = [...root.querySelectorAll("details")].map((details) => details.open);
    this.stage?.close();
    root.innerHTML = bundle.shell;
    root.lang = bundle.language;
    root.dataset.steps = this.steps;
    root.querySelectorAll("details").forEach((details, i) => (details.open = opened[i] ?? details.open));
    root.classList.toggle("decimals", this.decimals ?? bundle.decimals);
    const parts = ["said", "formulas", "count", "told"];
    this.parts = Object.fromEntries(parts.map((name) => [name, root.querySelector(`.${name}`)]));
    this.parts.range = root.querySelector("[type=range]");
    root.querySelector("[data-speed]").value = this.speed;
    const report = (gesture) => this.send("gesture", gesture);
    const editing = (view) => enableEditing(view, root.querySelector(".toolbar"), this.chosen, report);
    this.stage = new Stage(root.querySelector(".stage"), this.options.editable ? editing : null);
    this.side = root.querySelector(".side") && new Side(root.querySelector(".side"));
    this.presenter.apply();
    Object.assign(this, { offline: bundle.offline, shown: null, ready: true });
  }

  click(target) {
    const { act, go, tab, hide } = target.closest("[data-act], [data-go], [data-tab], [data-hide]")?.dataset ?? {};
    if (act) this.act(act);
    if (go) this.seek(+go);
    if (tab) this.side.turnTo(tab);
    if (hide) this.presenter.toggle(hide);
  }

  act(action) {
    const { step, steps, practice } = this;
    const actions = {
      first: () => this.seek(1),
      back: () => this.seek(practice?.asking || practice?.summing ? step : step - 1),
      next: () => this.seek(step + 1),
      last: () => this.seek(steps),
      play: () => (this.timer ? this.pause() : this.play(step === steps ? 1 : step + 1)),
      decimals: () => {
        this.decimals = this.root.classList.toggle("decimals");
        this.fit();
      },
      practise: () => this.practise(!this.practising),
      ask: () => this.practise(!this.practising),
      present: () => this.presenter.turn(true),
      leave: () => this.presenter.turn(false),
      blank: () => this.root.classList.toggle("blank"),
      compare: () => this.send("compare", step),
      export: () => this.send("export", step),
      again: () => this.practise(true),
      reveal: () => practice.reveal(),
      finish: () => practice.show(step, null, true),
      fresh: () => this.send("fresh", Date.now()),
    };
    if (this.ready) actions[action]?.();
  }

  // Starts from the first step, unless presenting, or unless `earlier` is the same run's practice in the other language.
  practise(on, earlier) {
    this.pause();
    Object.assign(this, { practising: on, practice: on ? new Practice(this, this.presenter.on) : null, shown: null });
    if (on && earlier) Object.assign(this.practice, { reached: earlier.reached, results: earlier.results });
    for (const button of this.root.querySelectorAll("[data-act=practise], [data-act=ask]")) button.ariaPressed = on;
    delete this.root.dataset.mode;
    this.go(on && !earlier && !this.presenter.on ? 1 : this.step);
  }

  play(step) {
    this.root.classList.add("playing");
    this.timer = setTimeout(() => this.play(this.step + 1), STEP_MS / this.speed);
    this.move(step);
    if (this.step === this.steps) this.pause();
  }

  pause() {
    if (!this.timer) return;
    this.timer = clearTimeout(this.timer);
    this.root.classList.remove("playing");
  }

  seek(step) {
    this.pause();
    this.move(step);
  }

  move(step) {
    this.practice ? this.practice.approach(step) : this.go(step);
  }

  // Draws at most once per screen refresh, so a held key skips ahead and never queues.
  go(step) {
    this.step = Math.min(Math.max(step, 1), this.steps);
    if (!this.ready || this.drawn) return;
    const window = this.frames.at(this.step);
    if (!window) return this.wait();
    if (this.shown === this.step) {
      this.parts.range.value = this.step; // Practice may have held the scrubber back.
      return this.settle();
    }
    this.draw(window);
    this.drawn = requestAnimationFrame(() => {
      this.drawn = null;
      if (this.shown !== this.step) setTimeout(() => this.go(this.step));
    });
    this.settle();
  }

  // What can wait until the step is on the screen.
  settle() {
    clearTimeout(this.rehearsal);
    this.rehearsal = setTimeout(() => {
      const coming = this.ready && this.frames.at(this.step + 1);
      if (coming?.frame) this.stage.rehearse(coming, this.frames.backdrops);
    }, GLIDE_MS + 30);
    this.settling ??= setTimeout(() => {
      this.settling = null;
      const here = this.frames.windowOf(this.step);
      this.frames.prefetch([here + 1, here - 1]);
      this.writeAddress();
    }, SETTLE_MS);
  }

  async wait() {
    const { frames } = this;
    try {
      await frames.load(frames.windowOf(this.step));
      this.go(this.step);
    } catch {
      if (frames.abandoned || this.shown === "offline") return;
      this.pause();
      this.shown = "offline";
      fill(this.parts.said, this.offline);
      fill(this.parts.formulas, "");
      this.send("expired", Date.now());
    }
  }

  draw(window) {
    const { parts, step } = this;
    const { pool } = window;
    const frame = this.practice?.dress(window.frame, step) ?? window.frame;
    const now = performance.now();
    const glide = this.shown !== null && !calm.matches && now - this.drawnAt > HELD_KEY_MS;
    fill(parts.said, joined(frame.sentence, pool));
    fill(parts.formulas, joined(frame.formulas, pool));
    parts.count.textContent = `${step} / ${this.steps}`;
    parts.range.value = step;
    this.side?.show(window.lines, step, frame.at);
    const scrollPanels = this.stage.show({ ...window, frame }, this.frames.backdrops, glide, this.practising);
    // Last, because each of these makes the browser lay the page out.
    this.fit();
    scrollPanels();
    this.side?.scroll();
    parts.told.scrollTop = 0;
    Object.assign(this, { shown: step, drawnAt: now });
    this.root.dataset.step = step;
  }

  fit() {
    fit([...this.root.querySelectorAll(".told, .voice, .markup > .body")]);
  }

  writeAddress() {
    const place = this.practising && !this.presenter.on ? { practice: 1 } : { step: this.step };
    const query = `?${new URLSearchParams({ ...this.options.address, ...place, ...(this.presenter.on && { present: 1 }) })}`;
    const left = this.closing.signal.aborted || location.pathname !== this.path;
    if (!left && location.search !== query) history.replaceState(history.state, "", query);
  }

  close() {
    this.closing.abort();
    this.resizing.disconnect();
    this.pause();
    this.ready = false;
    if (this.frames) this.frames.abandoned = true;
    this.stage?.close();
  }
}
