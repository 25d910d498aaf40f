import { find, html } from "../dom.js";
import { writeLink } from "../model/link.js";
import { openDialog, showError } from "./dialog.js";

/** The game as a link and as a Setup. @param {import("../app.js").App} app */
export function mountShare({ match }) {
  const dialog = find("#share", HTMLDialogElement);
  const [link, text] = [find("#share input", HTMLInputElement), find("#share textarea", HTMLTextAreaElement)];

  /** The game as a Setup, a field to a line. */
  function exported() {
    const fields = Object.entries(match.table.exported()).filter(([, value]) => value !== undefined);
    return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(",\n")}\n}\n`;
  }

  async function copy() {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      find("#copy-link").textContent = "Copied";
    } catch {
      showError(dialog, "The browser does not let this page copy. The link is selected: copy it from there.");
    }
  }

  find("#open-share").addEventListener("click", () => {
    link.value = location.origin + location.pathname + writeLink(match.table);
    text.value = exported();
    find("#copy-link").textContent = "Copy link";
    openDialog(dialog);
  });

  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    copy();
  });

  find("#download").addEventListener("click", () => {
    const href = `data:application/json,${encodeURIComponent(text.value)}`;
    html("a", { href, download: `${match.game.name}.json` }).click();
  });
}
