// Hosts one of the benchmark's games: kibitzer serve --rules "node host.js reversi"

import { fromBoardgame } from "kibitzer/boardgame";
import { GAMES } from "./games.js";

fromBoardgame(GAMES[process.argv[2]]).serve();
