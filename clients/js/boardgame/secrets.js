// Finding out whether a game's `playerView` hides anything.

/** Whether `view` has all that `value` has. It may have more. @param {any} view @param {any} value @returns {boolean} */
function shows(view, value) {
  if (Object.is(view, value) || value === undefined) return true;
  if (Object(view) !== view || Object(value) !== value) return false;
  if (value instanceof Map || value instanceof Set) return Symbol.iterator in view && shows([...view], [...value]);
  return Object.keys(value).every((key) => shows(view[key], value[key]));
}

/** @param {any} game @param {import("./reducer.js").State} state @param {string[]} players */
export function refuseSecrets(game, { G, ctx, plugins }, players) {
  for (const playerID of players) {
    const isHiding = (/** @type {any} */ plugin) => {
      const { data } = plugins[plugin.name] ?? {};
      return plugin.playerView && !shows(plugin.playerView({ G, ctx, game, data, playerID }), data);
    };
    const inPlugin = game.plugins?.some(isHiding);
    if (inPlugin || (game.playerView && !shows(game.playerView({ G, ctx, playerID }), G))) {
      const remedy = inPlugin ? "" : "the option `redeal`, or ";
      throw new Error(
        `playerView hides something from player ${playerID}, and the search would see it: pass ${remedy}\`openHands: true\` to allow that`,
      );
    }
  }
}
