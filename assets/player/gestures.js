// Reports clicks and drags on an editable picture. Python decides what they do.
import { element } from "./dom.js";

const DRAG_PIXELS = 4;

// `chosen.tool` outlives the picture, so that several points can be added in a row.
export function enableEditing(view, toolbar, chosen, report) {
  if (view.plot?.backdrop.level) return watchLevel(view, report);
  const tools = view.caption.appendChild(toolbar.content.firstChild.cloneNode(true));
  const mark = () => {
    for (const button of tools.children) button.ariaPressed = button.dataset.tool === chosen.tool;
    view.figure.dataset.tool = chosen.tool ?? "";
  };
  tools.onclick = ({ target }) => {
    chosen.tool = target.dataset.tool === chosen.tool ? null : target.dataset.tool;
    mark();
  };
  mark();
  (view.plot ? watchPlot : watchGraph)(view, chosen, report, tools.firstChild?.dataset.tool);
}

function watchPlot({ body, plot }, chosen, report, usual) {
  const press = (down) => {
    // A finger scrolls the page unless a tool is chosen; a mouse always has the first tool.
    const tool = chosen.tool ?? (down.pointerType === "mouse" ? usual : null);
    if (!tool || down.button || body.closest("[data-mode]")) return;
    const ghost = element("div", "ghost");
    const dragged = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
    body.setPointerCapture(down.pointerId);
    body.onpointermove = (event) => {
      if (tool !== "move" || !dragged(event)) return;
      const { left, top } = body.getBoundingClientRect();
      body.appendChild(ghost).style.translate = `${event.clientX - left}px ${event.clientY - top}px`;
    };
    body.onpointerup = body.onpointercancel = (up) => {
      body.onpointermove = body.onpointerup = body.onpointercancel = null;
      ghost.remove();
      if (up.type === "pointercancel" || (tool === "move" && !dragged(up))) return;
      const [from, to] = [plot.locate(down), plot.locate(up)];
      report({ tool, from: from.at, to: to.at, pixel: to.pixel });
    };
    down.preventDefault(); // Or Plotly would take over the drag.
  };
  body.addEventListener("pointerdown", press, true);
}

function watchLevel({ body, plot }, report) {
  const press = (event) => {
    const { at, pixel } = plot.locate(event);
    if (!body.closest("[data-mode]")) report({ tool: "level", setting: plot.backdrop.level, to: at, pixel });
  };
  body.classList.add("levelled");
  body.onclick = press;
}

function watchGraph({ body }, chosen, report) {
  body.onclick = ({ target }) => {
    const vertex = target.closest(".vertex");
    const first = body.querySelector("[data-picked]");
    first?.removeAttribute("data-picked");
    if (!chosen.tool || !vertex || body.closest("[data-mode]")) return;
    if (first) report({ tool: chosen.tool, from: +first.dataset.key, to: +vertex.dataset.key });
    else vertex.dataset.picked = "";
  };
}
