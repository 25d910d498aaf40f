import { viewOf } from "./games/index.js";
import { TypeAhead } from "./input/type-ahead.js";
import { Analyser } from "./model/analyser.js";
import { Connection } from "./model/connection.js";
import { Library } from "./model/library.js";
import { Match } from "./model/match.js";
import { Preview } from "./model/preview.js";
import { Retrospect } from "./model/retrospect.js";
import { Reviewer } from "./model/reviewer.js";
import { sceneOf } from "./model/scene.js";
import { Settings } from "./model/settings.js";

/** @typedef {import("./model/move-tree.js").MoveNode} MoveNode */
/** @typedef {import("./model/scene.js").Scene} Scene */

/** The model that every panel and dialog is given. After any change to it, all panels draw the same scene. */
export class App {
  /** @type {((scene: Scene) => void)[]} */
  #panels = [];
  #isDrawDue = false;

  /** @param {(error: unknown) => void} report Shows a failure to the user. */
  constructor(report) {
    const connection = (this.connection = new Connection());
    const settings = (this.settings = new Settings());
    const match = (this.match = new Match(connection, report));
    match.on(["game"], () => (settings.viewpoint = null));
    this.library = new Library(connection, match);
    this.preview = new Preview(connection, match);
    this.reviewer = new Reviewer(connection, match, settings);
    this.retrospect = new Retrospect(connection, match, settings);
    this.analyser = new Analyser(connection, match, this.reviewer, this.retrospect, settings);
    this.typeAhead = new TypeAhead(match, () => this.view);

    const redraw = () => this.redraw();
    connection.on(["up", "down"], redraw);
    settings.on(["change"], redraw);
    match.on(["table", "settled"], redraw);
    this.preview.on(["change"], redraw);
    this.reviewer.on(["toggle"], redraw);
    this.retrospect.on(["toggle"], redraw);
    this.analyser.on(["analysis"], redraw);
  }

  get view() {
    return viewOf(this.match.game);
  }

  /** Adds a part of the page, which is drawn after every change. @param {(scene: Scene) => void} panel */
  draws(panel) {
    this.#panels.push(panel);
  }

  /** Draws the page once the changes in hand are all made. */
  redraw() {
    if (this.#isDrawDue || !this.match.isLoaded) return;
    this.#isDrawDue = true;
    queueMicrotask(() => {
      this.#isDrawDue = false;
      const scene = sceneOf(this);
      for (const panel of this.#panels) panel(scene);
    });
  }

  /** Queues a person's input, which is dropped if by then it is the engine's move. @param {() => unknown} action */
  input(action) {
    this.match.act(() => this.match.awaitsInput && action());
  }

  /** @param {(node: MoveNode) => MoveNode | undefined} destination */
  navigate(destination) {
    this.match.act(() => this.match.goTo(destination(this.match.node)));
  }

  /** Turns live analysis on or off, also in a game against the engine. @param {boolean} live */
  setLive(live) {
    if (live && this.match.table.isQuiet) this.match.set({ isQuiet: false });
    if (live !== this.settings.live) this.settings.update({ live });
  }
}
