//! Leela Zero's `lz-analyze` and `lz-genmove_analyze`, by which Sabaki and Lizzie show a search as it goes.

use super::Failure;
use super::commands::{color, count};
use super::session::Session;
use crate::games::Player;
use crate::protocol::params::AnalyseParams;
use crate::search::Analysis;
use std::io::{self, Write};
use std::time::{Duration, Instant};

pub(super) const COMMANDS: [&str; 2] = ["lz-analyze", "lz-genmove_analyze"];
/// The moves that are shown, and the most of each one's line. Naming a move may cost a call to the game's host.
const LINES: (usize, usize) = (5, 8);
/// How often the search reports, and so looks for the next command.
const POLL: Duration = Duration::from_millis(50);

pub(super) struct Live {
    color: Player,
    interval: Duration,
    plays: bool,
}

impl Live {
    /// The arguments are a colour and an interval in hundredths of a second, each optional.
    pub fn read(session: &Session, name: &str, arguments: &[&str]) -> Result<Self, Failure> {
        let mut live =
            Self { color: session.side_to_move(), interval: Duration::from_secs(1), plays: name == COMMANDS[1] };
        for &word in arguments.iter().filter(|&&word| word != "interval") {
            match word.starts_with(|letter: char| letter.is_ascii_digit()) {
                true => live.interval = 10 * Duration::from_millis(count(word)?.into()),
                false => live.color = color(word)?,
            }
        }
        Ok(live)
    }

    /// Writes the lines of the response after its first. The inner error is one of the engine's.
    pub fn run(&self, session: &mut Session, output: &mut dyn Write) -> io::Result<Result<(), Failure>> {
        let (mut written, mut shown_at) = (Ok(()), None::<Instant>);
        let mut show = |session: &mut Session, analysis: &Analysis| {
            if written.is_ok() && (analysis.reason.is_some() || shown_at.is_none_or(|at| at.elapsed() >= self.interval))
            {
                (written, shown_at) = (writeln!(output, "{}", info(session, analysis)), Some(Instant::now()));
            }
        };
        let searched = match self.plays {
            true => session.generate(self.color, &mut show).map(Some),
            false => self.watch(session, &mut show).map(|()| None),
        };
        written?;
        match searched {
            Ok(Some(name)) => writeln!(output, "play {name}").map(Ok),
            other => Ok(other.map(drop)),
        }
    }

    /// Searches until the next command comes.
    fn watch(&self, session: &mut Session, show: &mut dyn FnMut(&mut Session, &Analysis)) -> Result<(), Failure> {
        if !session.game.is_over() && session.game.position().to_move() == [self.color] {
            let mut request = session.shell.request(AnalyseParams { infinite: Some(true), ..Default::default() })?;
            // A solved search must end, since only its reports look at the input.
            (request.infinite, request.multi_pv, request.info_interval) = (false, LINES.0, POLL);
            let (engine, position) = (session.shell.engine.clone(), session.game.position().clone());
            let last = engine.analyse(&position, request, |so_far| match session.input.has_more() {
                true => engine.stop(),
                false => show(session, so_far),
            })?;
            show(session, &last);
        }
        session.input.wait();
        Ok(())
    }
}

fn info(session: &mut Session, analysis: &Analysis) -> String {
    let mut entries = vec![];
    for (order, line) in analysis.lines.iter().enumerate().filter(|_| analysis.skill.is_none()) {
        let pv = session.name_line(&line.pv[..line.pv.len().min(LINES.1)]);
        let (visits, chance) = (line.visits.unwrap_or(analysis.nodes), (1e4 * line.score.win_probability).round());
        let entry =
            |first| format!("info move {first} visits {visits} winrate {chance} order {order} pv {}", pv.join(" "));
        entries.extend(pv.first().map(entry));
    }
    // An empty line would end the response.
    if entries.is_empty() { "info".into() } else { entries.join(" ") }
}
