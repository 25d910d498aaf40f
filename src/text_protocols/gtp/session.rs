//! The game as a controller sees it. GTP lets either colour move at any time, where a game's rules say whose turn it is.

use super::Failure;
use super::clock::Clock;
use super::commands::COLORS;
use super::grid::{Grid, NO_GRID, Vertices};
use crate::engine::Error;
use crate::games::{Description, Player};
use crate::input::excerpt;
use crate::protocol::limits::LISTED_MOVES;
use crate::protocol::params::AnalyseParams;
use crate::protocol::words;
use crate::text_protocols::shell::{Game, Input, Shell};
use std::collections::HashMap;
use std::time::Instant;

const PASS: &str = "pass";
/// The comment by which GoGui and HexGui stop a search.
const INTERRUPT: &str = "# interrupt";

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
            let start = self.shell.start_of_size(size).map_err(|error| error.to_string())?;
            let grid = Grid::of(&self.shell, &start);
            if let Some((width, height)) = grid.map(Grid::size).filter(|&drawn| drawn != size) {
                return Err(format!("the game's board is {width}x{height}"));
            }
            (self.shell.start, self.grid) = (start, grid);
        }
        self.clear();
        Ok(())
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
    pub fn generate(&mut self, color: Player) -> Result<String, Failure> {
        let started = Instant::now();
        let name = self.advance(color, |session| {
            let Some(text) = session.choose(color)? else { return Ok(PASS.into()) };
            let name = session.name(&text)?;
            session.game.play(&text)?;
            Ok(name)
        })?;
        self.clocks[color.index()].charge(started.elapsed());
        Ok(name)
    }

    pub fn suggest(&mut self, color: Player) -> Result<String, Failure> {
        let before = self.game.moves().len();
        let name = self.choose(color).and_then(|text| text.map_or(Ok(PASS.into()), |text| self.name(&text)));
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
            && only.eq_ignore_ascii_case(PASS)
        {
            self.game.play(only)?;
            if !is_turn(&self.game) {
                self.game.keep(self.game.moves().len() - 1)?;
            }
        }
        Ok(is_turn(&self.game))
    }

    /// The colour's best move. None if it has no turn.
    fn choose(&mut self, color: Player) -> Result<Option<String>, Error> {
        if self.game.is_over() || !self.take_turn(color)? {
            return Ok(None);
        }
        let request =
            self.shell.request(AnalyseParams { clock: self.clocks[color.index()].params(), ..Default::default() })?;
        let analysis = self.shell.engine.analyse(self.game.position(), request, |_| {
            if self.input.peek().map(str::trim) == Some(INTERRUPT) {
                self.shell.engine.stop();
            }
        })?;
        Ok(analysis.best_move().map(String::from))
    }

    /// What the controller calls a legal move.
    fn name(&mut self, text: &str) -> Result<String, Error> {
        let Some((grid, vertices)) = self.grid.zip(self.vertices) else { return Ok(words::from_move(text)) };
        let mut next = self.game.current().boxed_clone();
        next.play(text).map_err(|error| error.at(self.game.moves().len(), text))?;
        let vertex = grid.vertex(vertices, &self.shell, self.game.current(), &*next);
        self.likely_moves.extend(vertex.as_ref().map(|vertex| (vertex.to_ascii_uppercase(), text.into())));
        Ok(vertex.unwrap_or_else(|| words::from_move(text)))
    }

    /// The move that the controller means. Where vertices are in use, it is a legal one.
    fn find(&mut self, name: &str) -> Result<Option<String>, Error> {
        if self.grid.is_none() || self.vertices.is_none() {
            return Ok(Some(words::to_move(name)));
        }
        let likely = self.likely_moves.get(&name.to_ascii_uppercase()).cloned();
        let mut moves = self.game.position().legal_moves(LISTED_MOVES).unwrap_or_default();
        moves.sort_by_key(|text| Some(text) != likely.as_ref());
        for text in moves {
            if self.name(&text)?.eq_ignore_ascii_case(name) {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}
