import { ConnectionError } from "../../kibitzer.js";
import { find, setText } from "../dom.js";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Shows a failure until it is clicked or the position changes. @param {unknown} error */
export function showProblem(error) {
  // A lost connection has a notice of its own.
  if (error instanceof ConnectionError) return;
  find("#problem").hidden = false;
  find("#problem").textContent = messageOf(error);
}

/** @param {import("../app.js").App} app */
export function mountNotices({ connection, match }) {
  const [offline, problem] = [find("#offline"), find("#problem")];
  connection.on(["up", "down"], () => {
    offline.hidden = connection.isUp || connection.needsToken;
    document.body.classList.toggle("offline", !connection.isUp);
    const lost = "The daemon has gone away. Your game is kept. Reconnecting…";
    const never = `Waiting for the daemon: ${connection.failure?.message}`;
    setText(offline, connection.about ? lost : never);
  });
  match.on(["position"], () => (problem.hidden = true));
  problem.addEventListener("click", () => (problem.hidden = true));
}
