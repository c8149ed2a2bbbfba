//! Markdown tables that also read well in a terminal.
//! The first column is a name; the others are figures, aligned to the right.

/// Stands for a figure that was not measured.
pub const MISSING: &str = "-";

pub fn markdown(header: &[&str], rows: &[Vec<String>]) -> String {
    let header: Vec<String> = header.iter().map(|&title| title.to_owned()).collect();
    let width = |column: usize| rows.iter().chain([&header]).map(|row| row[column].len()).fold(3, usize::max);
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let mut rule: Vec<String> = widths.iter().map(|&width| format!("{:->width$}", ":")).collect();
    rule[0] = "-".repeat(widths[0]);
    let line = |row: &Vec<String>| {
        let figures = row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!(" {cell:>width$} |"));
        format!("| {:<width$} |{}\n", row[0], figures.collect::<String>(), width = widths[0])
    };
    [&header, &rule].into_iter().chain(rows).map(line).collect()
}

pub fn figure(value: Option<f64>, decimals: usize, unit: &str) -> String {
    value.map_or(MISSING.to_owned(), |value| format!("{value:.decimals$}{unit}"))
}
