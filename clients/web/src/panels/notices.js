import { ConnectionError, IllegalMoveError } from "../../kibitzer.js";
import { find, setText } from "../dom.js";

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
const nth = (place) => place + ({ one: "st", two: "nd", few: "rd" }[String(ordinals.select(place))] ?? "th");

/** The daemon's words, without the protocol's terms. @param {unknown} error */
export function messageOf(error) {
  const message = (error instanceof Error ? error.message : String(error)).replace(/^setup\.(game: )?/, "");
  if (!(error instanceof IllegalMoveError)) return message;
  return message.replace(`" at index ${error.index}:`, `", the game's ${nth(error.index + 1)}:`);
}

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
  connection.on(["up", "down"], () => {
    document.body.classList.toggle("offline", !connection.isUp);
    const lost = "The daemon has gone away. Your game is kept, and cannot change until it is back. Reconnecting…";
    const text = connection.about ? lost : `Waiting for the daemon: ${connection.failure?.message}`;
    setText(find("#offline"), connection.isUp || connection.needsToken ? "" : text);
  });
  connection.on(["late"], () => {
    const cause = match.game.hosted ? "the game's rules or the daemon" : "the daemon";
    setText(find("#late"), connection.isLate ? `Still waiting for ${cause}…` : "");
  });
  match.on(["position"], () => {
    setText(find("#problem"), "");
    showNote(match.remark);
  });
  for (const notice of [find("#problem"), find("#unsaved")])
    notice.addEventListener("click", () => setText(notice, ""));
  document.addEventListener("pointerdown", () => showNote((match.remark = "")));

  let hasWarned = false;
  function warn() {
    if (hasWarned) return;
    hasWarned = true;
    const advice = "A reload will keep only the game in the address. Removing games under Open may make room.";
    setText(find("#unsaved"), `The browser's storage is blocked or full. ${advice}`);
  }
  match.on(["table"], () => library.shelf.isFailing && warn());
  settings.on(["unsaved"], warn);
}
