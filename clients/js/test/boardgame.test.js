// The boardgame.io adapter, against the package's own client.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { beforeEach, test } from "node:test";
import { GAMES } from "../bench/games.js";
import { botFor, fromBoardgame } from "../boardgame.js";
import { seeded } from "../host.js";
import { spawn } from "../kibitzer.js";
import { ask, nodeAfter } from "./ask.js";
import { TIMEOUT_MS } from "./daemon.js";

const require = createRequire(import.meta.url);
const { Client } = require("boardgame.io/client");
const { ActivePlayers, INVALID_MOVE, PlayerView, TurnOrder } = require("boardgame.io/core");
const { Local } = require("boardgame.io/multiplayer");
const { PluginPlayer } = require("boardgame.io/plugins");
const { current } = require("immer");

beforeEach((t) => t.mock.method(console, "error", () => {}));

/** A game of one move, `go`, with any further config. */
const oneMove = (go, more) => ({
  setup: () => ({}),
  moves: { go },
  ai: { enumerate: () => [{ move: "go" }] },
  ...more,
});

/** Phases, stages, hooks, events, turn orders and dice, all of which steer one another. */
const market = () => ({
  name: "market",
  minPlayers: 3,
  setup: ({ ctx }) => ({ gold: Array(ctx.numPlayers).fill(3), bids: {}, order: ["2", "0", "1"], rounds: 0, trades: 0 }),
  phases: {
    bid: {
      start: true,
      onBegin: ({ G }) => ({ ...G, bids: {} }),
      onEnd: ({ G }) => void G.order.sort((a, b) => G.bids[b] - G.bids[a]),
      turn: { order: TurnOrder.ONCE, minMoves: 1, maxMoves: 1 },
      moves: { bid: ({ G, playerID }, { gold }) => void (G.bids[playerID] = gold) },
      next: "trade",
    },
    trade: {
      onEnd: ({ G }) => ({ ...G, rounds: G.rounds + 1, trades: 0 }),
      endIf: ({ G, ctx }) => G.trades > 4 + (ctx.turn % 3),
      next: ({ G }) => (G.rounds % 2 ? "bid" : "trade"),
      turn: {
        order: TurnOrder.CUSTOM_FROM("order"),
        onBegin: ({ G, ctx, random }) => void (ctx.turn % 5 === 0 && (G.gold[ctx.currentPlayer] += random.Die(2))),
        onMove: ({ G, ctx, playerID }) =>
          void Object.assign(G, { trades: G.trades + 1, seen: [ctx.turn, ctx.numMoves, playerID] }),
        endIf: ({ G, ctx }) => ctx.numMoves >= 3 && { next: G.order[0] },
        stages: {
          answer: {
            moves: {
              pay: ({ G, playerID }) => void (G.gold[playerID] -= 1),
              haggle: { move: ({ events }) => events.setStage({ stage: "answer", maxMoves: 2 }), noLimit: true },
            },
          },
        },
      },
      moves: {
        dig({ G, playerID, random, events }) {
          const [first, second] = random.D4(2);
          G.gold[playerID] += first;
          if (first === second) events.endPhase();
        },
        demand: ({ events }, rival) =>
          events.setActivePlayers({ value: { [rival]: "answer" }, maxMoves: 1, revert: true }),
        // The two fields are one array here, and must part at the next move.
        copy({ G, events }) {
          G.kept = G.gold;
          events.pass();
        },
      },
    },
  },
  endIf: ({ G, ctx }) => (Math.max(...G.gold) > 25 || ctx.turn > 40) && { scores: G.gold },
  onEnd: ({ G }) => void (G.closed = true),
  ai: {
    enumerate(G, ctx, playerID) {
      if (ctx.phase === "bid") return [0, 1, 2].map((gold) => ({ move: "bid", args: [{ gold }] }));
      if (ctx.activePlayers) return [{ move: "pay" }, { move: "haggle" }];
      const rivals = G.order.filter((id) => id !== playerID);
      const demands = rivals.map((id) => ({ move: "demand", args: [id] }));
      const endings = [{ event: "endTurn" }, ...rivals.map((next) => ({ event: "endTurn", args: [{ next }] }))];
      return [{ move: "dig" }, { move: "copy" }, ...demands, ...endings];
    },
  },
});

const withPlugin = () => ({
  ...oneMove(({ player, random }) => void player.set(player.get() + random.D6())),
  name: "with-plugin",
  plugins: [PluginPlayer({ setup: () => 0 })],
  turn: { maxMoves: 1 },
  endIf: ({ ctx, player }) => player.get() > 12 && { winner: ctx.currentPlayer },
});

for (const [game, games] of [...Object.values(GAMES).map((game) => [game, 3]), [market(), 15], [withPlugin(), 3]]) {
  test(`random games of ${game.name} go as they do in the package's client`, () => {
    const rules = fromBoardgame(game);
    const random = seeded(1);
    const pick = (list) => list[Math.floor(random() * list.length)];
    // The client rolls the dice that the adapter was given.
    const dice = [];
    const roll = (count) => (count ? dice.splice(0, count) : dice.shift());
    const scripted = { Die: () => roll(), D4: roll, D6: roll, _private: { isUsed: () => false, getState: () => ({}) } };
    const plugins = [...(game.plugins ?? []), { name: "random", api: () => scripted }];
    for (let count = 0; count < games; count++) {
      const { store } = Client({ game: { ...game, plugins }, numPlayers: rules.players, debug: false });
      let node = ask(rules, "start", {});
      for (let ply = 0; !node.result; ply++) {
        assert.ok(ply < 1000, "the game does not end");
        const { ctx } = store.getState();
        const playerID = Object.keys(ctx.activePlayers ?? {})[0] ?? ctx.currentPlayer;
        assert.equal(node.player, Number(playerID));
        const move = pick(node.moves);
        node = nodeAfter(rules, [move], { position: node.state });
        while (node.player === "chance") {
          dice.push(Number(pick(node.moves)));
          node = nodeAfter(rules, [String(dice.at(-1))], { position: node.state });
        }
        store.dispatch(rules.actionOf(move, playerID));
        assert.deepEqual(dice, []);
        assert.equal(JSON.stringify(node.state), JSON.stringify(rules.positionOf(store.getState())));
      }
      assert.notEqual(store.getState().ctx.gameover, undefined);
    }
  });
}

test("playouts are the same whether the package runs each move or its course is remembered", () => {
  const [remembered, run] = [false, true].map((drafts) => {
    const rules = fromBoardgame(market(), { drafts });
    const states = [[], ['bid({"gold":1})', 'bid({"gold":1})', 'bid({"gold":2})', "dig", "3"]].map(
      (moves) => nodeAfter(rules, moves).state,
    );
    assert.ok(states[1].pending);
    return ask(rules, "playOut", { states, count: 12, seed: 9 });
  });
  assert.deepEqual(remembered, run);
  assert.ok(new Set(run.flat().map(({ result }) => result.join())).size >= 3);
});

test("a state keeps the order of its keys, and orders of the same moves meet where that is the same", () => {
  const game = {
    setup: () => ({ owners: { a: null, b: null, c: null } }),
    turn: { maxMoves: 1 },
    moves: { take: ({ G, playerID }, cell) => void (G.owners[cell] = playerID) },
    ai: {
      enumerate: (G) => [..."abcde"].filter((cell) => !G.owners[cell]).map((cell) => ({ move: "take", args: [cell] })),
    },
  };
  const rules = fromBoardgame(game);
  const text = (cells) =>
    JSON.stringify(
      nodeAfter(
        rules,
        [...cells].map((cell) => `take("${cell}")`),
      ).state,
    );
  assert.equal(text("abc"), text("cba"));
  assert.notEqual(text("abc"), text("bac"));
  assert.match(text("ed"), /"e":"0","d":"1"/);
});

test("what JSON would change is kept, in G and in a move's arguments", () => {
  class Pile {
    cards = Array(2).fill();
    isEmpty() {
      return this.cards.every((card) => card === undefined);
    }
  }
  const game = {
    setup: () => ({ low: Infinity, pile: new Pile() }),
    moves: {
      go: ({ G }, first = "unset", limit, last = "unset") =>
        void (G.seen = [first, limit < G.low, last, G.pile.isEmpty()]),
    },
    ai: { enumerate: () => [{ move: "go", args: [undefined, -Infinity, undefined] }] },
  };
  const rules = fromBoardgame(game);
  assert.deepEqual(nodeAfter(rules, nodeAfter(rules, []).moves).state.G.seen, ["unset", true, "unset", true]);
});

test("moves and events that a client could not play are left out", () => {
  const game = {
    setup: () => ({ left: 3 }),
    turn: { minMoves: 1 },
    events: { endGame: false },
    moves: { take: ({ G }, count) => (count > G.left ? INVALID_MOVE : void (G.left -= count)) },
    endIf: ({ G, ctx }) => G.left === 0 && ctx.currentPlayer,
    ai: {
      enumerate: () => [
        ...[1, 2].map((count) => ({ move: "take", args: [count] })),
        { event: "endTurn" },
        { event: "endGame" },
      ],
    },
  };
  const rules = fromBoardgame(game);
  assert.deepEqual(nodeAfter(rules, []).moves, ["take(1)", "take(2)"]);
  assert.deepEqual(nodeAfter(rules, ["take(2)"]).moves, ["take(1)", "events.endTurn"]);
  const [entries] = ask(rules, "playOut", { states: [nodeAfter(rules, []).state], count: 30, seed: 1 });
  assert.deepEqual([...new Set(entries.map(({ result }) => result.join()))].sort(), ["0,1", "1,0"]);
  assert.throws(() => nodeAfter(fromBoardgame(game, { filter: false }), ["take(2)", "take(2)"]), /filter: true/);
});

test("a game for an earlier version, with (G, ctx), plays", () => {
  const game = {
    setup: (ctx) => ({ points: Array(ctx.numPlayers).fill(0) }),
    turn: { order: TurnOrder.DEFAULT },
    moves: {
      roll(G, ctx, bonus) {
        G.points[ctx.playerID] += ctx.random.Die(2) + bonus;
        ctx.events.endTurn();
      },
    },
    endIf: (G, ctx) => ctx.turn > 2 && { scores: G.points },
    ai: { enumerate: () => [{ move: "roll", args: [5] }] },
  };
  const { state, result } = nodeAfter(fromBoardgame(game), ["roll(5)", "1", "roll(5)", "2"]);
  assert.deepEqual(
    [state.G.points, result],
    [
      [6, 7],
      [0, 1],
    ],
  );
});

/** Both players are active and each bids once, in secret. The higher bid wins. */
const auction = () => ({
  name: "auction",
  setup: () => ({ bids: [null, null] }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    bid: ({ G, playerID }, gold) => (G.bids[playerID] === null ? void (G.bids[playerID] = gold) : INVALID_MOVE),
  },
  playerView: ({ G, playerID }) => ({
    bids: G.bids.map((bid, id) => (bid === null || String(id) === playerID ? bid : "?")),
  }),
  endIf: ({ G }) => !G.bids.includes(null) && { scores: G.bids },
  ai: { enumerate: () => [1, 2, 3].map((gold) => ({ move: "bid", args: [gold] })) },
});

test(
  "a bot takes a seat in the package's client, and does not see what is hidden",
  { timeout: TIMEOUT_MS },
  async (t) => {
    const engine = await spawn({ timeoutMs: TIMEOUT_MS });
    t.after(() => engine.close());
    await engine.setOptions({ threads: 1 });
    const game = auction();
    const redeal = (G, ctx, playerID, random) => void (G.bids[1 - playerID] &&= random.choice([1, 2, 3]));
    const Bot = botFor(engine, game, { redeal, search: { nodes: 300 } });
    const { ctx } = Client({ game, debug: false }).store.getState();
    const [low, high] = await Promise.all([1, 3].map((bid) => new Bot().play({ G: { bids: [bid, null] }, ctx }, "1")));
    assert.deepEqual(low, high);
    const client = Client({ game, multiplayer: Local({ bots: { 1: Bot } }), playerID: "0", debug: false });
    client.start();
    t.after(() => client.stop());
    const ended = new Promise((resolve) =>
      client.subscribe((state) => state?.ctx.gameover && resolve(state.ctx.gameover)),
    );
    client.moves.bid(2);
    assert.deepEqual(await ended, { scores: [2, 3] });
    assert.deepEqual(nodeAfter(fromBoardgame(game, { openHands: true }), ["bid(2)"]).player, 1);
  },
);

test("dice and shuffles are chance moves, on which the game's seed has no bearing", () => {
  const game = oneMove(
    ({ G, random }) => {
      try {
        G.die = random.D6();
      } catch {
        G.die = "caught";
      }
    },
    {
      seed: 1,
      setup: ({ random }) => ({ deck: random.Shuffle(["a", "b", "c"]) }),
      endIf: ({ G }) => G.die && { score: G.die / 6 },
    },
  );
  const rules = fromBoardgame(game);
  assert.deepEqual(
    [[], ["1"], ["1", "1", "go"]]
      .map((moves) => nodeAfter(rules, moves))
      .map(({ player, moves }) => [player, moves.length]),
    [
      ["chance", 3],
      ["chance", 2],
      ["chance", 6],
    ],
  );
  const decks = [..."123"].flatMap((first) =>
    [..."12"].map((second) => nodeAfter(rules, [first, second]).state.G.deck.join("")),
  );
  assert.deepEqual(decks, ["abc", "acb", "bac", "bca", "cab", "cba"]);
  assert.equal(nodeAfter(rules, ["1", "1", "go", "4"]).state.G.die, 4);
  const [entries] = ask(rules, "playOut", { states: [nodeAfter(rules, []).state], count: 100, seed: 1 });
  assert.equal(new Set(entries.map(({ result }) => result[0])).size, 6);
});

test("a setup that draws many fractions takes few chance moves", () => {
  const rules = fromBoardgame(
    oneMove(() => {}, { setup: ({ random }) => ({ all: Array.from({ length: 500 }, random.Number) }) }),
  );
  const [one, other] = ["1", "840"].map((face) => nodeAfter(rules, Array(16).fill(face)).state.G.all);
  assert.deepEqual([one[0], other[15], one.length], [0.5 / 840, 839.5 / 840, 500]);
  assert.notDeepEqual(one.slice(16), other.slice(16));
});

test("the usual shapes of gameover are read", () => {
  const resultOf = (gameover, options) =>
    nodeAfter(
      fromBoardgame(
        oneMove(({ events }) => events.endGame(gameover)),
        options,
      ),
      ["go"],
    ).result;
  assert.deepEqual(resultOf({ winner: "1" }), [0, 1]);
  assert.deepEqual(resultOf({ winner: 0 }), [1, 0]);
  assert.deepEqual(resultOf({ draw: true }), [0.5, 0.5]);
  assert.deepEqual(resultOf({ winners: ["0", "2"] }, { numPlayers: 3 }), [1, 0, 1]);
  assert.deepEqual(resultOf({ scores: [7, 2, 7] }, { numPlayers: 3 }), [0.5, 0, 0.5]);
  assert.deepEqual(resultOf({ score: { 0: -3, 1: -1 } }), [0, 1]);
  assert.deepEqual(resultOf({ score: 0.25 }, { numPlayers: 1 }), [0.25]);
  assert.deepEqual(resultOf({ out: 0 }, { result: ({ out }) => [out, 1 - out] }), [0, 1]);
  assert.deepEqual(resultOf({ loser: "0" }), [0, 1]);
  assert.deepEqual(resultOf("1"), [0, 1]);
  assert.deepEqual(resultOf({ won: true }), [1, 1]);
  assert.deepEqual(resultOf({ score: 40 }, { numPlayers: 1 }), [40]);
  for (const winner of ["draw", null]) assert.deepEqual(resultOf({ winner }), [0.5, 0.5]);
  for (const gameover of [true, { score: 40 }, { winner: "red" }]) {
    assert.throws(() => resultOf(gameover), /cannot tell who won.*the option `result`/);
  }
});

test("rules are the setupData, and the options draw the game", () => {
  const game = oneMove(() => {}, {
    setup: (_, { size } = { size: 1 }) => ({ size }),
    validateSetupData: (data) => (data?.size > 9 ? "too large" : undefined),
  });
  const rules = fromBoardgame(game, {
    showBoard: (G) => ["#".repeat(G.size)],
    showScores: (G, ctx) => [G.size, ctx.turn],
  });
  const { board, scores } = ask(rules, "start", { rules: { size: 3 } });
  assert.deepEqual([board, scores, ask(rules, "start", {}).board], [["###"], [3, 1], ["#"]]);
  assert.throws(() => ask(rules, "start", { rules: { size: 10 } }), { code: 1003, message: "too large" });
  assert.throws(() => ask(rules, "start", { position: { G: {} } }), { code: 1003, message: /`G` and `ctx`/ });
});

test("with `drafts`, moves may use Immer's own functions", () => {
  const game = oneMove(({ G }) => void (G.before = current(G)));
  assert.deepEqual(nodeAfter(fromBoardgame(game, { drafts: true }), ["go"]).state.G, { before: {} });
});

test("what cannot be searched is refused, with the reason", () => {
  const hidden = PluginPlayer({ setup: () => 1, playerView: (players, id) => ({ [id]: players[id] }) });
  for (const [game, reason] of [
    [oneMove(({ G }) => void (G.secret = 1), { playerView: PlayerView.STRIP_SECRETS }), /playerView hides something/],
    [oneMove(() => {}, { plugins: [hidden] }), /playerView hides something/],
    [oneMove(() => INVALID_MOVE), /lists no move for player 0 that the game takes/],
    [oneMove(() => {}, { ai: { enumerate: () => [] } }), /lists no move for player 0/],
    [oneMove(() => {}, { ai: undefined }), /needs `ai\.enumerate`/],
  ]) {
    assert.throws(() => nodeAfter(fromBoardgame(game), ["go"]), reason);
  }
  const adding = oneMove(() => {}, { playerView: ({ G, playerID }) => ({ ...G, me: playerID }) });
  assert.equal(nodeAfter(fromBoardgame(adding), ["go"]).player, 0);
  const endless = fromBoardgame(oneMove(() => {}));
  endless.longestPlayout = 30;
  const states = [nodeAfter(endless, []).state];
  assert.throws(() => ask(endless, "playOut", { states, count: 1, seed: 1 }), /did not end in 30 moves/);
});

test("zeroSum is the author's to promise, since a game may have two winners", () => {
  const game = oneMove(({ events }) => events.endGame({ winners: ["0", "1"] }));
  assert.deepEqual(nodeAfter(fromBoardgame(game), ["go"]).result, [1, 1]);
  const promised = (options) => ask(fromBoardgame(game, options), "describe").zeroSum;
  assert.deepEqual([promised({}), promised({ zeroSum: true })], [undefined, true]);
});
