import { ConnectionError } from "../../kibitzer.js";
import { find, setText } from "../dom.js";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Shows a failure until it is clicked or the position changes. @param {unknown} error */
export function showProblem(error) {
  // A lost connection has a notice of its own.
  if (!(error instanceof ConnectionError)) setText(find("#problem"), messageOf(error));
}

/** Shows a remark until the next press anywhere. @param {string} [text] */
export function showNote(text = "") {
  setText(find("#note"), text);
}

/** @param {import("../app.js").App} app */
export function mountNotices({ connection, library, match, settings }) {
  const passing = [find("#problem"), find("#note")];
  connection.on(["up", "down"], () => {
    document.body.classList.toggle("offline", !connection.isUp);
    const lost = "The daemon has gone away. Your game is kept, and cannot change until it is back. Reconnecting…";
    const text = connection.about ? lost : `Waiting for the daemon: ${connection.failure?.message}`;
    setText(find("#offline"), connection.isUp || connection.needsToken ? "" : text);
  });
  match.on(["position"], () => passing.forEach((notice) => setText(notice, "")));
  for (const notice of [find("#problem"), find("#unsaved")])
    notice.addEventListener("click", () => setText(notice, ""));
  document.addEventListener("pointerdown", () => showNote());

  let hasWarned = false;
  function warn() {
    if (hasWarned) return;
    hasWarned = true;
    const advice = "A reload will keep only the line in the address. Removing games under Open may make room.";
    setText(find("#unsaved"), `The browser's storage is blocked or full. ${advice}`);
  }
  match.on(["table"], () => library.shelf.isFailing && warn());
  settings.on(["unsaved"], warn);
}
