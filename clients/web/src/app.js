import { viewOf } from "./games/index.js";
import { Connection } from "./model/connection.js";
import { Preview } from "./model/preview.js";
import { Reviewer } from "./model/reviewer.js";
import { Settings } from "./model/settings.js";
import { Table } from "./model/table.js";
import { Thinker } from "./model/thinker.js";

/** The model that every panel and dialog is given. */
export class App {
  /** @param {(error: unknown) => void} report Shows a failure to the user. */
  constructor(report) {
    this.connection = new Connection();
    this.settings = new Settings();
    this.table = new Table(this.connection, report);
    this.preview = new Preview(this.connection, this.table);
    this.thinker = new Thinker(this.connection, this.table, this.settings);
    this.reviewer = new Reviewer(this.connection, this.table, this.thinker, this.settings);
  }

  get view() {
    return viewOf(this.table.state.game);
  }

  /** Runs a person's input in its turn, unless it is then the engine's move. @param {() => unknown} action */
  input(action) {
    this.table.act(() => this.table.awaitsInput && action());
  }

  /** @param {(node: import("./model/move-tree.js").MoveNode) => import("./model/move-tree.js").MoveNode | undefined} destination */
  navigate(destination) {
    this.table.act(() => this.table.goTo(destination(this.table.node)));
  }
}
