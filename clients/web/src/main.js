import { mountAddress } from "./address.js";
import { App } from "./app.js";
import { mountEditor } from "./dialogs/editor.js";
import { mountImport } from "./dialogs/import.js";
import { mountNewGame } from "./dialogs/new-game.js";
import { mountRecent } from "./dialogs/recent.js";
import { mountShare } from "./dialogs/share.js";
import { mountClicks } from "./input/clicks.js";
import { mountKeyboard } from "./input/keyboard.js";
import { mountAnalysis } from "./panels/analysis.js";
import { mountBoard } from "./panels/board.js";
import { mountChoices } from "./panels/choices.js";
import { mountFrame } from "./panels/frame.js";
import { mountGraph } from "./panels/graph.js";
import { mountLines } from "./panels/lines.js";
import { mountMoves } from "./panels/moves.js";
import { mountNotices, showProblem } from "./panels/notices.js";
import { mountPlayers } from "./panels/players.js";
import { mountReview } from "./panels/review.js";
import { mountSettings } from "./panels/settings.js";
import { mountSteps } from "./panels/steps.js";
import { mountStretches } from "./panels/stretches.js";
import { mountTextBoard } from "./panels/text-board.js";
import { mountToken } from "./panels/token.js";
import { mountTurn } from "./panels/turn.js";
import { mountWelcome } from "./panels/welcome.js";

const app = new App(showProblem);
const board = [mountFrame, mountWelcome, mountNotices, mountBoard, mountTextBoard, mountTurn, mountChoices];
const panels = [
  mountPlayers,
  mountSettings,
  mountAnalysis,
  mountLines,
  mountMoves,
  mountSteps,
  mountReview,
  mountGraph,
  mountStretches,
];
const tools = [mountNewGame, mountShare, mountRecent, mountClicks, mountKeyboard, mountAddress, mountToken];
for (const mount of [...board, ...panels, ...tools]) mount(app);
mountImport(app, mountEditor(app));

app.connection.keepOpen(new URL(".", location.href));
