import { viewOf } from "./games/index.js";
import { TypeAhead } from "./input/type-ahead.js";
import { Analyser } from "./model/analyser.js";
import { BetterMove } from "./model/better-move.js";
import { Connection } from "./model/connection.js";
import { Library } from "./model/library.js";
import { Match } from "./model/match.js";
import { Preview } from "./model/preview.js";
import { Retrospect } from "./model/retrospect.js";
import { Reviewer } from "./model/reviewer.js";
import { sceneOf } from "./model/scene.js";
import { Settings } from "./model/settings.js";
import { showNote } from "./panels/notices.js";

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
    const match = (this.match = new Match(connection, settings, report));
    match.on(["game"], () => (settings.viewpoint = null));
    this.library = new Library(connection, match);
    this.preview = new Preview(connection, match);
    this.betterMove = new BetterMove(match);
    this.reviewer = new Reviewer(connection, match, settings);
    this.retrospect = new Retrospect(connection, match, settings);
    this.analyser = new Analyser(connection, match, this.reviewer, this.retrospect, settings);
    this.typeAhead = new TypeAhead(this);

    const redraw = () => this.redraw();
    connection.on(["up", "down"], redraw);
    settings.on(["change"], redraw);
    match.on(["table", "settled"], redraw);
    this.preview.on(["change"], redraw);
    this.betterMove.on(["change"], redraw);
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

  /** Queues a person's input, unless it is not their turn, now or by then. @param {() => unknown} action */
  input(action) {
    const { match } = this;
    if (match.isEnginesTurn || match.isRolling) return;
    match.act(() => (match.awaitsInput ? action() : this.explainPause()));
  }

  /** Says why input is not taken, if that is because the engine is paused on its turn. */
  explainPause() {
    const { isIdle, mover = 0 } = this.match;
    if (isIdle) showNote(`It is ${this.view.playerName(mover)}'s turn, and its engine is paused. Press Resume.`);
  }

  /** Shows the review's better move in place of the last one. Runs inside `match.act`. */
  tryBetter() {
    const { fault } = sceneOf(this);
    return fault && this.match.explore([fault.bestMove], this.match.node.parent);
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
