// Takes the picture in the docs: a game between two weak players, reviewed, at a mistake.

import { fileURLToPath } from "node:url";
import { connect } from "../../js/kibitzer.js";
import { listen } from "../../js/test/daemon.js";
import { Board, launch } from "./board.js";

const [TURNS, SKILL] = [16, 8];

const [daemon, browser] = [await listen(), await launch()];
try {
  const engine = await connect(daemon.url);
  let state = await engine.setPosition({ game: "strands" });
  while (state.moves.length < TURNS) {
    state = await engine.play(
      (await engine.analyse({ nodes: 50_000, skill: SKILL, seed: state.moves.length })).bestMove,
    );
  }
  const link = new URL(`/#game=strands&moves=${state.moves.join(";")}`, daemon.url);
  const board = await Board.open(browser, link, { viewport: { width: 1280, height: 800 } });
  await board.press("r");
  await board.counts("#graph g", TURNS);
  await board.press("[");
  await board.sees("#lines button", /\w/);
  await board.page.waitForTimeout(5000);
  await board.page.screenshot({ path: fileURLToPath(new URL("../../../docs/web-board.png", import.meta.url)) });
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
