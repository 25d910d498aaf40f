// Opens what people choose, drop or paste. The daemon's `import` reads all of it but the board's own links.

import { AmbiguousError, InvalidPositionError } from "../../kibitzer.js";
import { find, html, setChildren, setText } from "../dom.js";
import { PRESETS } from "../games/fill/rules.js";
import { viewOf } from "../games/index.js";
import { BLANK, BoardCopy } from "../model/board-copy.js";
import { paramsOf, thumbnailOf } from "../model/files.js";
import { fragmentOf } from "../model/link.js";
import { keep, readKept } from "../model/storage.js";
import { showNote } from "../panels/notices.js";
import { captionOf } from "./captions.js";
import { actIn, openDialog, showError } from "./dialog.js";

/** @typedef {import("../../kibitzer.js").Setup} Setup */
/** @typedef {import("../../kibitzer.js").ImportParams} Params */

const MOST_OFFERED = 200;
/** Longer text was pasted from somewhere that still has it. */
const MOST_KEPT_CHARACTERS = 20_000;

/** @param {import("../app.js").App} app @param {import("./editor.js").Editor} editor */
export function mountImport({ connection, library, match }, editor) {
  const dialog = find("#import", HTMLDialogElement);
  const [text, file] = [find("#import textarea", HTMLTextAreaElement), find("#file", HTMLInputElement)];
  /** The screenshot being read, to show beside the board. @type {string | null} */
  let picture = null;
  const typed = readKept("typed");
  if (typed?.version === 1) text.value = String(typed.text);

  function keepText() {
    keep("typed", text.value && text.value.length <= MOST_KEPT_CHARACTERS ? { version: 1, text: text.value } : null);
  }

  /** Runs a step of the import, in place of the last step's question or error. @param {() => unknown} step */
  function run(step) {
    openDialog(dialog);
    ask("", []);
    dialog.setAttribute("aria-busy", "true");
    actIn(dialog, match, step);
    match.act(() => dialog.removeAttribute("aria-busy"));
  }

  /** @param {string} question @param {{label: string, step: () => unknown}[]} answers */
  function ask(question, answers) {
    setText(find("#question p"), question);
    const buttons = answers.map(({ label, step }) => html("button", { type: "button", click: () => run(step) }, label));
    setChildren(find("#question div"), buttons);
    find("#question").hidden = answers.length === 0;
    if (answers.length > 0) find("#question").focus();
  }

  function finish() {
    dialog.close();
    text.value = "";
    keepText();
  }

  /** A Fill board goes to the editor, to be checked. A game opens at once. @param {Setup} setup @param {string[]} remarks */
  async function take(setup, remarks) {
    // The daemon numbers the players, and the page names them.
    const { playerName } = viewOf(connection.game(setup.game));
    const notes = remarks.map((note) => note.replace(/\bplayer (\d)\b/gi, (_, player) => playerName(Number(player))));
    if (setup.game === "fill" && setup.position?.colors && !setup.moves?.length && !setup.record) {
      const { rules, position } = await connection.engine.getPosition({ setup });
      finish();
      return editor.open(BoardCopy.of({ ...setup.position, turn: position.turn }, rules), notes, picture);
    }
    await match.load(setup);
    finish();
    editor.close();
    showNote(notes.join(" "));
  }

  /** @param {Params} params */
  async function read(params) {
    const result = await connection.engine.import(params).catch((error) => explain(error, params));
    if (!result || !dialog.open) return;
    const { setups, notes } = result;
    if (setups.length === 1) return take(setups[0], notes);
    const answers = setups.slice(0, MOST_OFFERED).map((setup, index) => {
      const caption = captionOf(
        connection.game(setup.game),
        setup.rules,
        setup.record?.players,
        setup.moves?.length ?? 0,
      );
      return { label: `${index + 1}. ${caption}`, step: () => take(setup, []) };
    });
    const shown = setups.length > MOST_OFFERED ? ` of the first ${MOST_OFFERED}` : "";
    ask(`There are ${setups.length} games here. Which one${shown}?`, answers);
  }

  /** Takes up the refusals that the user can answer. @param {unknown} error @param {Params} params @returns {Promise<import("../../kibitzer.js").Result<"import"> | void>} */
  async function explain(error, params) {
    if (error instanceof InvalidPositionError && error.draft) {
      const colors = error.draft.map((row) => row.replaceAll("?", BLANK));
      finish();
      return editor.open(BoardCopy.of({ colors }, PRESETS.filler), ["Some cells could not be read for sure."], picture);
    }
    if (!(error instanceof AmbiguousError)) throw error;
    const copy = editor.withChosenRules();
    if (copy && !params.rules) {
      // The editor's rules are for a board of its size. Any other is another game.
      const result = await connection.engine
        .import({ ...params, game: "fill", rules: copy.rules })
        .catch(() => undefined);
      const colors = result?.setups[0].position?.colors;
      if (colors?.length === copy.height && colors[0].length === copy.width) return result;
    }
    const answers = error.choices.map(({ label, hints }) => ({ label, step: () => read({ ...params, ...hints }) }));
    ask(error.message, answers);
  }

  /** @param {string} pasted */
  async function readText(pasted) {
    picture = null;
    const fragment = fragmentOf(
      pasted,
      connection.games.map(({ name }) => name),
    );
    if (!fragment) return read({ text: pasted });
    showNote(await library.openLink(fragment));
    finish();
    editor.close();
  }

  /** @param {File} chosen */
  async function readFile(chosen) {
    const params = await paramsOf(chosen);
    if ("text" in params) return readText(params.text);
    // What is wrong with a picture is for the daemon to say.
    picture = await thumbnailOf(chosen).catch(() => null);
    return read(params);
  }

  /** Takes what is pasted or dropped anywhere, except text that is meant for a field. @param {Event} event @param {DataTransfer | null} data */
  function receive(event, data) {
    const [[chosen], pasted] = [data?.files ?? [], data?.getData("text/plain") ?? ""];
    const isInField =
      event.target instanceof Element && event.target.matches("input:not([type]), [type=number], textarea");
    if (!match.isLoaded || connection.needsToken || !(chosen || (pasted.trim() && !isInField))) return;
    event.preventDefault();
    for (const other of document.querySelectorAll("dialog"))
      if (other !== dialog && other.id !== "editor") other.close();
    if (!chosen) text.value = pasted;
    run(() => (chosen ? readFile(chosen) : readText(pasted)));
  }

  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());

  for (const id of ["#open-import", "#editor-import"]) find(id).addEventListener("click", () => run(() => {}));
  for (const [id, accept] of Object.entries({ "#open-screenshot": "image/*", "#choose-file": "" })) {
    find(id).addEventListener("click", () => Object.assign(file, { accept }).click());
  }
  file.addEventListener("change", () => {
    const [chosen] = file.files ?? [];
    // Otherwise the same file, mended, could not be chosen again.
    file.value = "";
    if (chosen) run(() => readFile(chosen));
  });
  text.addEventListener("input", () => {
    keepText();
    ask("", []);
    showError(dialog, "");
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    const pasted = text.value;
    if (pasted.trim() === "") return showError(dialog, "Choose a file, or paste a board or a game first.");
    run(() => readText(pasted));
  });
}
