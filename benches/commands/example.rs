//! `jarwin run` on the example project, already compiled, against a plain run of its tests.
//! On so small a project, this measures Jarwin's fixed costs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shared::corpus::Framework;
use crate::shared::junit;
use crate::shared::measure::measure;
use crate::shared::subject::class_name;
use crate::shared::support::{classpath, compile_java, files_under, fixture, jars, jdk};
use crate::{Case, Options, print_goal, time};

const FRAMEWORK: Framework = Framework::JUnit5("14.4");

pub fn run(options: &Options) -> Result<()> {
    let libraries = jars(&FRAMEWORK.coordinates().iter().map(String::as_str).collect::<Vec<_>>());
    let classes = compile_java(&fixture("example/src/main/java"), &[], &[]);
    let mut entries = [vec![classes.clone()], libraries.clone()].concat();
    let test_sources = fixture("example/src/test/java");
    let tests = compile_java(&test_sources, &entries, &[]);
    entries.push(tests.clone());
    let test_classes = class_names(&test_sources)?;

    let plain = |out: &Path| {
        let mut java = junit::command(FRAMEWORK, &[], &entries, &test_classes);
        measure(&mut java, &out.join("log.txt"), &[0])
    };
    let judge = |out: &Path| {
        let mut command = Command::new(&options.common.jarwin);
        command.arg("run").current_dir(out).arg("--classes").arg(&classes).arg("--tests").arg(&tests);
        command.arg("--classpath").arg(classpath(&libraries)).arg("--java-home").arg(&jdk().home);
        measure(command.arg(format!("--jobs={}", options.common.jobs)), &out.join("log.txt"), &[0])
    };
    let [plain, judged] = time(
        options,
        [Case { name: "example-junit", run: &plain }, Case { name: "example-run", run: &judge }],
    )?;
    let goal = 1.5 * plain.seconds + 1.0;
    print_goal(
        &format!("the example is judged in under {goal:.2} s: 1.5x a plain run, plus one second\n"),
        judged.seconds < goal,
    );
    Ok(())
}

fn class_names(sources: &Path) -> Result<Vec<String>> {
    let name = |file: &PathBuf| Ok(class_name(file.strip_prefix(sources)?));
    files_under(sources).iter().map(name).collect()
}
