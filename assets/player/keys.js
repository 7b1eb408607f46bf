const ACTIONS = {
  ArrowLeft: "back",
  ArrowRight: "next",
  PageUp: "back",
  PageDown: "next",
  Home: "first",
  End: "last",
  " ": "play",
};
// What clickers and slide shows use besides.
const PRESENTING = { ArrowUp: "back", ArrowDown: "next", Escape: "leave", b: "blank", B: "blank", ".": "blank", F5: "stay" };
// Places where these keys already mean something.
const TYPING = "textarea, input:not([type=range], [type=checkbox]), [contenteditable], canvas, [role=tab], [role=listbox], [role=dialog]";
const PRESSABLE = "summary, select, input[type=checkbox], button:not(.controls button, .bar button, .line)";

export function listenForKeys(act, presenter, signal) {
  const onKey = (event) => {
    const action = ACTIONS[event.key] ?? (presenter.on && PRESENTING[event.key]);
    const typing = event.target.closest?.(TYPING) && !(presenter.on && event.key.startsWith("Page"));
    if (!action || event.altKey || event.ctrlKey || event.metaKey || typing) return;
    if (action === "play" && event.target.closest?.(PRESSABLE)) return;
    event.preventDefault();
    event.stopPropagation();
    act(action);
  };
  addEventListener("keydown", onKey, { capture: true, signal });
}

// The menu that chose a new example would otherwise keep the arrow keys to itself.
export function releaseKeys() {
  if (document.activeElement?.matches("[role=combobox]")) document.activeElement.blur();
}
