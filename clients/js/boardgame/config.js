// Copies of a game's definition, with each of its functions wrapped.

/** @typedef {import("boardgame.io").Game<any, any, any>} Game */
/** A move or hook may change G. A trigger, such as `endIf`, only reads it. @typedef {"move" | "hook" | "trigger"} Kind */

/** @type {Record<string, Kind>} */
const KINDS = {
  ...{ setup: "move", onBegin: "hook", onEnd: "hook", onMove: "hook" },
  ...{ endIf: "trigger", first: "trigger", next: "trigger", playOrder: "trigger" },
};
const FIRST_PARAMETER = /^(?:[^(=]*\(\s*([\w$]*|\{)(?=[\s\S])|([\w$]+)\s*=>)/;

/** @param {Record<string, any> | undefined} object @param {(value: any) => any} change */
const mapValues = (object, change) =>
  object && Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

/**
 * Copies a game, phase, turn, turn order or stage, because the package writes into those that it is given.
 * @param {any} config @param {(method: Function, kind: Kind) => Function} wrap @returns {any}
 */
export function copyConfig(config, wrap) {
  const methods = Object.keys(KINDS).filter((name) => typeof config[name] === "function");
  /** @param {any} move */
  const wrapMove = (move) =>
    move.move ? { ...move, move: wrap(move.move, "move"), redact: false } : wrap(move, "move");
  return {
    ...config,
    ...Object.fromEntries(methods.map((name) => [name, wrap(config[name], KINDS[name])])),
    moves: mapValues(config.moves, wrapMove),
    phases: mapValues(config.phases, (phase) => copyConfig(phase, wrap)),
    stages: mapValues(config.stages, (stage) => copyConfig(stage, wrap)),
    turn: config.turn && copyConfig(config.turn, wrap),
    order: config.order && copyConfig(config.order, wrap),
  };
}

/** Its name, or "{" if it is taken apart. @param {Function} method */
function firstParameter(method) {
  const source = String(method);
  return /^[^(=]*\(\s*\{/.test(source) ? "{" : (FIRST_PARAMETER.exec(source)?.slice(1).find(Boolean) ?? "");
}

/** Whether it is written for boardgame.io before 0.50, whose functions take `(G, ctx)`. @param {Game} game */
export function takesGAndCtx(game) {
  /** @type {Function[]} */
  const methods = [];
  copyConfig({ ...game, setup: undefined }, (method) => (methods.push(method), method));
  const isOld = (/** @type {Function} */ method) =>
    /^_?[Gg]\d*$/.test(firstParameter(method)) || /^[^(={]*\(\s*[\w$]+\s*,\s*_?ctx\d*\b/.test(String(method));
  return methods.some(isOld);
}

/** Such a game in today's form. The package's own turn orders and views are in that already. @param {any} game @returns {Game} */
export function fromGAndCtx(game) {
  const isToday = (/** @type {Function} */ method) => /^[^(=]*\(\s*\{\s*(G|ctx)\b/.test(String(method));
  const ctxOf = (/** @type {any} */ context) => ({ ...context.ctx, ...context, G: undefined, ctx: undefined });
  const { setup, playerView } = game;
  /** @param {Function} method */
  const wrap = (method) =>
    isToday(method)
      ? method
      : (/** @type {any} */ context, /** @type {unknown[]} */ ...args) => method(context.G, ctxOf(context), ...args);
  return {
    ...copyConfig(game, wrap),
    setup: setup && ((/** @type {any} */ context, /** @type {unknown} */ data) => setup(ctxOf(context), data)),
    playerView:
      !playerView || isToday(playerView)
        ? playerView
        : (/** @type {any} */ { G, ctx, playerID }) => playerView(G, ctx, playerID),
  };
}
