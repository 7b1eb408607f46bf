// Starts the player, or the home page, in an exported page. All its frames are in the page.
import { unpacked } from "./frames.js";
import { showHome } from "./home.js";
import { Player } from "./player.js";

const host = document.querySelector("main");
const bundle = await unpacked((await fetch(host.dataset.bundle)).body);
delete host.dataset.bundle;
if (host.dataset.module === "home") showHome(host, bundle);
else new Player(host).open({ address: {} }, () => bundle);
