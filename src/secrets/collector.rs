//! Extracts the values that may be secrets from arguments, variables and properties.
//! A value's parts count too: the password in a URL, each line, and each `name=value` pair.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex_lite::Regex;

use super::classify::{Sensitivity, classify_value, is_public_name, is_random_token, is_sensitive_name};
use super::masker::find_echoed_options;

/// Limits the recursion through nested values and argument files.
const MAX_DEPTH: u8 = 4;
/// The JVM or its launcher reads more arguments from the file after one of these.
const FILE_OPTIONS: [&str; 3] = ["@", "-XX:VMOptionsFile=", "-XX:Flags="];
/// A lower-case name with one of these suffixes has a list of arguments as its value.
const ARGUMENT_LIST_SUFFIXES: [&str; 5] = ["_opts", "_options", "args", "argline", "maven_config"];
/// The prefix under which Surefire's system properties reach the agent.
const LATE_PROPERTY_PREFIX: &str = "jarwin.late.";

/// The credentials in `scheme://user:password@host`, and in Oracle's `thin:user/password@host`.
static URL_CREDENTIALS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?://([^/@:\s]*:)?|:\w+/)([^/\s]\S*)@").expect("a valid pattern"));
/// As in a query, a connection string or JSON.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w.-]+)(?:=|"\s*:\s*|: )("[^"]*"|'[^']*'|[^\s&;,]+)"#).expect("a valid pattern")
});

#[derive(Default)]
pub struct Collector {
    pub(super) values: BTreeMap<String, Sensitivity>,
    depth: u8,
}

impl Collector {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Returns whether `other` had anything new.
    pub(super) fn merge(&mut self, other: Collector) -> bool {
        let insertions = other.values.iter().map(|(value, &sensitivity)| self.insert(value, sensitivity));
        insertions.filter(|&is_new| is_new).count() > 0
    }

    fn insert(&mut self, value: &str, sensitivity: Sensitivity) -> bool {
        let is_new = self.values.get(value).is_none_or(|&known| known < sensitivity);
        if is_new {
            self.values.insert(value.to_owned(), sensitivity);
        }
        is_new
    }

    fn descend(&mut self, collect: impl FnOnce(&mut Collector)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            collect(self);
            self.depth -= 1;
        }
    }

    /// Adds arguments of a JVM, Maven or Gradle. Argument files are resolved against `directory`.
    pub fn add_arguments(&mut self, arguments: &[String], directory: &Path) {
        let mut previous_option = "";
        for argument in arguments {
            let property = argument.strip_prefix("-D").or(argument.strip_prefix("-P")).unwrap_or(argument);
            let file = FILE_OPTIONS.iter().find_map(|option| argument.strip_prefix(option));
            if let Some(Ok(bytes)) = file.map(|file| fs::read(directory.join(file))) {
                self.add_argument_list(&encoding_rs::UTF_8.decode(&bytes).0, directory);
            } else if let Some(("--define" | "--system-prop" | "--project-prop", pair)) =
                argument.split_once('=')
            {
                self.add_arguments(&[format!("-D{pair}")], directory);
            } else if is_public_name(previous_option) || is_sensitive_name(previous_option) {
                self.add_value(previous_option, argument);
            } else if let Some((name, value)) = property.split_once('=') {
                let name = name.trim_start_matches('-');
                self.add_value(name.strip_prefix(LATE_PROPERTY_PREFIX).unwrap_or(name), value);
            } else if !argument.starts_with('-') {
                self.add_value("", argument);
            }
            let is_long_option = argument.starts_with("--") && !argument.contains('=');
            previous_option = if is_long_option { &argument[2..] } else { "" };
        }
    }

    /// Adds arguments that whitespace separates and quotes group.
    pub fn add_argument_list(&mut self, text: &str, directory: &Path) {
        // An apostrophe in a comment must not start a quotation, and only some readers know backslash escapes.
        for line in text.replace("\\\n", "").lines().filter(|line| !line.trim_start().starts_with('#')) {
            let words = shlex::split(&line.replace('\\', r"\\"));
            let words = words.unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
            self.descend(|collector| collector.add_arguments(&words, directory));
        }
    }

    /// Adds the arguments that a JVM has printed as `Picked up JAVA_TOOL_OPTIONS: ...`.
    pub fn add_echoed_options(&mut self, output: &str) {
        find_echoed_options(output).for_each(|range| self.add_argument_list(&output[range], Path::new("")));
    }

    pub fn add_variables(
        &mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) {
        for (name, value) in variables {
            self.add_value(&name.as_ref().to_string_lossy(), &value.as_ref().to_string_lossy());
        }
    }

    /// `name` may be empty.
    pub fn add_value(&mut self, name: &str, value: &str) {
        let value = value.trim();
        let is_sensitive = is_sensitive_name(name);
        if !is_sensitive && ARGUMENT_LIST_SUFFIXES.iter().any(|suffix| name.to_lowercase().ends_with(suffix))
        {
            return self.add_argument_list(value, Path::new(""));
        }
        if let Some(missing_parts) = find_missing_path_parts(value, is_sensitive) {
            if !is_public_name(name) {
                missing_parts.iter().for_each(|part| self.add_random_tokens(part));
            }
            return self.add_named_parts(value, is_sensitive_name);
        }
        for credentials in URL_CREDENTIALS.captures_iter(value) {
            let is_password = credentials.get(1).is_some() || !credentials[0].starts_with("//");
            self.descend(|collector| {
                collector.add_value(if is_password { "password" } else { "" }, &credentials[2])
            });
        }
        let Some(sensitivity) = classify_value(name, value) else {
            // Such as a password among the JVM's arguments in a variable with a public name.
            return self.add_named_parts(value, is_sensitive_name);
        };
        self.insert(value, sensitivity);
        self.add_named_parts(value, |_| true);
        self.add_random_tokens(value);
        if value.contains('\n') {
            self.descend(|collector| value.lines().for_each(|line| collector.add_value(name, line)));
        }
        if let Some(decoded) = decode_base64_text(value) {
            self.descend(|collector| collector.add_value(name, &decoded));
        }
    }

    fn add_named_parts(&mut self, text: &str, accepts_name: fn(&str) -> bool) {
        for pair in NAMED_VALUE.captures_iter(text).filter(|pair| accepts_name(&pair[1])) {
            self.descend(|collector| collector.add_value(&pair[1], pair[2].trim_matches(['"', '\''])));
        }
    }

    fn add_random_tokens(&mut self, text: &str) {
        let tokens = text.split(|c: char| c.is_whitespace() || "/\\.:;,?&=@\"'".contains(c));
        for token in tokens.filter(|token| is_random_token(token) && classify_value("", token).is_some()) {
            self.insert(token, Sensitivity::Likely);
        }
    }
}

/// If `value` is a path or a list of paths, the part of each that does not exist.
fn find_missing_path_parts(value: &str, is_sensitive: bool) -> Option<Vec<String>> {
    let find_missing_part = |path: &Path| {
        let mut ancestors = path.ancestors().filter(|it| it.file_name().is_some());
        let existing = ancestors.find(|it| it.exists() && (it.is_absolute() || !is_sensitive))?;
        Some(path.strip_prefix(existing).ok()?.to_string_lossy().into_owned())
    };
    // A project's name is often both a directory above the current one and the value of a variable.
    let is_directory_name = || std::env::current_dir().is_ok_and(|it| it.iter().any(|name| name == value));
    if !is_sensitive && is_directory_name() {
        return Some(Vec::new());
    }
    let paths: Vec<_> = std::env::split_paths(value).filter(|path| !path.as_os_str().is_empty()).collect();
    let missing_parts: Vec<_> = paths.iter().map(|path| find_missing_part(path)).collect();
    let is_path = |(path, part): (&std::path::PathBuf, &Option<String>)| part.is_some() || path.is_absolute();
    (missing_parts.iter().any(Option::is_some) && paths.iter().zip(&missing_parts).all(is_path))
        .then(|| missing_parts.into_iter().flatten().collect())
}

fn decode_base64_text(value: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD_NO_PAD.decode(value.trim_end_matches('=')).ok()?).ok()?;
    text.chars().all(|c| c.is_ascii_graphic() || c.is_ascii_whitespace()).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_masked_values(arguments: &[&str], directory: &Path) -> Vec<String> {
        let mut collector = Collector::default();
        collector.add_arguments(&Vec::from_iter(arguments.iter().map(|it| it.to_string())), directory);
        collector.values.into_iter().filter(|it| it.1 > Sensitivity::Short).map(|it| it.0).collect()
    }

    #[test]
    fn options_and_paths_have_no_secret() {
        let directory = tempfile::tempdir().unwrap();
        let log = format!("-Dlog={}", directory.path().join("logs/output.txt").display());
        let arguments = [
            "-Xmx2g",
            "-XX:+UseG1GC",
            "--add-opens",
            "java.base/java.lang=ALL-UNNAMED",
            "-Pci",
            "package",
            &log,
        ];
        assert_eq!(collect_masked_values(&arguments, directory.path()), [""; 0]);
    }

    #[test]
    fn a_value_is_found_in_each_form_of_argument() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("args"), "\u{feff}# it's a comment\r\n\"-Dx=fake value\"\r\n")
            .unwrap();
        for (arguments, expected) in [
            (&["-Dx=fakevalue"][..], "fakevalue"),
            (&["-D", "x=fakevalue"], "fakevalue"),
            (&["--define=pw=fake"], "fake"),
            (&["--password", "fake"], "fake"),
            (&["-Djarwin.late.pin=1000"], "1000"),
            (&["-DargLine=-Xmx1g -Dx='fake value'"], "fake value"),
            (&["@args"], "fake value"),
            (&["-XX:VMOptionsFile=args"], "fake value"),
        ] {
            assert_eq!(collect_masked_values(arguments, directory.path()), [expected], "{arguments:?}");
        }
    }

    #[test]
    fn the_parts_of_a_value_are_values() {
        for (argument, expected) in [
            ("-Dx=postgres://app:fa@ke@db/shop", "fa@ke"),
            ("-Dx=jdbc:oracle:thin:app/fake@db", "fake"),
            ("-Dx=jdbc:h2:mem:shop;USER=sa;PASSWORD=fake", "fake"),
            ("-Dx=https://db/hooks/fake12345?a=b", "fake12345"),
            (r#"-Dx={"user": "app", "secret": "fa ke"}"#, "fa ke"),
            ("-Dx=first line\nsecond line", "second line"),
            ("-Dx=ZmFrZXZhbHVl", "fakevalue"),
            ("-Dx=src/shop;PASSWORD=fake", "fake"),
            ("-javaagent:agent.jar=host=db,token=fake", "fake"),
        ] {
            let values = collect_masked_values(&[argument], Path::new(""));
            assert!(values.iter().any(|value| value == expected), "{argument}: {values:?}");
        }
    }
}
