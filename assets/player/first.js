// Shows a lesson before Streamlit has started, at the place where Streamlit will put it, and then hands the player over.
import { isDark } from "./dom.js";
import { Player } from "./player.js";

const MISPLACED = "mlreplay-misplaced";
const cover = document.querySelector(".mlr-first");
const slot = cover?.lastElementChild;
const path = location.pathname;
let player, unsent;

export async function showFirst() {
  if (!slot.offsetWidth || localStorage.getItem(MISPLACED)) return void (cover.style.visibility = "hidden");
  const options = JSON.parse(slot.dataset.options);
  const bundle = await (await fetch(`${options.frames}/opening`)).json();
  document.documentElement.lang = options.address.lang;
  player = new Player(slot);
  await player.open(options, () => bundle, (...event) => (unsent = event));
  await new Promise((painted) => (document.hidden ? painted() : requestAnimationFrame(() => setTimeout(painted))));
}

// Streamlit has drawn its own frame, or gone to another page.
export function uncover() {
  cover?.classList.add("uncovered");
  if (!cover?.isConnected || location.pathname === path) return;
  player?.close();
  cover.remove();
}

export function handOver(host, { place }, send) {
  if (!cover?.isConnected) return null;
  // With a sidebar or theme of the learner's own choosing it would jump, so next time Streamlit goes first.
  const misplaced = Math.abs(slot.getBoundingClientRect().left - host.getBoundingClientRect().left) > 2 || isDark(slot) !== isDark(host);
  try {
    if (slot.offsetWidth) localStorage.setItem(MISPLACED, misplaced || "");
  } catch {} // Storage may be forbidden.
  if (player) {
    (host.moveBefore ?? host.insertBefore).call(host, player.root, null); // The first keeps focus and scrolling.
    player.options.place = place;
  }
  cover.remove();
  if (unsent) send(...unsent);
  return player;
}
