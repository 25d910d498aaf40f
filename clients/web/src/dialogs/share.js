import { control, find, html } from "../dom.js";
import { decodeFile, readGame } from "../model/import.js";
import { writeLink } from "../model/link.js";
import { onSubmit, openDialog, showError } from "./dialog.js";

const LARGEST_FILE = 8 * 1024 * 1024;

/** Import and export. @param {import("../app.js").App} app */
export function mountShare({ match }) {
  const [dialog, form] = [find("#share", HTMLDialogElement), find("#share form", HTMLFormElement)];
  const [link, text, file] = ["link", "text", "file"].map((name) => control(form, name));

  /** The whole line as a Setup, a field to a line. */
  function exported() {
    const fields = Object.entries(match.setup(match.node.end())).filter(([, value]) => value !== undefined);
    return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(",\n")}\n}\n`;
  }

  find("#open-share").addEventListener("click", () => {
    if (!match.isLoaded) return;
    form.reset();
    // The query is left out: it may hold the daemon's token.
    link.value = location.origin + location.pathname + writeLink(match);
    text.value = exported();
    find("#copy-link").textContent = "Copy link";
    openDialog(dialog);
  });

  find("#copy-link").addEventListener("click", async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      find("#copy-link").textContent = "Copied";
    } catch {
      showError(dialog, "The browser does not let this page copy. The link is selected: copy it from there.");
    }
  });

  find("#download").addEventListener("click", () => {
    const href = `data:application/json,${encodeURIComponent(exported())}`;
    html("a", { href, download: `${match.state.game}.json` }).click();
  });

  file.addEventListener("change", async () => {
    const [chosen] = file.files ?? [];
    if (!chosen) return;
    if (chosen.size > LARGEST_FILE) return showError(dialog, `${chosen.name} is larger than 8 MiB.`);
    text.value = decodeFile(new Uint8Array(await chosen.arrayBuffer()));
    form.requestSubmit();
  });

  onSubmit(dialog, match, async () => {
    await match.load(readGame(text.value, match.state.game === "fill" ? match.state.rules : undefined));
  });
}
