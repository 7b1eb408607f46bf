// The course map. Each picture is a panel from a real run, drawn when it scrolls into view.
import { element } from "./dom.js";
import { followLinks } from "./menu.js";
import { loadPlotly } from "./plot.js";
import { PanelView } from "./stage.js";

export function showHome(host, { page, posters, language }, open) {
  host.closeHome?.();
  const root = element("div", "mlr home", host);
  const views = [];
  Object.assign(root, { innerHTML: page, lang: language });
  const observer = new IntersectionObserver(async (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      const { panel, pool, backdrops } = posters[target.dataset.lesson];
      if (panel.kind === "plot") await loadPlotly();
      const view = new PanelView(panel, backdrops, true);
      views.push(view);
      target.querySelector(".poster").append(view.figure);
      view.show(panel, pool, false);
    }
  });
  for (const card of root.querySelectorAll(".card")) observer.observe(card);
  if (open) followLinks(root, open);
  root.ontransitionend = ({ target }) => target === root && views.forEach((view) => view.plot?.refit());
  host.closeHome = () => {
    observer.disconnect();
    views.splice(0).forEach((view) => view.plot?.close());
    root.remove();
  };
  return () => host.closeHome();
}
