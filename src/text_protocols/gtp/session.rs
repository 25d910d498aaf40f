//! The game as a controller sees it. GTP lets either colour move at any time, where a game's rules say whose turn it is.

use super::Failure;
use super::clock::Clock;
use super::commands::COLORS;
use super::grid::{Grid, NO_GRID, Vertices};
use crate::engine::any_position::AnyPosition;
use crate::engine::{Error, Position};
use crate::games::{Description, Player};
use crate::input::excerpt;
use crate::protocol::limits::LISTED_MOVES;
use crate::protocol::params::AnalyseParams;
use crate::protocol::words;
use crate::search::Analysis;
use crate::text_protocols::shell::{Game, Input, Shell};
use std::collections::HashMap;
use std::time::Instant;

const PASS: &str = "pass";
/// The comment by which GoGui and HexGui stop a search.
const INTERRUPT: &str = "# interrupt";

/// Sees a search's reports.
type Watcher<'a> = &'a mut dyn FnMut(&mut Session, &Analysis);

/// Whether a game's move is what GTP calls a pass, as OpenSpiel's `B PASS` is.
fn is_pass(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(PASS))
}

/// Whether a move names a cell in a way that no controller could read, as `B c3` and `0,2` do.
fn is_dressed_cell(text: &str) -> bool {
    let is_number = |word: &str| word.parse::<u8>().is_ok();
    let is_vertex = |word: &str| word.strip_prefix(char::is_alphabetic).is_some_and(is_number);
    text.split_once(',').is_some_and(|(row, column)| is_number(row) && is_number(column))
        || text.rsplit_once(' ').is_some_and(|(_, word)| is_vertex(word))
}

pub(super) struct Session {
    pub shell: Shell,
    pub input: Input,
    pub game: Game,
    pub clocks: [Clock; 2],
    /// How a move that puts one stone on the grid is named. None for the game's own notation.
    pub vertices: Option<Vertices>,
    grid: Option<Grid>,
    /// For each `play` and `genmove`: its colour, and how many of the game's moves came before it.
    history: Vec<(Player, usize)>,
    /// The move that each vertex last stood for. Trying it first saves playing every legal move.
    likely_moves: HashMap<String, String>,
    /// The names of the legal moves, once they are known. GoGui asks for them many times a turn, and each vertex costs
    /// a call to the game's host.
    listing: Option<Vec<String>>,
}

impl Session {
    pub fn new(shell: Shell, input: Input) -> Self {
        Self {
            game: Game::new(shell.start.clone()),
            grid: Grid::of(&shell, &shell.start),
            shell,
            input,
            clocks: Default::default(),
            vertices: None,
            history: vec![],
            likely_moves: HashMap::new(),
            listing: None,
        }
    }

    pub fn grid(&self) -> Result<Grid, Failure> {
        self.grid.ok_or_else(|| Failure::new(NO_GRID))
    }

    pub fn clear(&mut self) {
        (self.game, self.listing) = (Game::new(self.shell.start.clone()), None);
        self.history.clear();
        self.clocks.iter_mut().for_each(Clock::restart);
    }

    /// Starts a new game of this size. A game of a fixed size may ignore the rule, so the size of its drawing is
    /// checked.
    pub fn resize(&mut self, size: (u32, u32)) -> Result<(), String> {
        if self.grid.is_none_or(|grid| grid.size() != size) {
            // A controller that knows only squares gives the longer side of the board that it has been told of.
            let rows = || self.shell.draw(&***self.shell.start.current()).len() as u32;
            let side = self.grid.map(Grid::size).map_or_else(rows, |(width, height)| width.max(height));
            match self.start_of_size(size) {
                Ok((start, grid)) => (self.shell.start, self.grid) = (start, grid),
                Err(_) if size == (side, side) => {}
                Err(cause) => return Err(cause),
            }
        }
        if self.grid.is_some() && self.shell.start.legal_moves(1).iter().flatten().any(|text| is_dressed_cell(text)) {
            self.vertices.get_or_insert(Vertices::Go);
        }
        self.clear();
        Ok(())
    }

    fn start_of_size(&self, size: (u32, u32)) -> Result<(Position, Option<Grid>), String> {
        let start = self.shell.start_of_size(size).map_err(|error| error.to_string())?;
        let grid = Grid::of(&self.shell, &start);
        match grid.map(Grid::size).filter(|&drawn| drawn != size) {
            Some((width, height)) => Err(format!("the game's board is {width}x{height}")),
            None => Ok((start, grid)),
        }
    }

    /// The last position with its scores and winners, once the game is over.
    pub fn end(&self) -> Option<Description> {
        self.game.end(&*self.shell.entry.game_type)
    }

    /// Once the game is over, the colour that did not move last.
    pub fn side_to_move(&self) -> Player {
        let next = || self.history.last().map_or(Player(0), |(color, _)| color.opponent());
        self.game.position().to_move().first().copied().filter(|_| !self.game.is_over()).unwrap_or_else(next)
    }

    pub fn legal_moves(&mut self) -> Result<Vec<String>, Failure> {
        if self.listing.is_none() && !self.game.is_over() {
            let moves = self.game.position().legal_moves(LISTED_MOVES + 1).filter(|moves| moves.len() <= LISTED_MOVES);
            let moves = moves.ok_or_else(|| Failure::new("there are too many moves to list"))?;
            self.listing = Some(moves.iter().map(|text| self.name(text)).collect::<Result<_, _>>()?);
        }
        Ok(self.listing.clone().unwrap_or_default())
    }

    /// A colour whose turn it is not may pass, which changes nothing. So a controller that alternates can follow a
    /// player who moves twice running.
    pub fn play(&mut self, color: Player, name: &str) -> Result<(), Failure> {
        let illegal = |cause: String| Failure::standard("illegal move", cause);
        let is_pass = name.eq_ignore_ascii_case(PASS);
        self.advance(color, |session| {
            if is_pass && session.game.is_over() {
                return Ok(());
            }
            match session.take_turn(color)? {
                true => {
                    let text = session.find(name)?;
                    let text = text.ok_or_else(|| illegal(format!("no legal move is at {:?}", excerpt(name, 40))))?;
                    match session.game.play(&text) {
                        Err(error @ Error::IllegalMove { .. }) => Err(illegal(error.to_string())),
                        played => Ok(played?),
                    }
                }
                false if is_pass => Ok(()),
                false if session.game.is_over() => Err(illegal("the game is over".into())),
                false => Err(illegal(format!("{} is to move", COLORS[color.opponent().index()]))),
            }
        })
    }

    /// Chooses a move and plays it, on the colour's clock.
    pub fn generate(&mut self, color: Player, watch: Watcher) -> Result<String, Failure> {
        let started = Instant::now();
        let name = self.advance(color, |session| {
            let Some(text) = session.choose(color, watch)? else { return Ok(PASS.into()) };
            let name = session.name(&text)?;
            session.game.play(&text)?;
            Ok(name)
        })?;
        self.clocks[color.index()].charge(started.elapsed());
        Ok(name)
    }

    pub fn suggest(&mut self, color: Player) -> Result<String, Failure> {
        let before = self.game.moves().len();
        let name =
            self.choose(color, &mut |_, _| ()).and_then(|text| text.map_or(Ok(PASS.into()), |text| self.name(&text)));
        self.game.keep(before)?;
        Ok(name?)
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        let &(_, before) = self.history.last().ok_or_else(|| Failure::standard("cannot undo", "nobody has moved"))?;
        self.game.keep(before)?;
        self.history.pop();
        self.listing = None;
        Ok(())
    }

    /// Counts what `act` plays as one turn of the colour, or takes it back if `act` fails.
    fn advance<T>(&mut self, color: Player, act: impl FnOnce(&mut Self) -> Result<T, Failure>) -> Result<T, Failure> {
        let before = self.game.moves().len();
        self.listing = None;
        let acted = act(self);
        match acted {
            Ok(_) => self.history.push((color, before)),
            Err(_) => self.game.keep(before)?,
        }
        acted
    }

    /// Whether the colour is to move, after playing a forced pass that the controller left out if that makes it so.
    fn take_turn(&mut self, color: Player) -> Result<bool, Error> {
        let is_turn = |game: &Game| game.position().to_move() == [color];
        if !is_turn(&self.game)
            && let Some([only]) = self.game.position().legal_moves(2).as_deref()
            && is_pass(only)
        {
            self.game.play(only)?;
            if !is_turn(&self.game) {
                self.game.keep(self.game.moves().len() - 1)?;
            }
        }
        Ok(is_turn(&self.game))
    }

    /// The colour's best move. None if it has no turn.
    fn choose(&mut self, color: Player, watch: Watcher) -> Result<Option<String>, Error> {
        if self.game.is_over() || !self.take_turn(color)? {
            return Ok(None);
        }
        let request =
            self.shell.request(AnalyseParams { clock: self.clocks[color.index()].params(), ..Default::default() })?;
        let (engine, position) = (self.shell.engine.clone(), self.game.position().clone());
        let analysis = engine.analyse(&position, request, |so_far| {
            if self.input.peek().map(str::trim) == Some(INTERRUPT) {
                engine.stop();
            }
            watch(self, so_far);
        })?;
        Ok(analysis.best_move().map(String::from))
    }

    /// The grid and the style of its vertices, if moves are named by those.
    fn naming(&self) -> Option<(Grid, Vertices)> {
        self.grid.zip(self.vertices.filter(|vertices| !matches!(vertices, Vertices::Own)))
    }

    /// What the controller calls a legal move.
    fn name(&mut self, text: &str) -> Result<String, Error> {
        let position = self.game.position().current().clone();
        Ok(self.name_in(&**position, text)?.0)
    }

    /// The same in any position. Where vertices are in use, it also gives the position after the move.
    fn name_in(
        &mut self,
        position: &dyn AnyPosition,
        text: &str,
    ) -> Result<(String, Option<Box<dyn AnyPosition>>), Error> {
        let Some((grid, vertices)) = self.naming() else { return Ok((words::from_move(text), None)) };
        let mut next = position.boxed_clone();
        next.play(text).map_err(|error| error.at(self.game.moves().len(), text))?;
        let vertex = grid.vertex(vertices, &self.shell, position, &*next);
        self.likely_moves.extend(vertex.as_ref().map(|vertex| (vertex.to_ascii_uppercase(), text.into())));
        Ok((vertex.unwrap_or_else(|| if is_pass(text) { PASS.into() } else { words::from_move(text) }), Some(next)))
    }

    /// The names of a line's moves, as far as they can be played.
    pub fn name_line(&mut self, line: &[String]) -> Vec<String> {
        let mut position = self.game.current().boxed_clone();
        let name = |text: &String| {
            let (name, next) = self.name_in(&*position, text).ok()?;
            next.into_iter().for_each(|next| position = next);
            Some(name)
        };
        line.iter().map_while(name).collect()
    }

    /// The move that the controller means. Where vertices are in use, it is a legal one.
    fn find(&mut self, name: &str) -> Result<Option<String>, Error> {
        if self.naming().is_none() {
            return Ok(Some(words::to_move(name)));
        }
        let (likely, ending) = (self.likely_moves.get(&name.to_ascii_uppercase()).cloned(), name.to_ascii_lowercase());
        let mut moves = self.game.position().legal_moves(LISTED_MOVES).unwrap_or_default();
        moves.sort_by_key(|text| (Some(text) != likely.as_ref(), !text.to_ascii_lowercase().ends_with(&ending)));
        for text in moves {
            if self.name(&text)?.eq_ignore_ascii_case(name) {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}
