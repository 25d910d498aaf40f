import { control, find, setText } from "../dom.js";

/** Takes the daemon's token from the address, and asks for it if that is missing or wrong. @param {import("../app.js").App} app */
export function mountToken({ connection }) {
  const form = find("#token", HTMLFormElement);
  const field = control(form, "token");
  // The daemon reads a plus sign literally, where URLSearchParams would read a space.
  connection.token = new URLSearchParams(location.search.replaceAll("+", "%2B")).get("token") ?? undefined;

  connection.on(["up", "down"], () => {
    form.hidden = !connection.needsToken;
    setText(find("#token .error"), connection.token ? "The token that this page had is not the daemon's token." : "");
    field.value = "";
    if (!form.hidden) field.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const token = field.value.trim();
    // The address keeps it for a reload.
    history.replaceState(history.state, "", `?token=${encodeURIComponent(token)}${location.hash}`);
    connection.retryWith(token);
  });
}
