import { viewOf } from "./games/index.js";
import { Connection } from "./model/connection.js";
import { Preview } from "./model/preview.js";
import { Reviewer } from "./model/reviewer.js";
import { Settings } from "./model/settings.js";
import { Match } from "./model/match.js";
import { Analyser } from "./model/analyser.js";

/** The model that every panel and dialog is given. */
export class App {
  /** @param {(error: unknown) => void} report Shows a failure to the user. */
  constructor(report) {
    this.connection = new Connection();
    this.settings = new Settings();
    this.match = new Match(this.connection, report);
    this.preview = new Preview(this.connection, this.match);
    this.analyser = new Analyser(this.connection, this.match, this.settings);
    this.reviewer = new Reviewer(this.connection, this.match, this.analyser, this.settings);
  }

  get view() {
    return viewOf(this.match.game);
  }

  /** Queues a person's input, which is dropped if by then it is the engine's move. @param {() => unknown} action */
  input(action) {
    this.match.act(() => this.match.awaitsInput && action());
  }

  /** @param {(node: import("./model/move-tree.js").MoveNode) => import("./model/move-tree.js").MoveNode | undefined} destination */
  navigate(destination) {
    this.match.act(() => this.match.goTo(destination(this.match.node)));
  }
}
