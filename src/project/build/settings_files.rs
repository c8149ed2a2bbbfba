//! Finds the values that may be secrets in a build tool's arguments and settings files.
//! The tool may print them when it fails, or write them into resources that the tests read.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::tool::{Kind, Tool};
use crate::secrets::{self, Collector};

/// Each is followed by the path of a `settings.xml`.
const MAVEN_SETTINGS_OPTIONS: [&str; 4] = ["-s", "--settings", "-gs", "--global-settings"];
/// Elements of `settings.xml` besides properties. An HTTP header has a `value`.
const CREDENTIAL_ELEMENTS: [&str; 3] = ["password", "passphrase", "value"];

pub fn register_secrets(tool: &Tool<'_>) {
    let root = tool.root.unwrap_or(Path::new(""));
    let home = env::home_dir().unwrap_or_default();
    let mut collector = Collector::default();
    collector.add_arguments(&tool.shell.arguments, root);
    match tool.kind {
        Kind::Maven => {
            let [maven_config, jvm_config] =
                [".mvn/maven.config", ".mvn/jvm.config"].map(|it| read_text(&root.join(it)));
            collector.add_argument_list(&jvm_config, root);
            collector.add_argument_list(&maven_config, root);
            // From Maven 3.9 on, each line is one argument, and its value needs no quotes.
            collector.add_arguments(
                &Vec::from_iter(maven_config.lines().filter(|it| it.starts_with("-D")).map(Into::into)),
                root,
            );
            let arguments = [maven_config, env::var("MAVEN_ARGS").unwrap_or_default()].join(" ");
            let words = arguments.split_whitespace().chain(tool.shell.arguments.iter().map(String::as_str));
            let named_files = find_settings_paths(words).into_iter().map(|path| root.join(path));
            for path in named_files.chain([home.join(".m2/settings.xml")]) {
                add_maven_settings(&mut collector, &read_text(&path));
            }
        }
        Kind::Gradle => {
            let user_home = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
            for directory in [root, &user_home] {
                add_properties(&mut collector, &read_text(&directory.join("gradle.properties")));
            }
        }
    }
    secrets::register_values(collector);
}

/// Empty if the file cannot be read.
fn read_text(path: &Path) -> String {
    encoding_rs::UTF_8.decode(&fs::read(path).unwrap_or_default()).0.into_owned()
}

fn find_settings_paths<'a>(arguments: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let words: Vec<_> = arguments.flat_map(|argument| argument.splitn(2, '=')).collect();
    let pairs = words.array_windows().filter(|[option, _]| MAVEN_SETTINGS_OPTIONS.contains(option));
    pairs.map(|[_, path]| *path).collect()
}

fn add_maven_settings(collector: &mut Collector, xml: &str) {
    let Ok(document) = roxmltree::Document::parse(xml.trim_start()) else { return };
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        let (name, value) = (element.tag_name().name(), element.text().unwrap_or_default());
        let is_property = element.parent().is_some_and(|parent| parent.tag_name().name() == "properties");
        if is_property || CREDENTIAL_ELEMENTS.contains(&name) || name == "url" && value.contains('@') {
            collector.add_value(name, value);
        }
    }
}

fn add_properties(collector: &mut Collector, text: &str) {
    for line in text.replace("\r\n", "\n").replace("\\\n", "").lines().map(str::trim) {
        if let Some((name, value)) =
            line.split_once(['=', ':', ' ']).filter(|_| !line.starts_with(['#', '!']))
        {
            collector
                .add_value(name.trim_start_matches("systemProp."), value.trim_start_matches([' ', '=', ':']));
        }
    }
}
