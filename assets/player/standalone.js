// Starts the player, or the home page, in an exported page. All its frames are in the page.
import { showHome } from "./home.js";
import { Player } from "./player.js";

const host = document.querySelector("main");
const { body } = await fetch(host.dataset.bundle);
const bundle = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
delete host.dataset.bundle;
if (host.dataset.module === "home") showHome(host, bundle);
else new Player(host).open({ address: {} }, () => bundle);
