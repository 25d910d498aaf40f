//! A report as tables, which the terminal and the page both show.

use super::Report;
use crate::arena::statistics::Estimate;
use crate::playtest::Variant;
use crate::playtest::figures::{Figure, show_percent, show_share};
use crate::playtest::summary::Summary;
use crate::playtest::usage::Use;
use crate::terminal::counted;

pub(super) struct Section {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub text: String,
    /// A figure that can be drawn as a bar from 0 to 1, and the mark to compare it with.
    pub share: Option<Estimate>,
    pub par: Option<f64>,
}

impl Cell {
    fn plain(text: impl ToString) -> Self {
        Self { text: text.to_string(), share: None, par: None }
    }
}

/// Picks one of a summary's lists.
pub(super) type List<T> = fn(&Summary) -> &[T];

/// A column of a table: its heading, its games, and a seat's par.
type Column<'a> = (&'a str, &'a Summary, Option<f64>);

impl Report<'_> {
    pub fn heading(&self) -> String {
        let Summary { games, players, .. } = &self.variants[0].main;
        let each = if self.variants.len() > 1 { " of each variant" } else { "" };
        let games = match self.variants.iter().all(|variant| variant.main.games == *games) {
            true => counted(*games, "game") + each,
            false => "games".into(),
        };
        format!("{games} by {players}, seed {}, 95% intervals", self.seed)
    }

    /// The variants side by side.
    pub fn overview(&self) -> Section {
        let title = if self.variants.len() > 1 { "The variants" } else { "The games" };
        of_figures(title.into(), &self.columns())
    }

    /// Tables of kinds and of moves, each with at most so many rows. A lone variant is set beside random moves.
    pub fn usage(&self, most: usize) -> Vec<Section> {
        let mut columns = self.columns();
        if let [Variant { main, weaker, .. }] = &self.variants[..] {
            let levels = [main].into_iter().chain(weaker.first());
            columns = levels.map(|level| (level.players.as_str(), level, None)).collect();
        }
        let lists: [(&str, List<Use>); 2] = [("Kinds of move", |it| &it.kinds), ("Moves", |it| &it.moves)];
        lists.into_iter().filter_map(|(title, list)| of_uses(title, &columns, list, most)).collect()
    }

    fn columns(&self) -> Vec<Column<'_>> {
        self.variants.iter().map(|variant| (variant.name.as_str(), &variant.main, variant.par)).collect()
    }

    /// One variant under each level of players.
    pub fn ladder(&self, variant: &Variant) -> Option<Section> {
        let levels = variant.weaker.iter().chain([&variant.main]);
        let columns = Vec::from_iter(levels.map(|level| (level.players.as_str(), level, variant.par)));
        let subject = if self.variants.len() > 1 { format!(": {}", variant.name) } else { String::new() };
        (columns.len() > 1).then(|| of_figures(format!("As the players get stronger{subject}"), &columns))
    }
}

fn of_figures(title: String, columns: &[Column]) -> Section {
    let lists = Vec::from_iter(columns.iter().map(|(_, summary, _)| summary.figures()));
    // A figure that only some columns have comes after the one that it follows there.
    let mut order: Vec<&Figure> = vec![];
    for list in &lists {
        let mut next = 0;
        for figure in list {
            let known = order.iter().position(|other| other.is_same(figure));
            order.splice(next..next, known.is_none().then_some(figure));
            next = known.unwrap_or(next) + 1;
        }
    }
    let row = |wanted: &Figure| {
        let cell = |(list, (_, _, par)): (&Vec<Figure>, &Column)| match list.iter().find(|it| it.is_same(wanted)) {
            Some(figure) => Cell {
                text: figure.show(),
                share: figure.is_share.then_some(figure.estimate),
                par: par.filter(|_| figure.key == "share"),
            },
            None => Cell::plain("-"),
        };
        Row { label: wanted.label.clone(), cells: lists.iter().zip(columns).map(cell).collect() }
    };
    let mut rows = Vec::from_iter(order.iter().copied().map(row));
    if columns.iter().any(|column| column.2.is_some()) {
        let cells = columns.iter().map(|column| Cell::plain(column.2.map_or("-".into(), show_percent))).collect();
        rows.insert(order.iter().filter(|it| it.key == "share").count(), Row { label: "par".into(), cells });
    }
    rows.push(Row { label: "games".into(), cells: columns.iter().map(|it| Cell::plain(it.1.games)).collect() });
    Section { title, columns: columns.iter().map(|column| column.0.into()).collect(), rows }
}

/// A long list keeps its two ends.
fn of_uses(title: &str, columns: &[Column], list: List<Use>, most: usize) -> Option<Section> {
    let mut seen = std::collections::HashSet::new();
    let all = columns.iter().flat_map(|column| list(column.1)).map(|each| &each.name);
    let mut names = Vec::from_iter(all.filter(|name| seen.insert(*name)));
    let mut title = format!("{title}: how often each is chosen when it is legal");
    if names.len() > most {
        title += &format!(" (the top and the bottom {} of {})", most / 2, names.len());
        names.drain(most / 2..names.len() - most / 2);
    }
    let row = |name: &String| {
        let cell = |column: &Column| match list(column.1).iter().find(|each| each.name == *name) {
            Some(found) => Cell { text: show_share(found.rate), share: Some(found.rate), par: None },
            None => Cell::plain("-"),
        };
        Row { label: name.clone(), cells: columns.iter().map(cell).collect() }
    };
    let (columns, rows) =
        (columns.iter().map(|column| column.0.into()).collect(), Vec::from_iter(names.into_iter().map(row)));
    (!rows.is_empty()).then_some(Section { title, columns, rows })
}

/// What the rows on leads mean.
pub(super) fn legend(Report { variants, .. }: &Report) -> Option<&'static str> {
    Some(match variants[0].main.lead_by {
        Some("scores") => {
            "A lead is in the scores, after each round. A game is decided once the players expect its winner to win \
             4 times in 5, and go on doing so. \"From\" is a share of the game's moves."
        }
        Some(_) => {
            "A lead is in the players' own estimates, after each round. A game is decided once they expect its winner to \
             win 4 times in 5, and go on doing so. \"From\" is a share of the game's moves."
        }
        None if variants[0].main.seats.len() > 1 => "Leads cannot be told without scores, or players that search.",
        None => return None,
    })
}
