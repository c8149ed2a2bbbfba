//! The baseline file: one sorted line for each accepted mutant, for version control.
//! It has no totals, line numbers or paths, so an edit changes only the lines of the code that it touches.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::BaselineEntry;
use crate::failure::Failure;
use crate::ignore::unnumbered;
use crate::report::record::MutantRecord;
use crate::report::text::plain;

pub const BASELINE_FILE_NAME: &str = "jarwin-baseline.txt";

const SIGNATURE_PREFIX: &str = "# Jarwin baseline, format ";
const SIGNATURE: &str = "# Jarwin baseline, format 1";
const EXPLANATION: &str =
    "# Undetected mutants that --no-new-survivors accepts. Update it with 'jarwin baseline'.";
const ESCAPED_IN_FIELDS: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%');
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];

pub struct BaselineFile {
    /// The comment lines at the top.
    header: Vec<String>,
    pub(super) lines: Vec<Line>,
    /// The comment lines after the last entry.
    footer: Vec<String>,
    line_ending: &'static str,
}

pub(super) struct Line {
    /// The comment lines above it, which move and go with it.
    pub comments: Vec<String>,
    pub entry: BaselineEntry,
}

impl BaselineFile {
    /// A file that does not exist has no entries. One that is not a baseline is an error.
    pub fn read(path: &Path) -> Result<BaselineFile> {
        let name = path.display().to_string();
        match std::fs::read(path) {
            Ok(bytes) => BaselineFile::parse(&name, &bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                BaselineFile::parse(&name, format!("{SIGNATURE}\n{EXPLANATION}\n").as_bytes())
            }
            Err(error) => bail!(Failure::Input(format!(
                "cannot read {name}: {error}\nName a file with --baseline-file."
            ))),
        }
    }

    pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<BaselineFile> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = text.replace("\r\n", "\n");
        let lines = || text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{FEFF}').trim());
        let remedy = match lines().find(|line| line.starts_with(SIGNATURE_PREFIX)) {
            Some(SIGNATURE) if is_malformed => Some("It is not UTF-8 text. Save it as UTF-8.".into()),
            Some(SIGNATURE) => None,
            Some(other) => Some(format!("It has '{other}'. Use the version of Jarwin that wrote it.")),
            None => Some(format!("It lacks the line '{SIGNATURE}'. Name another file, or move this one.")),
        };
        if let Some(remedy) = remedy {
            bail!(Failure::Input(format!(
                "{name} is not a baseline file that this Jarwin can read\n{remedy}"
            )));
        }
        let mut file =
            BaselineFile { header: Vec::new(), lines: Vec::new(), footer: Vec::new(), line_ending };
        for (number, line) in (1..).zip(lines()) {
            if line.starts_with('#') {
                file.footer.push(line.into());
            } else if !line.is_empty() {
                let entry = parse_entry(line).ok_or_else(|| describe_bad_line(name, number, line))?;
                file.lines.push(Line { comments: std::mem::take(&mut file.footer), entry });
            }
            // The header ends with a blank line, or with its own last line.
            if line == SIGNATURE || line == EXPLANATION || line.is_empty() && file.lines.is_empty() {
                file.header.append(&mut file.footer);
            }
        }
        Ok(file)
    }

    pub(super) fn into_entries(self) -> Vec<BaselineEntry> {
        // A merge may repeat a line, which must not account for a second mutant.
        self.sort_lines().into_iter().map(|(_, line)| line.entry.clone()).collect()
    }

    pub fn to_text(&self) -> String {
        let mut lines = self.header.clone();
        lines.push(String::new());
        for (text, line) in self.sort_lines() {
            lines.extend(line.comments.iter().cloned().chain([text]));
        }
        lines.extend_from_slice(&self.footer);
        lines.join(self.line_ending) + self.line_ending
    }

    /// Each distinct line with its text.
    fn sort_lines(&self) -> Vec<(String, &Line)> {
        let mut lines: Vec<_> = self.lines.iter().map(|line| (format_entry(&line.entry), line)).collect();
        lines.sort_by(|(left, _), (right, _)| left.cmp(right));
        lines.dedup_by(|(left, _), (right, _)| left == right);
        lines
    }
}

impl BaselineEntry {
    /// It leaves out the numbers of lambdas and anonymous classes, which edits elsewhere change.
    pub(super) fn for_file(mutant: &MutantRecord) -> BaselineEntry {
        BaselineEntry {
            id: mutant.fingerprint.is_none().then(|| mutant.id.clone()),
            module: mutant.module.clone(),
            class: unnumbered(&mutant.class),
            method: unnumbered(&mutant.method),
            descriptor: unnumbered(&mutant.descriptor),
            operator: mutant.operator.clone(),
            description: mutant.description.clone(),
            fingerprint: mutant.fingerprint,
            structure: mutant.structure,
            quoted_names: Vec::new(),
        }
    }
}

/// `CLASS METHOD DESCRIPTOR OPERATOR`, then `FINGERPRINT [STRUCTURE]` or `id=ID`, `[module=NAME]`, and `# DESCRIPTION`.
fn format_entry(entry: &BaselineEntry) -> String {
    let names =
        [&entry.class, &entry.method, &entry.descriptor, &entry.operator].map(|name| Some(name.clone()));
    let keys = [
        entry.fingerprint.map(String::from),
        entry.structure.map(String::from),
        entry.id.as_ref().map(|id| format!("id={id}")),
        entry.module.as_ref().map(|module| format!("module={module}")),
    ];
    let fields =
        names.iter().chain(&keys).flatten().map(|it| utf8_percent_encode(it, ESCAPED_IN_FIELDS).to_string());
    format!("{} # {}", fields.collect::<Vec<_>>().join(" "), plain(&entry.description)).trim_end().to_owned()
}

fn parse_entry(line: &str) -> Option<BaselineEntry> {
    let (fields, description) = line.split_once('#').unwrap_or((line, ""));
    let mut fields =
        fields.split_whitespace().map(|field| percent_decode_str(field).decode_utf8_lossy().into_owned());
    let mut entry = BaselineEntry {
        class: fields.next()?,
        method: fields.next()?,
        descriptor: fields.next()?,
        operator: fields.next()?,
        description: description.trim().into(),
        id: None,
        module: None,
        fingerprint: None,
        structure: None,
        quoted_names: Vec::new(),
    };
    for field in fields {
        match field.split_once('=') {
            Some(("id", id)) => entry.id = Some(id.into()),
            Some(("module", module)) => entry.module = Some(module.into()),
            None if entry.fingerprint.is_none() => entry.fingerprint = Some(field.try_into().ok()?),
            None if entry.structure.is_none() => entry.structure = Some(field.try_into().ok()?),
            _ => return None,
        }
    }
    (entry.id.is_some() || entry.fingerprint.is_some()).then_some(entry)
}

fn describe_bad_line(name: &str, number: usize, line: &str) -> Failure {
    Failure::Input(match CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
        true => format!(
            "{name}:{number}: this is an unresolved merge conflict\n\
             Delete the markers and keep the lines of both sides. Then run 'jarwin baseline --prune'."
        ),
        false => format!(
            "{name}:{number}: this line is not a baseline entry\nDelete it, or start it with '#' if it is a comment."
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "a.A two%20words (I)V boundary 00000001-00000002-00000003-1/2 00000004-00000005-00000006@00070008 module=:app # `a # b`";
    const SECOND: &str = "a.B run ()V negate-condition id=0123456789ab # a pair";

    fn rewrite(text: &str) -> Result<String> {
        Ok(BaselineFile::parse("file", text.as_bytes())?.to_text())
    }

    #[test]
    fn rewriting_sorts_and_deduplicates_and_keeps_comments_and_line_endings() {
        let text = format!("\u{FEFF}{SIGNATURE}\n# top\n\n# why\n  {SECOND} \n\n{FIRST}\n{FIRST}\n# end");
        let expected = format!("{SIGNATURE}\n# top\n\n{FIRST}\n# why\n{SECOND}\n# end\n");
        assert_eq!(rewrite(&text).unwrap(), expected);
        assert_eq!(rewrite(&text.replace('\n', "\r\n")).unwrap(), expected.replace('\n', "\r\n"));
    }

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        for (text, message) in [
            (format!("{SIGNATURE}\n<<<<<<< HEAD\n{FIRST}"), "file:2: this is an unresolved merge conflict"),
            (format!("{SIGNATURE}\r\n\r\na.A run ()V boundary"), "file:3: this line is not a baseline entry"),
            (SIGNATURE.replace('1', "2"), "format 2"),
            (FIRST.into(), "lacks the line"),
        ] {
            let error = rewrite(&text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
