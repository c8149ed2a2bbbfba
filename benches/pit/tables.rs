//! The benchmark's results as Markdown:
//! a table each for time, agreement and memory.

use crate::row::Row;
use crate::shared::corpus::Role;
use crate::shared::measure::Peaks;
use crate::shared::table::{MISSING, figure, markdown};
use crate::tool::Tool;

const TIMED: [Tool; 3] = [Tool::Jarwin, Tool::Pit, Tool::TunedPit];
const RIVALS: [Tool; 2] = [Tool::Pit, Tool::TunedPit];

pub fn all(rows: &[Row]) -> String {
    [time(rows), agreement(rows), memory(rows)].join("\n")
}

fn time(rows: &[Row]) -> String {
    let mut lines = lines(rows, |row| {
        let mut cells = TIMED.map(|tool| figure(row.seconds(tool), 1, " s")).to_vec();
        cells.extend(RIVALS.map(|tool| figure(row.speedup(tool), 1, "x")));
        cells.push(figure(row.floor(), 1, " s"));
        cells.push(TIMED.map(|tool| row.runs(tool).len().to_string()).join(", "));
        cells
    });
    for (role, title) in [(Role::Headline, "Geometric mean"), (Role::Control, "Geometric mean, controls")] {
        let group: Vec<&Row> = rows.iter().filter(|row| row.role == role).collect();
        if group.len() > 1 {
            let [pit, tuned] = RIVALS.map(|tool| figure(mean_speedup(&group, tool), 1, "x"));
            let title = format!("{title} of {}", group.len());
            lines.push([&title, "", "", "", &pit, &tuned, "", ""].map(str::to_owned).to_vec());
        }
    }
    let header =
        ["Wall time", "Jarwin", "PIT", "Tuned PIT", "PIT / Jarwin", "Tuned / Jarwin", "Floor", "Runs"];
    markdown(&header, &lines)
}

/// `None` unless every library has its ratio: a mean of some would pass for the mean of all.
fn mean_speedup(rows: &[&Row], tool: Tool) -> Option<f64> {
    let product: f64 = rows.iter().map(|row| row.speedup(tool)).product::<Option<f64>>()?;
    Some(product.powf(1.0 / rows.len() as f64))
}

fn agreement(rows: &[Row]) -> String {
    let count = |count: Option<usize>| count.map_or(MISSING.to_owned(), |count| count.to_string());
    let lines = lines(rows, |row| {
        let shares = [row.shared_mutants, row.same_verdicts].map(|share| figure(share, 1, "%"));
        [&[row.mutants, row.pit_mutants].map(count)[..], &shares, &[count(row.errors)]].concat()
    });
    let header =
        ["Agreement", "Jarwin's mutants", "PIT's mutants", "PIT's that Jarwin has", "Same verdict", "Errors"];
    markdown(&header, &lines)
}

fn memory(rows: &[Row]) -> String {
    let parts: [fn(&Peaks) -> u64; 3] = [|it| it.coordinator, |it| it.largest_worker, |it| it.total];
    let lines = lines(rows, |row| {
        let cells = |tool| parts.map(|part| figure(row.peak_megabytes(tool, part), 0, " MB"));
        [Tool::Jarwin, Tool::Pit].map(cells).concat()
    });
    let header = [
        "Peak memory",
        "Jarwin: coordinator",
        "largest worker",
        "together",
        "PIT: coordinator",
        "largest worker",
        "together",
    ];
    markdown(&header, &lines)
}

fn lines(rows: &[Row], cells: impl Fn(&Row) -> Vec<String>) -> Vec<Vec<String>> {
    rows.iter().map(|row| [vec![row.name.clone()], cells(row)].concat()).collect()
}
