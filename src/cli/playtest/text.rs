//! A report for the terminal. The findings come last, where they stay in view.

use super::Report;
use super::sections::{Section, legend};
use crate::input::{excerpt, printable};
use crate::terminal::{Table, columns};
use console::style;

const MAX_MOVES: usize = 16;

pub(super) fn tables(report: &Report) -> String {
    let mut parts = vec![format!("{}: {}\n", style(printable(report.game)).bold(), printable(&report.heading()))];
    let ladders = report.variants.iter().filter_map(|variant| report.ladder(variant));
    parts.extend(report.usage(MAX_MOVES).into_iter().chain(ladders).map(table));
    if report.variants.len() > 1 || report.variants[0].weaker.is_empty() {
        parts.push(table(report.overview()));
    }
    parts.extend(legend(report).map(|legend| style(wrapped("", legend)).dim().to_string()));
    for variant in report.variants.iter().filter(|variant| !variant.findings.is_empty()) {
        let mut text = format!("{}\n", style(format!("Findings: {}", printable(&variant.name))).bold());
        for finding in &variant.findings {
            text += &match finding.is_warning {
                true => style(wrapped("! ", &finding.text)).yellow().to_string(),
                false => wrapped("- ", &finding.text),
            };
        }
        parts.push(text);
    }
    parts.join("\n")
}

fn table(Section { title, columns, rows }: Section) -> String {
    let mut table = Table::new([String::new()].into_iter().chain(columns));
    for row in rows {
        table.row([printable(&excerpt(&row.label, 40))].into_iter().chain(row.cells.into_iter().map(|cell| cell.text)));
    }
    format!("{}\n{table}", style(printable(&title)).bold())
}

fn wrapped(bullet: &str, text: &str) -> String {
    let (mut lines, width) = (vec![bullet.to_owned()], columns().min(100));
    for word in printable(text).split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() <= width) {
            Some(line) => *line += &format!("{word} "),
            None => lines.push(format!("{:1$}{word} ", "", bullet.len())),
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
