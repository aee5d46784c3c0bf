//! Tables and lines that fit the terminal.

use super::names::shorten;
use crate::console::BOLD;

/// The room that is left for a name on a line whose other parts take `used` columns. Only a terminal sets a limit.
pub fn room(used: usize) -> usize {
    const NARROWEST: usize = 16;
    let from_variable = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let width = from_variable
        .or_else(|| terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0)));
    width.map_or(usize::MAX, |width: usize| width.saturating_sub(used).max(NARROWEST))
}

/// A name that fits after `before`.
pub fn line(before: &str, name: &str) -> String {
    format!("{before}{}\n", shorten(name, room(before.chars().count())))
}

/// Rows of cells under headings. Cells that start with a digit or a sign go right; the last cell is a name.
pub fn table<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .chain([headings[column].len()])
            .max()
            .unwrap_or(0)
    };
    let is_numeric = |column: usize| {
        rows.iter()
            .any(|row| row[column].starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)))
    };
    let columns: Vec<(usize, bool)> = (0..N - 1).map(|column| (width(column), is_numeric(column))).collect();
    let room = room(columns.iter().map(|(width, _)| width + 2).sum());
    let render = |cells: [&str; N]| {
        let pad = |(cell, &(width, is_numeric)): (&&str, &(usize, bool))| {
            if is_numeric {
                format!("{cell:>width$}  ")
            } else {
                format!("{cell:width$}  ")
            }
        };
        format!(
            "{}{}",
            cells.iter().zip(&columns).map(pad).collect::<String>(),
            shorten(cells[N - 1], room)
        )
        .trim_end()
        .to_owned()
    };
    let body: String = rows
        .iter()
        .map(|row| render(row.each_ref().map(String::as_str)) + "\n")
        .collect();
    format!("{BOLD}{}{BOLD:#}\n{body}", render(headings))
}

/// `1,234,567`
pub fn number(value: impl TryInto<i64>) -> String {
    let value = value.try_into().unwrap_or(i64::MAX);
    let digits = value.unsigned_abs().to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    format!("{}{}", if value < 0 { "-" } else { "" }, groups.join(","))
}

pub fn signed(value: i64) -> String {
    format!("{}{}", if value > 0 { "+" } else { "" }, number(value))
}
