//! The wall times as an SVG bar chart.
//! Each library has its own scale, since their times differ far more than their ratios.

use crate::row::Row;
use crate::tool::Tool;

const BARS: [(Tool, &str); 3] =
    [(Tool::Jarwin, "#1a7f5a"), (Tool::TunedPit, "#a9b1ba"), (Tool::Pit, "#6e7781")];
const WIDTH: usize = 720;
const MARGIN: usize = 16;
const LINE: usize = 22;
const BAR_START: usize = 100;
const LONGEST_BAR: f64 = 520.0;

pub fn svg(rows: &[Row]) -> String {
    let mut lines = vec![text(MARGIN, "Wall time; shorter is better. Each library has its own scale.")];
    for row in rows {
        lines.push(String::new());
        lines.push(format!(r#"<g font-weight="bold">{}</g>"#, text(MARGIN, &row.name)));
        lines.extend(bars(row));
    }
    let height = 2 * MARGIN + lines.len() * LINE;
    let place = |(index, line): (usize, &String)| {
        format!("<g transform=\"translate(0 {})\">{line}</g>\n", MARGIN + index * LINE)
    };
    let body: String = lines.iter().enumerate().filter(|(_, line)| !line.is_empty()).map(place).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"
 role="img" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>Wall time of Jarwin and PIT</title>
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"##
    )
}

fn bars(row: &Row) -> impl Iterator<Item = String> {
    let longest = BARS.iter().filter_map(|&(tool, _)| row.seconds(tool)).fold(0.0, f64::max);
    BARS.iter().filter_map(move |&(tool, colour)| {
        let seconds = row.seconds(tool)?;
        let length = (seconds / longest * LONGEST_BAR).ceil() as usize;
        Some(format!(
            r#"{}<rect x="{BAR_START}" y="2" width="{length}" height="17" fill="{colour}"/>{}"#,
            text(MARGIN, tool.title()),
            text(BAR_START + length + 6, &format!("{seconds:.1} s")),
        ))
    })
}

/// Labels come from the corpus table, so they hold no markup.
fn text(x: usize, label: &str) -> String {
    format!(r#"<text x="{x}" y="15">{label}</text>"#)
}
