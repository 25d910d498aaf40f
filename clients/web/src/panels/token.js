import { control, find, setText } from "../dom.js";

/** Where the tab's `sessionStorage` keeps the token for a reload. */
const KEY = "kibitzer.token";

/** Takes a token out of the address, so that it reaches no bookmark, copied link or later entry of the history. */
function takeFromAddress() {
  const url = new URL(location.href);
  // The daemon reads a plus sign literally, where URLSearchParams would read a space.
  const token = new URLSearchParams(url.search.replaceAll("+", "%2B")).get("token");
  if (token === null) return undefined;
  url.searchParams.delete("token");
  history.replaceState(history.state, "", url);
  return token;
}

/** Remembers a token, or without one recalls the last. @param {string} [token] */
function remembered(token) {
  try {
    if (token) sessionStorage.setItem(KEY, token);
    return sessionStorage.getItem(KEY) ?? undefined;
  } catch {
    // Storage is blocked or full, so a reload will ask again.
    return token;
  }
}

/** Asks for the daemon's token if the page has none, or a wrong one. @param {import("../app.js").App} app */
export function mountToken({ connection }) {
  const form = find("#token", HTMLFormElement);
  const field = control(form, "token");
  connection.token = remembered(takeFromAddress());

  connection.on(["up", "down"], () => {
    form.hidden = !connection.needsToken;
    setText(find("#token .error"), connection.token ? "The token that this page had is not the daemon's token." : "");
    field.value = "";
    if (!form.hidden) field.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const token = field.value.trim();
    remembered(token);
    connection.retryWith(token);
  });
}
