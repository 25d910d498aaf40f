import { messageOf } from "../panels/notices.js";

/** @param {HTMLDialogElement} dialog @param {unknown} error Empty to clear it. */
export function showError(dialog, error) {
  dialog.querySelector(".error")?.replaceChildren(messageOf(error));
}

/** @param {HTMLDialogElement} dialog */
export function openDialog(dialog) {
  showError(dialog, "");
  if (dialog.open) return;
  for (const button of dialog.querySelectorAll("[data-close]")) {
    /** @type {HTMLElement} */ (button).onclick = () => dialog.close();
  }
  // The focus would go back to the button that opened it, where Space would open it again.
  if (!document.activeElement?.matches(":focus-visible")) /** @type {HTMLElement} */ (document.activeElement).blur();
  dialog.showModal();
}

/**
 * Runs an action for a dialog, unless it has closed by then. If that fails, the dialog shows why and keeps all that was typed.
 * @param {HTMLDialogElement} dialog @param {import("../model/match.js").Match} match @param {() => unknown} action
 */
export function actIn(dialog, match, action) {
  match.act(
    () => dialog.open && action(),
    (error) => showError(dialog, error),
  );
}

/**
 * Runs an action when a dialog's form is submitted, and then closes the dialog.
 * @param {HTMLDialogElement} dialog @param {import("../model/match.js").Match} match @param {() => Promise<void>} action
 */
export function onSubmit(dialog, match, action) {
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    actIn(dialog, match, () => action().then(() => dialog.close()));
  });
}
