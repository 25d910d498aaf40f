// The page's shortcuts, and the help that lists them.

import { openDialog } from "../dialogs/dialog.js";
import { find, html, setChildren } from "../dom.js";
import { titleOf } from "../games/index.js";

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
  { keys: ["o"], shown: "O", target: "#ownership-switch input", does: "Ownership map on or off" },
  { keys: ["p"], shown: "P", target: "#pause", does: "Pause or resume the engine's play" },
  { keys: ["r"], shown: "R", target: "#start-review, #start-stretches", does: "Review the game" },
  { keys: ["["], shown: "[", target: "#previous-fault", does: "Previous mistake" },
  { keys: ["]"], shown: "]", target: "#next-fault", does: "Next mistake" },
  { keys: ["t"], shown: "T", target: "#try", does: "Try the better move, or go back to the game" },
  { keys: ["Delete"], shown: "Del", target: "#remove", does: "Delete the variation, or the game from here" },
  { keys: [], shown: "Ctrl+Z", target: "#undo", does: "Undo" },
  { keys: [], shown: "Ctrl+Y", target: "#redo", does: "Redo" },
  { keys: ["+", "="], shown: "+", target: "#zoom-in", does: "Zoom in" },
  { keys: ["-"], shown: "−", target: "#zoom-out", does: "Zoom out" },
  { keys: ["?"], shown: "?", target: "#open-help", does: "This help" },
];

const LISTS = "main :is(select, [type=range], [type=checkbox])";

/** Ctrl+Z, and Ctrl+Y or Ctrl+Shift+Z. A field that has text in it keeps them. @param {KeyboardEvent} event */
function undoOrRedo(event) {
  const [key, field, dialog] = [
    event.key.toLowerCase(),
    /** @type {HTMLInputElement} */ (event.target),
    document.querySelector("dialog[open]"),
  ];
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  if ((dialog && dialog.id !== "editor") || (field.matches("input:not([type])") && field.value)) return;
  event.preventDefault();
  find(`#${dialog ? "editor-" : ""}${key === "z" && !event.shiftKey ? "undo" : "redo"}`).click();
}

/** @param {import("../app.js").App} app */
export function mountKeyboard(app) {
  /** The control that Tab last led to, while it has the focus. @type {EventTarget | null} */
  let tabbedTo = null;
  let isTabbing = false;

  /** Whether the focused element has its own use for a key. @param {Element} focused @param {string} key */
  function isTakenBy(focused, key) {
    if (key === "Tab" || document.querySelector("dialog[open], :is(select:open)")) return true;
    // A list or slider keeps only the keys that work it, and only for someone who came to it by keyboard.
    if (focused.matches("[type=checkbox]")) return focused === tabbedTo && key === " ";
    if (focused.matches(LISTS)) return focused === tabbedTo && (key === " " || key.length > 1);
    return (
      focused.matches("input") ||
      ((key === " " || key === "Enter") && focused.matches("button, summary, [role=button]"))
    );
  }

  document.addEventListener("pointerdown", () => {
    [isTabbing, tabbedTo] = [false, null];
  });
  document.addEventListener("focusin", ({ target }) => {
    [isTabbing, tabbedTo] = [false, isTabbing ? target : null];
  });
  document.addEventListener("change", (event) => {
    const changed = /** @type {HTMLElement} */ (event.target);
    if (changed !== tabbedTo && changed.matches(LISTS)) changed.blur();
  });

  document.addEventListener("keydown", undoOrRedo);
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const focused = /** @type {HTMLElement} */ (event.target);
    isTabbing = key === "Tab";
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || !app.match.isLoaded) return;
    if (key === "Escape" && !focused.closest("dialog")) {
      app.typeAhead.clear();
      return focused.blur();
    }
    if (key === "Shift" || isTakenBy(focused, key)) return;
    if (focused.matches(LISTS)) {
      event.preventDefault();
      focused.blur();
    }
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
    const targets = /** @type {HTMLElement[]} */ (shortcut ? [...document.querySelectorAll(shortcut.target)] : []);
    const target = targets.find((element) => !element.closest("[hidden]"));
    if (!target) return app.typeAhead.press(key, event.repeat);
    event.preventDefault();
    if (target.matches("button, [type=checkbox]")) target.click();
    else target.focus();
  });

  find("#open-help").addEventListener("click", () => {
    if (!app.match.isLoaded) return;
    find("#help-title").textContent = `How to play ${titleOf(app.match.game, app.match.state.rules)}`;
    find("#help-game").textContent = `${app.view.help} ${app.view.welcome ?? ""}`;
    const rows = SHORTCUTS.flatMap(({ shown, does }) => [html("dt", {}, html("kbd", {}, shown)), html("dd", {}, does)]);
    setChildren(find("#help-keys"), rows);
    openDialog(find("#help", HTMLDialogElement));
  });
}
