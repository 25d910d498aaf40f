//! A report as one HTML page. It has no script, and loads nothing.

use super::Report;
use super::sections::{Cell, List, Section, legend};
use crate::arena::statistics::Estimate;
use crate::input::printable;
use crate::playtest::Variant;
use crate::playtest::figures::{show_number, show_percent, show_share};
use crate::playtest::summary::Bin;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="kibitzer playtest">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;
const MAX_MOVES: usize = 60;

pub(super) fn is_ours(head: &str) -> bool {
    head.lines().take(4).eq(HEAD.lines().take(4))
}

pub(super) fn html(report: &Report) -> String {
    let (title, variants) = (escaped(&format!("Playtest of {}", report.game)), &report.variants);
    let cards = |card: &dyn Fn(&Variant) -> String| {
        let named = |variant: &Variant| match variants.len() {
            1 => card(variant),
            _ => format!("<div><h3>{}</h3>{}</div>", escaped(&variant.name), card(variant)),
        };
        format!("<div class=cards>{}</div>", String::from_iter(variants.iter().map(named)))
    };
    let mut parts = vec![
        format!("{HEAD}<title>{title}</title>\n<style>\n{}</style>", include_str!("page.css")),
        format!("<main><h1>{title}</h1><p class=note>{}</p>", escaped(&report.heading())),
        format!("<h2>Findings</h2>{}", cards(&findings)),
        format!("<h2>The seats' shares of the points</h2>{}", cards(&seats)),
        "<p class=note>The line on a bar is its 95% interval, and the dashes mark par.</p>".into(),
        table(report.overview()),
        legend(report).map(|legend| format!("<p class=note>{}</p>", escaped(legend))).unwrap_or_default(),
    ];
    let charts: [(&str, List<Bin>); 2] = [("Moves a game", |it| &it.lengths), ("Final scores", |it| &it.scores)];
    for (title, bins) in charts.into_iter().filter(|(_, bins)| variants.iter().any(|it| !bins(&it.main).is_empty())) {
        // The variants share an axis, so that their shapes can be compared.
        let all = || variants.iter().flat_map(|variant| bins(&variant.main));
        let range =
            (all().map(|bin| bin.from).fold(f64::MAX, f64::min), all().map(|bin| bin.to).fold(f64::MIN, f64::max));
        parts.push(format!("<h2>{title}</h2>{}", cards(&|variant| histogram(bins(&variant.main), range))));
    }
    parts
        .extend(variants.iter().filter_map(|variant| report.ladder(variant)).chain(report.usage(MAX_MOVES)).map(table));
    parts.join("\n") + "\n</main>\n</html>\n"
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn findings(variant: &Variant) -> String {
    let class = |is_warning| if is_warning { " class=warning" } else { "" };
    let items = variant.findings.iter().map(|it| format!("<li{}>{}</li>", class(it.is_warning), escaped(&it.text)));
    format!("<ul>{}</ul>", String::from_iter(items))
}

fn seats(variant: &Variant) -> String {
    let rows = variant.main.seats.iter().enumerate().map(|(number, seat)| {
        format!("<span>Seat {number}</span>{}<span>{}</span>", bar(seat.share, variant.par), show_share(seat.share))
    });
    format!("<div class=seats>{}</div>", String::from_iter(rows))
}

fn bar(Estimate { value, low, high }: Estimate, par: Option<f64>) -> String {
    let part = |tag: &str, from: f64, to: f64| {
        format!(r#"<{tag} style="left:{:.1}%;width:{:.1}%"></{tag}>"#, 100.0 * from, 100.0 * (to - from))
    };
    let marks = [
        Some(part("b", 0.0, value)),
        (!low.is_nan()).then(|| part("i", low, high)),
        par.map(|par| part("u", par, par)),
    ];
    format!("<span class=bar aria-hidden=true>{}</span>", String::from_iter(marks.into_iter().flatten()))
}

fn histogram(bins: &[Bin], (least, most): (f64, f64)) -> String {
    let (tallest, total) =
        bins.iter().fold((0, 0), |(tallest, total), bin| (bin.count.max(tallest), total + bin.count));
    let place = |value: f64| 100.0 * (value - least) / (most - least);
    let column = |&Bin { from, to, count }: &Bin| {
        let span = if to - from == 1.0 {
            show_number(from)
        } else {
            format!("{} to under {}", show_number(from), show_number(to))
        };
        let (left, width, height) = (place(from), place(to) - place(from), 100.0 * count as f64 / tallest as f64);
        let share = show_percent(count as f64 / total as f64);
        format!(r#"<b title="{span}: {share}" style="left:{left:.1}%;width:{width:.1}%;height:{height:.1}%"></b>"#)
    };
    // A bin of width 1 stands for the whole number at its start, so that is written under its middle.
    let tick = |bin: &Bin| {
        let at = if bin.to - bin.from == 1.0 { bin.from + 0.5 } else { bin.from };
        format!(r#"<span style="left:{:.1}%">{}</span>"#, place(at), show_number(bin.from))
    };
    let step = bins.first().map_or(1.0, |bin| ((most - least) / (bin.to - bin.from) / 7.0).ceil()) as usize;
    let (columns, ticks) =
        (String::from_iter(bins.iter().map(column)), String::from_iter(bins.iter().step_by(step).map(tick)));
    let top = show_percent(tallest as f64 / total.max(1) as f64);
    format!(
        "<figure><figcaption>The tallest bar is {top}.</figcaption><div class=histogram>{columns}</div><div class=axis>{ticks}</div></figure>"
    )
}

fn table(Section { title, columns, rows }: Section) -> String {
    let headings = String::from_iter(columns.iter().map(|name| format!("<th scope=col>{}</th>", escaped(name))));
    let cell = |Cell { text, share, par }: &Cell| {
        let (value, interval) = text.split_once(' ').unwrap_or((text, ""));
        format!("<td>{value} <small>{interval}</small>{}</td>", share.map(|share| bar(share, *par)).unwrap_or_default())
    };
    let rows = rows.iter().map(|row| {
        format!(
            "<tr><th scope=row>{}</th>{}</tr>\n",
            escaped(&row.label),
            String::from_iter(row.cells.iter().map(cell))
        )
    });
    let (title, rows) = (escaped(&title), String::from_iter(rows));
    format!("<h2>{title}</h2><div class=scroll tabindex=0><table><tr><td></td>{headings}</tr>\n{rows}</table></div>")
}
