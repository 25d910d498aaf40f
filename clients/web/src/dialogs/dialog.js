import { messageOf } from "../panels/notices.js";

/** @param {HTMLDialogElement} dialog @param {unknown} error Empty to clear it. */
export function showError(dialog, error) {
  dialog.querySelector(".error")?.replaceChildren(messageOf(error));
}

/** @param {HTMLDialogElement} dialog */
export function openDialog(dialog) {
  showError(dialog, "");
  for (const button of dialog.querySelectorAll("[data-close]")) {
    /** @type {HTMLElement} */ (button).onclick = () => dialog.close();
  }
  // The focus would go back to the button that opened it, where Space would open it again.
  if (!document.activeElement?.matches(":focus-visible")) /** @type {HTMLElement} */ (document.activeElement).blur();
  dialog.showModal();
}

/**
 * Runs an action when a dialog's form is submitted. If it fails, the dialog stays open with all that was typed.
 * @param {HTMLDialogElement} dialog @param {import("../model/match.js").Match} match @param {() => Promise<void>} action
 */
export function onSubmit(dialog, match, action) {
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    match.act(
      () => action().then(() => dialog.close()),
      (error) => showError(dialog, error),
    );
  });
}
