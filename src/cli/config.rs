//! `jarwin.toml`. Its keys are the commands' long options, as clap defines them, and each becomes that option
//! unless the command line has it. So a new option needs nothing here, and has one parser and one check.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::failure::Failure;
use crate::platform::real_path;
use crate::report::text::say;
use crate::secrets::{self, Collector};
use crate::toml_file::TomlFile;

const FILE_NAME: &str = "jarwin.toml";
const CONFIG: &str = "config";
const NO_CONFIG: &str = "no-config";
/// The one positional argument that the file can hold.
const PROJECT: &str = "project";

type Key<'a> = Spanned<DeString<'a>>;

/// Adds `--config` and `--no-config` to a command that has any option to set.
pub fn with_options(command: Command) -> Command {
    if keys(&command).next().is_none() {
        return command;
    }
    let config = Arg::new(CONFIG).long(CONFIG).value_name("FILE").value_parser(value_parser!(PathBuf));
    let no_config = Arg::new(NO_CONFIG).long(NO_CONFIG).action(ArgAction::SetTrue).conflicts_with(CONFIG);
    command
        .next_help_heading("Configuration")
        .arg(
            config.help("Take further options from this file [default: jarwin.toml in the project's folder]"),
        )
        .arg(no_config.help("Take no options from jarwin.toml"))
}

/// Parses the command line together with the file. Like clap, it exits after bad usage, or after `--help`.
pub fn parse(mut cli: Command, mut line: Vec<OsString>) -> Result<ArgMatches, Failure> {
    // What is still missing may be in the file.
    let typed = cli.clone().ignore_errors(true).get_matches_from(&line);
    let mut built = cli.clone();
    built.build();
    let Some((command, typed)) =
        typed.subcommand().and_then(|(name, typed)| Some((built.find_subcommand(name)?, typed)))
    else {
        return Ok(cli.get_matches_from(line));
    };
    if let Some(file) = find(command, typed)? {
        let table = DeTable::parse(&file.text).map_err(|error| describe_syntax_error(&file, &error))?;
        let config = Config { file: &file, cli: &built, command };
        let options = config.options(table.get_ref(), typed)?;
        if !options.is_empty() {
            say(&format!("Taking options from {}", file.path.display()));
        }
        // They go in front, where no `--` and no option that lacks its value can take them for something else.
        line.splice(2..2, options);
        if is_typed(typed, PROJECT) && !is_typed(typed, "classes") {
            // The folder may hold no build, and only say where the file is that names the classes.
            cli = cli.mut_subcommand(command.get_name(), |it| {
                it.mut_arg(PROJECT, |arg| arg.conflicts_with(Resettable::Reset))
            });
        }
    }
    Ok(cli.get_matches_from(line))
}

/// The message quotes a line of the file, which may have the value of a `jvm-arg` or a `build-arg`.
fn describe_syntax_error(file: &TomlFile, error: &toml::de::Error) -> Failure {
    let words =
        file.text.split(['"', '\'', '\n']).filter_map(|it| it.get(it.find("-D").or(it.find("-P"))?..));
    let mut collector = Collector::default();
    collector.add_arguments(&Vec::from_iter(words.map(str::to_owned)), Path::new(""));
    secrets::register_values(collector);
    Failure::Input(secrets::mask_text(&file.malformed(error).to_string()).into_owned())
}

fn find(command: &Command, typed: &ArgMatches) -> Result<Option<TomlFile>, Failure> {
    let path = |id| typed.try_get_one::<PathBuf>(id).ok().flatten();
    if keys(command).next().is_none() || is_typed(typed, NO_CONFIG) {
        return Ok(None);
    }
    match path(CONFIG) {
        Some(named) => match TomlFile::read(named)? {
            None => Err(Failure::Input(format!("--config: {} does not exist", named.display()))),
            file => Ok(file),
        },
        None => TomlFile::read(&in_project(path(PROJECT).map(PathBuf::as_path), FILE_NAME)),
    }
}

/// A file in the project's folder, which users may name by its build file.
/// A module that lacks the file shares that of the build around it.
pub fn in_project(project: Option<&Path>, name: &str) -> PathBuf {
    const BUILD_FILES: [&str; 3] = ["pom.xml", "settings.gradle", "settings.gradle.kts"];
    let own = match project {
        Some(build_file) if build_file.is_file() => build_file.with_file_name(name),
        folder => folder.unwrap_or(Path::new("")).join(name),
    };
    let folder = real_path(&Path::new(".").join(&own).with_file_name("")).unwrap_or_default();
    let outer = folder.ancestors().take_while(|it| !it.join(".git").exists()).filter_map(Path::parent);
    let builds = outer.filter(|it| BUILD_FILES.iter().any(|file| it.join(file).is_file()));
    builds.map(|it| it.join(name)).find(|file| !own.exists() && file.is_file()).unwrap_or(own)
}

fn is_typed(typed: &ArgMatches, id: &str) -> bool {
    typed.ids().any(|known| known == id) && typed.value_source(id) == Some(ValueSource::CommandLine)
}

fn key_of(arg: &Arg) -> Option<&str> {
    let key = arg.get_long().or((arg.get_id() == PROJECT).then_some(PROJECT));
    key.filter(|key| !["help", "version", CONFIG, NO_CONFIG].contains(key))
}

fn keys(command: &Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter_map(key_of)
}

struct Config<'a> {
    file: &'a TomlFile,
    cli: &'a Command,
    /// The one that is being run.
    command: &'a Command,
}

impl Config<'_> {
    /// The command line wins over the command's own table, and that over the top of the file.
    fn options(&self, table: &DeTable<'_>, typed: &ArgMatches) -> Result<Vec<OsString>, Failure> {
        self.check_keys(table)?;
        // A baseline must have the mutants that `run` finds, so `baseline` also takes the table of `run`.
        let name = self.command.get_name();
        let own = [name].into_iter().chain((name == "baseline").then_some("run"));
        let own = own
            .filter_map(|name| table.iter().find(|(key, _)| key.get_ref() == name)?.1.get_ref().as_table());
        let mut set: Vec<_> =
            self.command.get_arguments().filter(|arg| is_typed(typed, arg.get_id().as_str())).collect();
        let mut options = Vec::new();
        for table in own.chain([table]) {
            let mut level: Vec<&Arg> = Vec::new();
            for (key, value) in table.iter().filter(|(_, value)| !value.get_ref().is_table()) {
                let arg = self.command.get_arguments().find(|arg| key_of(arg) == Some(key.get_ref()));
                let overrides =
                    |arg, other: &Arg| other == arg || other.get_id() != PROJECT && self.clash(arg, other);
                let Some(arg) = arg.filter(|arg| !set.iter().any(|other| overrides(arg, other))) else {
                    continue;
                };
                let words = self.words(arg, value.get_ref()).map_err(|message| self.fault(key, &message))?;
                if let Some(other) = level.iter().find(|other| !words.is_empty() && self.clash(arg, other)) {
                    return Err(self.fault(
                        key,
                        &format!("cannot be used with `{}`", key_of(other).unwrap_or_default()),
                    ));
                }
                self.check_values(key, &words)?;
                // A `false` sets nothing, but it still hides a `true` at the top of the file.
                if words.is_empty() { &mut set } else { &mut level }.push(arg);
                options.extend(words);
            }
            set.extend(level);
        }
        Ok(options)
    }

    fn clash(&self, one: &Arg, other: &Arg) -> bool {
        let excludes = |a, b: &Arg| self.command.get_arg_conflicts_with(a).contains(&b);
        excludes(one, other) || excludes(other, one)
    }

    /// Of every command, so that a slip shows at once and not when its command is next run.
    fn check_keys(&self, table: &DeTable<'_>) -> Result<(), Failure> {
        let commands = || self.cli.get_subcommands();
        for (key, value) in table {
            let Some(table) = value.get_ref().as_table() else {
                self.check_key(key, "key", commands().flat_map(keys).collect())?;
                continue;
            };
            self.check_key(key, "command", commands().map(Command::get_name).collect())?;
            let known: Vec<_> =
                self.cli.find_subcommand(&**key.get_ref()).into_iter().flat_map(keys).collect();
            for (inner, value) in table {
                self.check_key(inner, &format!("key of [{}]", key.get_ref()), known.clone())?;
                if value.get_ref().is_table() {
                    return Err(self.fault(inner, "takes a value, not a table"));
                }
            }
        }
        Ok(())
    }

    fn check_key(&self, key: &Key<'_>, kind: &str, known: Vec<&str>) -> Result<(), Failure> {
        let name = &**key.get_ref();
        if known.contains(&name) {
            return Ok(());
        }
        let likeness = |known: &str| strsim::normalized_damerau_levenshtein(known, &name.to_lowercase());
        let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = nearest.map(|nearest| format!(". Did you mean `{nearest}`?")).unwrap_or_default();
        Err(self.fault(
            key,
            &format!("is no {kind}{hint}\nThe keys are the long options in 'jarwin COMMAND --help'."),
        ))
    }

    /// Tries a key's words alone, so that clap's complaint can be put at their line.
    fn check_values(&self, key: &Key<'_>, words: &[OsString]) -> Result<(), Failure> {
        match self.command.clone().no_binary_name(true).try_get_matches_from(words) {
            Err(error) if matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation) => {
                let complaint = error.to_string();
                let complaint =
                    complaint.trim_start_matches("error: ").split("\n\nFor more").next().unwrap_or_default();
                Err(self.file.failure(key.span().start, complaint))
            }
            _ => Ok(()),
        }
    }

    fn fault(&self, key: &Key<'_>, message: &str) -> Failure {
        self.file.failure(key.span().start, format!("`{}` {message}", key.get_ref()))
    }

    /// What a user would type for this value.
    fn words(&self, arg: &Arg, value: &DeValue<'_>) -> Result<Vec<OsString>, String> {
        let option = arg.get_long().map(|long| format!("--{long}"));
        if !arg.get_action().takes_values() {
            let is_on = value.as_bool().ok_or("takes true or false, without quotes")?;
            return Ok(option.filter(|_| is_on).map(OsString::from).into_iter().collect());
        }
        let mut texts = match value.as_array() {
            Some(items) => items.iter().map(|item| text_of(item.get_ref())).collect::<Result<_, _>>()?,
            None => vec![text_of(value)?],
        };
        if texts.len() > 1 && !matches!(arg.get_action(), ArgAction::Append) {
            if arg.get_value_names().is_none_or(|names| names != ["LIST"]) {
                return Err("takes one value, not a list".into());
            }
            texts = vec![texts.join(",")];
        }
        let word = |text: &String| {
            let mut word =
                OsString::from(option.as_ref().map(|option| format!("{option}=")).unwrap_or_default());
            word.push(self.located(arg, text)?);
            Ok(word)
        };
        texts.iter().map(word).collect()
    }

    /// A path in the file starts from the file's folder.
    fn located(&self, arg: &Arg, text: &str) -> Result<OsString, String> {
        let is_classpath = arg.get_id() == "classpath";
        if !is_classpath
            && !matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::DirPath | ValueHint::FilePath)
        {
            return Ok(text.into());
        }
        // Between double quotes, TOML has already made a line break of the `\n` in `build\new`.
        if text.contains(char::is_control) || !std::path::is_separator('\\') && text.contains('\\') {
            return Err(
                "has a backslash in a path\nWrite '/' between folders, which works on every system.".into()
            );
        }
        let folder = self.file.path.parent().unwrap_or(Path::new(""));
        Ok(match text.strip_prefix('@') {
            // What is no file may be a Git revision.
            _ if arg.get_id() == "no_new_survivors" && !folder.join(text).exists() => text.into(),
            _ if !is_classpath => folder.join(text).into(),
            Some(list) => OsString::from_iter(["@".as_ref(), folder.join(list).as_os_str()]),
            None => {
                let entries = std::env::split_paths(text).filter(|entry| !entry.as_os_str().is_empty());
                std::env::join_paths(entries.map(|entry| folder.join(entry)))
                    .map_err(|error| format!("is unusable: {error}"))?
            }
        })
    }
}

fn text_of(value: &DeValue<'_>) -> Result<String, String> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        other => Err(format!("takes a string or a number, not this {}", other.type_str())),
    }
}
