// The script of nim.html. The rules run in the page, and the daemon searches them over the same WebSocket.

import { connect, Rules } from "kibitzer";

/** The move "2:1" leaves one match in heap 2. */
class Nim extends Rules {
  heaps = [2, 3, 4];
  player = 0;

  result() {
    if (this.heaps.some((size) => size > 0)) return null;
    return this.player === 0 ? [0, 1] : [1, 0];
  }

  toMove() {
    return this.player;
  }

  legalMoves() {
    return this.heaps.flatMap((size, heap) => Array.from({ length: size }, (_, left) => `${heap}:${left}`));
  }

  /** @param {string} move */
  play(move) {
    const [heap, left] = move.split(":").map(Number);
    this.heaps[heap] = left;
    this.player = 1 - this.player;
  }
}

const heaps = /** @type {HTMLFieldSetElement} */ (document.querySelector("#heaps"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));

/** @param {import("kibitzer").State} state @returns {Promise<string>} The move that the person clicks. */
function show(state) {
  const result = state.winners[0] === 0 ? "You win." : "The engine wins.";
  heaps.disabled = state.toMove[0] !== 0;
  status.textContent = state.over ? result : heaps.disabled ? "Thinking…" : "Your move.";
  return new Promise((choose) => {
    heaps.replaceChildren();
    for (const [heap, size] of state.position.heaps.entries()) {
      const row = heaps.appendChild(document.createElement("p"));
      for (let left = 0; left < size; left++) {
        const move = `${heap}:${left}`;
        const button = row.appendChild(document.createElement("button"));
        Object.assign(button, { textContent: "|", title: move, onclick: () => choose(move) });
      }
    }
  });
}

try {
  const engine = await connect(new URLSearchParams(location.search).get("daemon") ?? undefined);
  await engine.registerGame(Nim);
  let state = await engine.setPosition({ game: "nim" });
  while (!state.over) {
    const clicked = show(state);
    const move = state.toMove[0] === 0 ? await clicked : (await engine.analyse({ nodes: 20_000 })).bestMove;
    state = await engine.play(String(move));
  }
  show(state);
} catch (error) {
  status.textContent = String(error);
}
