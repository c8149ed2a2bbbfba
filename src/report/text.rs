//! Text for the terminal.
//! Names, messages and source lines come from users' code, and must not steer it.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use crate::analysis::Bounds;

/// One line, in which control characters and those that reorder text are spelt out.
pub fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => line.push(' '),
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
                line.extend(c.escape_unicode())
            }
            c if c.is_control() => line.extend(c.escape_default()),
            c => line.push(c),
        }
    }
    line
}

/// Prints a message of any number of lines to standard error, if anyone is there to read it.
pub fn say(message: &str) {
    let lines: Vec<_> = message.lines().map(plain).collect();
    writeln!(io::stderr(), "{}", for_the_log(&lines.join("\n"))).ok();
}

pub fn in_github_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// GitHub's runner obeys a line of output that starts with `::`, or has `##[` anywhere.
/// There, one character of each is spelt out, as both Java and JSON would read it.
pub fn for_the_log(text: &str) -> Cow<'_, str> {
    let inert = |line: &str| {
        let line = line.replace("##[", "##\\u005b");
        if line.trim_start().starts_with("::") { line.replacen(':', "\\u003a", 1) } else { line }
    };
    if in_github_actions() {
        text.split_inclusive('\n').map(inert).collect::<String>().into()
    } else {
        text.into()
    }
}

/// The path from the current folder, if it lies in there.
pub fn local(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

/// Such as "1 test" and "2 classes".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Rounded down, so that 100% means that nothing lives.
pub fn percent(score: Option<f64>) -> String {
    // The tiny addend keeps an exact tenth, which a float may hold as slightly less, from dropping.
    score.map_or("none".to_owned(), |score| format!("{:.1}%", (score * 10.0 + 1e-9).floor() / 10.0))
}

/// Such as `12.2% to 87.5%`, rounded outwards; a single percentage if the bounds are equal.
pub fn format_bounds(bounds: Option<Bounds>) -> String {
    match bounds {
        Some(Bounds { low, high }) if low < high => {
            format!("{} to {:.1}%", percent(Some(low)), (high * 10.0 - 1e-9).ceil() / 10.0)
        }
        _ => percent(bounds.map(|it| it.low)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_never_rounded_up() {
        assert_eq!([99.99, 100.0, 57.3].map(Some).map(percent), ["99.9%", "100.0%", "57.3%"]);
    }

    #[test]
    fn escapes_are_spelt_out_and_other_text_is_kept() {
        assert_eq!(plain("\x1b[2Jé\"\\\r\n\u{9b}\u{202e}"), r#"\u{1b}[2Jé"\\r\n\u{9b}\u{202e}"#);
    }
}
