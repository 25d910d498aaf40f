// The games that the browser has kept, listed under Open.

import { find, html, setChildren } from "../dom.js";
import { captionOf } from "./captions.js";
import { actIn } from "./dialog.js";

const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {import("../app.js").App} app */
export function mountRecent({ connection, library, match }) {
  const dialog = find("#import", HTMLDialogElement);

  /** @param {ReturnType<typeof library.list>[number]} kept */
  function row({ table, savedAt }) {
    const { start, names, end } = table;
    const caption = captionOf(connection.game(start.game), start.rules, names, end.ply, end.scores);
    const open = () => actIn(dialog, match, () => match.open(table).then(() => dialog.close()));
    const remove = () => {
      if (!confirm(`Remove this game for good?\n${caption}`)) return;
      library.shelf.remove(table.id);
      show();
    };
    const date = html("small", { class: "muted" }, Number.isFinite(savedAt) && when.format(savedAt));
    return html(
      "li",
      {},
      html("button", { type: "button", click: open }, caption, date),
      html("button", { type: "button", "aria-label": `Remove ${caption}`, title: "Remove", click: remove }, "×"),
    );
  }

  function show() {
    const others = library.list().filter(({ table }) => table.id !== match.table.id);
    setChildren(find("#recent ul"), others.map(row));
    find("#recent").hidden = others.length === 0;
  }

  find("#open-import").addEventListener("click", show);
  dialog.addEventListener("close", () => dialog.open || (find("#recent").hidden = true));
}
