//! The game as a controller sees it. GTP lets either colour move at any time, where a game's rules say whose turn it is.

use super::Failure;
use super::clock::Clock;
use super::commands::COLORS;
use super::grid::{Grid, Vertices};
use crate::cli::shell::{self, Input, Shell, words};
use crate::engine::{Error, Position};
use crate::games::Player;
use crate::input::excerpt;
use crate::protocol::limits::LISTED_MOVES;
use crate::protocol::params::AnalyseParams;
use std::collections::HashMap;
use std::time::Instant;

const PASS: &str = "pass";
/// The comment by which GoGui and HexGui stop a search.
const INTERRUPT: &str = "# interrupt";

pub(super) struct Session {
    pub shell: Shell,
    pub input: Input,
    pub position: Position,
    pub clocks: [Clock; 2],
    /// How a move that puts one stone on the grid is named. None for the game's own notation.
    pub vertices: Option<Vertices>,
    grid: Option<Grid>,
    /// For each `play` and `genmove`: its colour, and how many of the game's moves came before it.
    history: Vec<(Player, usize)>,
    /// The move that each vertex last stood for. Trying it first saves playing every legal move.
    likely_moves: HashMap<String, String>,
    /// The moves of the game when its legal moves were last named, and those names. GoGui asks for them many times a
    /// turn, and each vertex costs a call to the game's host.
    last_listing: Option<(Vec<String>, Vec<String>)>,
}

impl Session {
    pub fn new(shell: Shell, input: Input) -> Self {
        Self {
            position: shell.start.clone(),
            grid: Grid::of(&shell, &shell.start),
            shell,
            input,
            clocks: Default::default(),
            vertices: None,
            history: vec![],
            likely_moves: HashMap::new(),
            last_listing: None,
        }
    }

    pub fn grid(&self) -> Result<Grid, Failure> {
        self.grid.ok_or_else(|| Failure::new("this game's board is not drawn as a grid of X, O and ."))
    }

    pub fn clear(&mut self) {
        self.position = self.shell.start.clone();
        self.history.clear();
        self.clocks.iter_mut().for_each(Clock::restart);
    }

    /// A game may have one size only, and then it may refuse the rule or ignore it. Its drawing tells.
    pub fn resize(&mut self, size: (u32, u32)) -> Result<(), String> {
        if self.grid.is_none_or(|grid| grid.size() != size) {
            let start = self.shell.start_of_size(size).map_err(|error| error.to_string())?;
            let grid = Grid::of(&self.shell, &start);
            if let Some((width, height)) = grid.map(Grid::size).filter(|&drawn| drawn != size) {
                return Err(format!("the game's board is {width}x{height}"));
            }
            (self.shell.start, self.grid, self.last_listing) = (start, grid, None);
        }
        self.clear();
        Ok(())
    }

    /// Once the game is over, the colour that did not move last.
    pub fn side_to_move(&self) -> Player {
        let next = || self.history.last().map_or(Player(0), |(color, _)| color.opponent());
        self.position.to_move().first().copied().unwrap_or_else(next)
    }

    pub fn legal_moves(&mut self) -> Result<Vec<String>, Failure> {
        if let Some((_, names)) = self.last_listing.as_ref().filter(|(played, _)| played == self.position.moves()) {
            return Ok(names.clone());
        }
        let moves = self.position.legal_moves(LISTED_MOVES + 1).filter(|moves| moves.len() <= LISTED_MOVES);
        let moves = moves.ok_or_else(|| Failure::new("there are too many moves to list"))?;
        let position = self.position.clone();
        let names = moves.iter().map(|text| self.name(&position, text)).collect::<Result<Vec<_>, _>>()?;
        self.last_listing = Some((position.moves().into(), names.clone()));
        Ok(names)
    }

    /// A colour whose turn it is not may pass, which changes nothing. So a controller that alternates can follow a
    /// player who moves twice running.
    pub fn play(&mut self, color: Player, name: &str) -> Result<(), Failure> {
        let illegal = |cause: String| Failure::standard("illegal move", cause);
        let is_pass = name.eq_ignore_ascii_case(PASS);
        let position = match self.turn_of(color)? {
            Some(mut position) => {
                let text = self.find(&position, name)?;
                let text = text.ok_or_else(|| illegal(format!("no legal move is at {:?}", excerpt(name, 40))))?;
                match shell::play(&mut position, &text) {
                    Err(error @ Error::IllegalMove { .. }) => return Err(illegal(error.to_string())),
                    played => played.map(|()| position)?,
                }
            }
            None if is_pass => self.position.clone(),
            None if self.position.to_move().is_empty() => return Err(illegal("the game is over".into())),
            None => return Err(illegal(format!("{} is to move", COLORS[color.opponent().index()]))),
        };
        self.advance(color, position);
        Ok(())
    }

    /// Chooses a move and plays it, on the colour's clock.
    pub fn generate(&mut self, color: Player) -> Result<String, Failure> {
        let started = Instant::now();
        let (name, position) = self.choose(color)?;
        self.advance(color, position);
        self.clocks[color.index()].charge(started.elapsed());
        Ok(name)
    }

    pub fn suggest(&mut self, color: Player) -> Result<String, Failure> {
        Ok(self.choose(color)?.0)
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        let &(_, before) = self.history.last().ok_or_else(|| Failure::standard("cannot undo", "nobody has moved"))?;
        self.position.undo(self.position.moves().len() - before)?;
        self.history.pop();
        Ok(())
    }

    fn advance(&mut self, color: Player, position: Position) {
        self.history.push((color, self.position.moves().len()));
        self.position = position;
    }

    /// The position in which a colour moves: this one, or the one after a forced pass that the controller left out.
    fn turn_of(&self, color: Player) -> Result<Option<Position>, Error> {
        let mut position = self.position.clone();
        if position.to_move() != [color]
            && let Some([only]) = position.legal_moves(2).as_deref()
            && only.eq_ignore_ascii_case(PASS)
        {
            shell::play(&mut position, only)?;
        }
        Ok((position.to_move() == [color]).then_some(position))
    }

    /// The name of the best move, and the position after it.
    fn choose(&mut self, color: Player) -> Result<(String, Position), Error> {
        let Some(mut position) = self.turn_of(color)? else { return Ok((PASS.into(), self.position.clone())) };
        let request =
            self.shell.request(AnalyseParams { clock: self.clocks[color.index()].params(), ..Default::default() })?;
        let analysis = self.shell.engine.analyse(&position, request, |_| {
            if self.input.peek().map(str::trim) == Some(INTERRUPT) {
                self.shell.engine.stop();
            }
        })?;
        let text = analysis.best_move().unwrap_or(PASS);
        let name = self.name(&position, text)?;
        shell::play(&mut position, text)?;
        Ok((name, position))
    }

    /// What the controller calls a legal move.
    fn name(&mut self, position: &Position, text: &str) -> Result<String, Error> {
        let Some((grid, vertices)) = self.grid.zip(self.vertices) else { return Ok(words::from_move(text)) };
        let mut next = position.clone();
        next.play(text)?;
        let vertex = grid.vertex(vertices, &self.shell, position, &next);
        self.likely_moves.extend(vertex.as_ref().map(|vertex| (vertex.to_ascii_uppercase(), text.into())));
        Ok(vertex.unwrap_or_else(|| words::from_move(text)))
    }

    /// The move that the controller means. Where vertices are in use, it is a legal one.
    fn find(&mut self, position: &Position, name: &str) -> Result<Option<String>, Error> {
        if self.grid.is_none() || self.vertices.is_none() {
            return Ok(Some(words::to_move(name)));
        }
        let likely = self.likely_moves.get(&name.to_ascii_uppercase()).cloned();
        let mut moves = position.legal_moves(LISTED_MOVES).unwrap_or_default();
        moves.sort_by_key(|text| Some(text) != likely.as_ref());
        for text in moves {
            if self.name(position, &text)?.eq_ignore_ascii_case(name) {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}
