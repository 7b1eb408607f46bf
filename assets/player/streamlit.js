// Joins the player and the home page to Streamlit.
import { handOver, uncover } from "./first.js";
import { unpacked } from "./frames.js";
import { showHome } from "./home.js";
import { showMenu } from "./menu.js";
import { Player } from "./player.js";

const NEWLINE = 10;
const styles = new Promise((resolve) => {
  if (document.getElementById("mlr-styles")) return resolve();
  const link = { rel: "stylesheet", href: new URL("player.css", import.meta.url), onload: resolve, onerror: resolve };
  document.head.append(Object.assign(document.createElement("link"), link));
});

// Streamlit puts an open popover at the very end of the page, and leaves the focus on its button.
addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || event.shiftKey || !event.target.matches("[data-testid=stPopoverButton][aria-expanded=true]")) return;
  const field = document.querySelector("[data-testid=stPopoverBody] :is(input, button)");
  field?.focus();
  if (field) event.preventDefault();
});

export async function mount({ data, parentElement: host, setTriggerValue: send }) {
  const split = data.indexOf(NEWLINE);
  const options = JSON.parse(new TextDecoder().decode(data.subarray(0, split)));
  const bundle = () => unpacked(new Blob([data.subarray(split + 1)]).stream());
  uncover();
  if (options.module === "menu") return showMenu(host, options, (page) => send("open", page));
  document.documentElement.lang = options.address.lang; // Browsers choose their Chinese font by it.
  await styles;
  if (options.module === "home") {
    history.replaceState(history.state, "", `?${new URLSearchParams(options.address)}`);
    return showHome(host, await bundle(), (lesson) => send("open", lesson));
  }
  host.player ??= handOver(host, options, send) ?? new Player(host);
  host.player.open(options, bundle, send);
  return () => host.player.close();
}
