// Joins the player and the home page to Streamlit. Nothing else here knows that Streamlit exists.
import { showHome } from "./home.js";
import { Player } from "./player.js";

const styles = new Promise((resolve) => {
  const link = { rel: "stylesheet", href: new URL("player.css", import.meta.url), onload: resolve, onerror: resolve };
  document.head.append(Object.assign(document.createElement("link"), link));
});

export async function mount({ data, parentElement: host, setTriggerValue: send }) {
  const text = new TextDecoder().decode(data);
  const split = text.indexOf("\n");
  const options = JSON.parse(text.slice(0, split));
  const bundle = () => JSON.parse(text.slice(split));
  document.documentElement.lang = options.address.lang; // Browsers choose their Chinese font by it.
  await styles;
  if (options.module === "home") {
    history.replaceState(history.state, "", `?${new URLSearchParams(options.address)}`);
    return showHome(host, bundle(), (lesson) => send("open", lesson));
  }
  host.player ??= new Player(host);
  host.player.open(options, bundle, send);
  return () => host.player.close();
}
