const ACTIONS = {
  ArrowLeft: "back",
  ArrowRight: "next",
  PageUp: "back",
  PageDown: "next",
  Home: "first",
  End: "last",
  " ": "play",
};
// Places where these keys already mean something.
const TYPING = "textarea, input:not([type=range], [type=checkbox]), [contenteditable], canvas, [role=tab], [role=listbox]";
const PRESSABLE = "summary, select, input[type=checkbox], button:not(.controls button, .line)";

export function listenForKeys(act, signal) {
  const onKey = (event) => {
    const action = ACTIONS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target.closest?.(TYPING)) return;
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
