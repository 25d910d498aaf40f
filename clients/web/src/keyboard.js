// The page's shortcuts, and the help that lists them.

import { openDialog } from "./dialogs/dialog.js";
import { find, html, setChildren } from "./dom.js";

/** Each shortcut presses a button or focuses a field. Letter keys are in lower case. */
const SHORTCUTS = [
  { keys: ["ArrowLeft", "k"], shown: "← or K", target: "#previous", does: "Previous move" },
  { keys: ["ArrowRight", "j"], shown: "→ or J", target: "#next", does: "Next move" },
  { keys: ["Home"], shown: "Home", target: "#first", does: "First move" },
  { keys: ["End"], shown: "End", target: "#last", does: "Last move" },
  { keys: [" "], shown: "Space", target: "#best", does: "Play the best move, or roll" },
  {
    keys: ["b"],
    shown: "B",
    target: "#board",
    does: "Go to the board: arrows choose a cell, Enter plays it, Esc leaves",
  },
  { keys: ["m"], shown: "M", target: "#typed input", does: "Type a move" },
  { keys: ["l"], shown: "L", target: "#live", does: "Live analysis on or off" },
  { keys: ["o"], shown: "O", target: "#ownership-switch:not([hidden]) input", does: "Ownership map on or off" },
  { keys: ["p"], shown: "P", target: "#pause:not([hidden])", does: "Pause or resume the engine's play" },
  { keys: ["r"], shown: "R", target: "#start-review", does: "Review the game" },
  { keys: ["?"], shown: "?", target: "#open-help", does: "This help" },
];

/** Whether the focused element has its own use for a key. @param {Element} focused @param {string} key */
function isTakenBy(focused, key) {
  if (focused.closest("dialog") || focused.matches("select, input:not([type=checkbox], [type=range])")) return true;
  if (focused.matches("[type=range]")) return key.length > 1;
  return key === " " && focused.matches("button, input");
}

/** @param {import("./app.js").App} app */
export function mountKeyboard(app) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const focused = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || !app.match.isLoaded) return;
    if (key === "Escape" && !focused.closest("dialog")) return focused.blur();
    if (isTakenBy(focused, key)) return;
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
    if (!shortcut) {
      const control = () => app.view.controls(app.match).find(({ keys, enabled }) => enabled && keys.includes(key));
      return app.input(() => control()?.run());
    }
    event.preventDefault();
    const target = /** @type {HTMLElement | null} */ (document.querySelector(shortcut.target));
    if (target?.matches("button, [type=checkbox]")) target.click();
    else target?.focus();
  });

  // A click does not take the focus, so that Space and the arrows stay shortcuts for someone using a mouse.
  find("main").addEventListener("mousedown", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("button, svg"))) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  });

  find("#open-help").addEventListener("click", () => {
    find("#help-title").textContent = `How to play ${app.view.title}`;
    find("#help-game").textContent = app.view.help;
    const rows = SHORTCUTS.flatMap(({ shown, does }) => [html("dt", {}, html("kbd", {}, shown)), html("dd", {}, does)]);
    setChildren(find("#help-keys"), rows);
    openDialog(find("#help", HTMLDialogElement));
  });
}
