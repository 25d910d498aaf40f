import * as games from "./games.js";

// A host must exit at the end of its input, whatever else is waiting.
setInterval(() => {}, 1000);
games[process.argv[2]].serve();
