// The sidebar's list of lessons, and any other links that change page without a reload.
import { element, fill } from "./dom.js";

// A full page load would forget the learner's data.
export function followLinks(root, open) {
  root.onclick = (event) => {
    const link = event.target.closest("a[data-lesson]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link.dataset.lesson);
  };
}

export function showMenu(host, { links, current, label }, open) {
  const menu = host.querySelector("nav") ?? element("nav", "mlr-menu", host);
  menu.ariaLabel = label;
  fill(menu, links);
  followLinks(menu, open);
  menu.querySelector("button").onclick = () => document.querySelector(".st-key-heading :is(input, button)").focus();
  for (const link of menu.querySelectorAll("a")) link.ariaCurrent = link.dataset.lesson === current ? "page" : null;
  // Not scrollIntoView, which would lay the page out before the player is in it.
  const observer = new IntersectionObserver(([{ target, intersectionRatio }]) => {
    observer.disconnect();
    if (intersectionRatio < 0.99) target.closest("[data-testid=stSidebarContent]").scrollTop = target.offsetTop - innerHeight / 2;
  });
  observer.observe(menu.querySelector("[aria-current]"));
}
