//! Jarwin against PIT: whole process against whole process, on the same classes, tests and cores.
//! Run it with `cargo bench --bench pit`; add `-- --help` for the options.

mod chart;
mod row;
#[path = "../shared/mod.rs"]
mod shared;
mod tables;
mod tool;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

use row::Row;
use shared::options::{Common, Libraries};
use shared::results::{write, write_json};
use shared::subject::Subject;
use shared::support::jdk;
use shared::{jarwin, junit, pit};
use tool::{Sample, Tool};

/// Times Jarwin and PIT on released libraries, and compares their mutants and verdicts.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench pit --")]
struct Options {
    #[command(flatten)]
    libraries: Libraries,

    /// The tools to run. The table shows the last results of the others
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "jarwin,pit,tuned-pit,junit")]
    tools: Vec<Tool>,

    /// Runs of each tool, of which the median counts. With 0, only the last results are shown
    #[arg(long, value_name = "N", default_value_t = 3)]
    runs: u32,

    /// Find every test that kills each mutant, in both tools
    #[arg(long)]
    matrix: bool,

    /// Where to write the bar chart [default: chart.svg under --out]
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

fn main() -> Result<()> {
    let options: Options = shared::options::parse();
    let Common { out, jobs, .. } = &options.common;
    let mut rows = Vec::new();
    for subject in options.libraries.fetch()? {
        let folder = options.common.folder(&subject, options.matrix);
        run_in_turns(&options, &subject, &folder)?;
        rows.push(Row::read(&subject, &folder, *jobs)?);
    }
    let tables = tables::all(&rows);
    println!(
        "\nPIT {}, JDK {}, {jobs} jobs against {jobs} threads.\n\n{tables}",
        pit::VERSION,
        jdk().version
    );
    std::fs::create_dir_all(out)?;
    write(&out.join("tables.md"), &tables)?;
    let chart = options.chart.clone().unwrap_or_else(|| out.join("chart.svg"));
    write(&chart, &chart::svg(&rows))?;
    println!("Chart: {}", chart.display());
    println!("Raw results, logs and each library's differences.txt: {}", out.display());
    Ok(())
}

/// The tools take turns, so that a machine that speeds up or slows down favours none.
fn run_in_turns(options: &Options, subject: &Subject, folder: &Path) -> Result<()> {
    let mut samples = vec![Vec::new(); options.tools.len()];
    for round in 1..=options.runs {
        for (&tool, samples) in options.tools.iter().zip(&mut samples) {
            let sample = run(options, tool, subject, &tool.reports(folder))?;
            println!(
                "{}, {}, run {round} of {}: {}",
                subject.name,
                tool.title(),
                options.runs,
                sample.process
            );
            samples.push(sample);
            write_json(&tool.samples(folder), samples)?;
        }
    }
    Ok(())
}

fn run(options: &Options, tool: Tool, subject: &Subject, out: &Path) -> Result<Sample> {
    let Options { common, matrix, .. } = options;
    let mut warm_test_seconds = None;
    let process = match tool {
        Tool::Jarwin => {
            let process =
                jarwin::Run::new(common, subject).with(matrix.then_some("--matrix")).measure(out)?;
            warm_test_seconds = Some(jarwin::Report::read(out)?.summary.timings.warm_tests);
            process
        }
        Tool::Pit | Tool::TunedPit => {
            let tuned = tool == Tool::TunedPit;
            pit::Run { subject, threads: common.jobs, tuned, matrix: *matrix }.measure(out)?
        }
        Tool::Junit => junit::run(subject, out)?,
    };
    Ok(Sample { process, warm_test_seconds })
}
