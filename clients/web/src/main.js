import { mountAddress } from "./address.js";
import { App } from "./app.js";
import { mountEditor } from "./dialogs/editor.js";
import { mountNewGame } from "./dialogs/new-game.js";
import { mountShare } from "./dialogs/share.js";
import { find } from "./dom.js";
import { mountKeyboard } from "./keyboard.js";
import { mountAnalysis } from "./panels/analysis.js";
import { mountBoard } from "./panels/board.js";
import { mountChoices } from "./panels/choices.js";
import { mountLines } from "./panels/lines.js";
import { mountMoves } from "./panels/moves.js";
import { mountNotices, showProblem } from "./panels/notices.js";
import { mountPlayers } from "./panels/players.js";
import { mountReview } from "./panels/review.js";
import { mountSettings } from "./panels/settings.js";
import { mountTabs } from "./panels/tabs.js";
import { mountTextBoard } from "./panels/text-board.js";
import { mountToken } from "./panels/token.js";
import { mountTurn } from "./panels/turn.js";

const app = new App(showProblem);
app.match.on(["game"], () => (find("main").hidden = false));
const board = [mountBoard, mountTextBoard, mountTurn, mountChoices];
const panels = [mountNotices, mountSettings, mountTabs, ...board, mountPlayers, mountAnalysis, mountLines];
const tools = [mountMoves, mountReview, mountNewGame, mountEditor, mountShare, mountKeyboard, mountAddress, mountToken];
for (const mount of [...panels, ...tools]) mount(app);

app.connection.keepOpen(new URL(".", location.href));
