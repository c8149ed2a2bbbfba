//! Plants made-up secrets in every way that one can be passed, has mutants print them,
//! and looks for them in all files and output. Also the commands that need the arguments again.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::builds::COMPILING;
use crate::sandbox::*;
use crate::support::{Finished, JUNIT4, Report, compile_java, dependencies, files_under, fixture, jars, jdk};

/// Each planted value starts with it. They have neither digits nor sensitive names, which would make them easier to find.
const MARKER: &str = "zqxj";
/// In the top table of every project's `jarwin.toml`.
const CONFIG: &str = "include = 'app.Database'\njvm-arg = ['-Dplanted.option=zqxjone', '@jvm.args']\n";
/// They override those of `CONFIG`.
const TYPED_ARGUMENTS: [&str; 2] = ["--jvm-arg=-Dplanted.option=zqxjtyped", "--jvm-arg=@jvm.args"];
/// The names that every project sets, besides those of its build.
const COMMON_NAMES: [&str; 6] = [
    "PLANTED_INHERITED",
    "planted.option",
    "planted.file",
    "planted.tool",
    "planted.launcher",
    "planted.override",
];
const CASE_NAME: &str = "app.DatabaseTest#acceptsPort[***]";

/// A project, and the private state of the user who runs Jarwin in it.
struct PlantedProject {
    sandbox: Sandbox,
    state: Sandbox,
    /// The files that the test wrote, which may have markers.
    input_files: Entries,
}

impl PlantedProject {
    /// `files` are added to the fixture's sources.
    fn new(files: &[(&str, &str)]) -> PlantedProject {
        let sandbox = Sandbox::empty();
        sandbox.copy(&fixture("secrets/src"), "src");
        sandbox.write("jvm.args", "# the user's file\r\n-Dplanted.file=zqxjtwo\r\n");
        sandbox.write("jarwin.toml", CONFIG);
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        PlantedProject { input_files: entries(&sandbox.root, ""), sandbox, state: Sandbox::empty() }
    }

    fn with_class_directories() -> PlantedProject {
        let config = format!("{CONFIG}classes = 'classes'\ntests = 'tests'\nclasspath = 'lib/*'\n");
        let project = PlantedProject::new(&[("jarwin.toml", &config)]);
        let classes = compile_java(&fixture("secrets/src/main/java"), &[], &[]);
        let libraries = [jars(JUNIT4), vec![classes.clone()]].concat();
        project.sandbox.copy(&compile_java(&fixture("secrets/src/test/java"), &libraries, &[]), "tests");
        project.sandbox.copy(&classes, "classes");
        project.sandbox.add_libraries(&jars(JUNIT4));
        project
    }

    fn create_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("XDG_STATE_HOME", &self.state.root).env("XDG_CACHE_HOME", self.sandbox.path("cache"));
        command.env("GITHUB_ACTIONS", "true").env("PLANTED_INHERITED", "zqxjthree");
        command.env("JAVA_TOOL_OPTIONS", "-Dplanted.tool=zqxjfour -XX:TieredStopAtLevel=1");
        command.env("JDK_JAVA_OPTIONS", "-Dplanted.launcher=zqxjfive");
        command.env("_JAVA_OPTIONS", "-Dplanted.override=zqxjsix");
        command
    }

    /// Fails if a marker is in the output, or in a file that the test did not write.
    #[track_caller]
    fn run_command(&self, exit_code: i32, command: &mut Command) -> Finished {
        let finished = self.sandbox.expect(exit_code, command);
        assert!(!finished.to_string().to_lowercase().contains(MARKER), "{finished}");
        for file in entries(&self.sandbox.root, "").iter().filter(|file| !self.input_files.contains(file)) {
            let (name, text) = (&file.0, String::from_utf8_lossy(&file.1).to_lowercase());
            let excerpt = text.find(MARKER).map(|index| &text[index..text.ceil_char_boundary(index + 40)]);
            assert!(excerpt.is_none() && !name.contains(MARKER), "{name} has a marker: {excerpt:?}");
        }
        finished
    }

    #[track_caller]
    fn run(&self, arguments: &[&str]) -> Finished {
        self.run_command(0, &mut self.create_command(arguments))
    }

    /// Both ways of printing must have shown each name, or finding no marker would prove nothing.
    #[track_caller]
    fn assert_values_are_masked(&self, output_directory: &str, build_names: &[&str]) {
        let mutants = Report::read(&self.sandbox.path(output_directory)).mutants;
        for status in ["killed", "crashed"] {
            let detail = mutants.iter().find(|it| it.status == status).unwrap().detail.as_ref().unwrap();
            let is_supported = |name: &&&str| **name != "planted.launcher" || jdk().version >= 9;
            for name in COMMON_NAMES.iter().chain(build_names).filter(is_supported) {
                assert!(
                    [", ", "}"].iter().any(|end| detail.contains(&format!("{name}=***{end}"))),
                    "{name}: {detail}"
                );
            }
        }
    }

    fn find_mutant_id(&self, status: &str) -> String {
        self.sandbox.report().mutants.into_iter().find(|mutant| mutant.status == status).unwrap().id
    }
}

#[test]
fn no_command_publishes_a_secret_of_a_project_without_a_build() {
    let project = PlantedProject::with_class_directories();
    for engine in ["reference", "fast"] {
        project.run(&[&["run", "--matrix", "--engine", engine][..], &TYPED_ARGUMENTS].concat());
        project.assert_values_are_masked("jarwin-out", &[]);
        assert_mentions(&project.sandbox.result("matrix.csv"), &[CASE_NAME]);
    }
    let replay = project.run(&["show", &project.find_mutant_id("killed"), "--replay"]);
    assert_mentions(&replay.stdout, &[&format!("{CASE_NAME} detects it")]);
    assert_mentions(&replay.stderr, &["planted.option=***", "at app.Database.checkPort"]);

    // The crashed mutant is evaluated again, though the cache has no usable key for its test.
    let verdicts = project.sandbox.verdicts();
    project.run(&["run"]);
    assert_mentions(&project.run(&["run"]).stdout, &["verdicts came from the cache"]);
    assert_eq!(project.sandbox.verdicts(), verdicts);
    assert_mentions(&project.run(&["minimize"]).stdout, &[CASE_NAME]);

    project.run(&["evolve", "--budget", "100", "--out", "evolved"]);
    project.assert_values_are_masked("evolved", &[]);

    project.run(&["amplify", "--budget", "300", "--jobs", "1"]);
    assert_mentions(&project.sandbox.result("amplified/app/DatabaseAmplifiedTest.java"), &["getPoolSize"]);
}

#[test]
fn shards_merge_without_their_arguments_and_another_machine_can_pass_them_again() {
    let mut project = PlantedProject::with_class_directories();
    project.run(&["run", "--matrix", "--shard", "1/2", "--out", "one"]);
    project.run(&[&["run", "--matrix", "--shard", "2/2", "--out", "two"][..], &TYPED_ARGUMENTS].concat());
    let refusal = project.run_command(2, &mut project.create_command(&["merge", "one", "two"]));
    assert_mentions(&refusal.stderr, &["--jvm-arg or --build-arg"]);
    assert_mentions(
        &fs::read_to_string(project.sandbox.path("one/report.json")).unwrap(),
        &["\"arguments\": \"argon2id:"],
    );
    project.run(&["run", "--matrix", "--shard", "2/2", "--out", "two"]);
    project.run(&["merge", "one", "two"]);
    project.assert_values_are_masked("jarwin-out", &[]);

    let id = project.find_mutant_id("killed");
    let replay = ["show", &id, "--replay", "--no-config"];
    assert_mentions(&project.run(&replay).stdout, &["planted.option=***"]);
    let records = files_under(&project.state.root);
    assert_eq!(records.len(), 2, "one for each distinct list of arguments");
    #[cfg(unix)]
    for record in records {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(record).unwrap()) & 0o777, 0o600);
    }

    project.state = Sandbox::empty();
    let refusal = project.run_command(2, &mut project.create_command(&replay));
    assert_mentions(
        &refusal.stderr,
        &["--jvm-arg=-Dplanted.option=*** --jvm-arg=***", "Give these options again"],
    );
    project.run(&["export", &id, "--to", "mutant"]);
    project.run(&["ignore", &project.find_mutant_id("survived"), "--reason", "a setting"]);
    assert_mentions(&project.run(&["minimize"]).stderr, &["Taking the kill matrix"]);
    assert_mentions(&project.run(&replay[..3]).stdout, &["planted.option=***"]);
    let typed = project.run(&[&replay[..], &["--jvm-arg=-Dplanted.other=zqxjother"]].concat());
    assert!(
        typed.stderr.contains("planted.other=***") && !typed.stderr.contains("planted.option"),
        "{typed}"
    );
}

#[test]
fn shards_of_the_released_version_merge_without_their_secrets_and_replay() {
    let mut project = PlantedProject::with_class_directories();
    project.run(&["run", "--sample", "1", "--out", "current"]);
    let read_json = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let current = read_json(fs::read_to_string(project.sandbox.path("current/report.json")).unwrap());
    for shard in ["1", "2"] {
        let text = fs::read_to_string(fixture(&format!("reports/shards-with-secrets/{shard}.json"))).unwrap();
        assert_mentions(&text, &["-Dplanted.option=zqxjold", "[zqxjthree]"]);
        let mut report = read_json(text.replace("/project", project.sandbox.root.to_str().unwrap()));
        // Both depend on the JDK under test.
        for field in ["digest", "jdk"] {
            report["inputs"][field] = current["inputs"][field].clone();
        }
        let name = format!("{shard}/report.json");
        project.sandbox.write(&name, report.to_string());
        project.input_files.push((name, report.to_string().into()));
    }
    project.run_command(0, project.create_command(&["merge", "1", "2"]).env_remove("JAVA_TOOL_OPTIONS"));
    project.assert_values_are_masked("jarwin-out", &[]);

    let id = project.find_mutant_id("killed");
    let has_mutant =
        |shard: &&str| Report::read(&project.sandbox.path(shard)).mutants.iter().any(|it| it.id == id);
    for output_directory in ["jarwin-out", ["1", "2"].into_iter().find(has_mutant).unwrap()] {
        let replay = project.run(&["show", &id, "--replay", "--no-config", "--out", output_directory]);
        assert_mentions(&replay.stdout, &[&format!("{CASE_NAME} detects it")]);
        assert_mentions(&replay.stderr, &["planted.option=***"]);
        project.run(&[
            "export",
            &id,
            "--out",
            output_directory,
            "--to",
            &format!("mutant-{output_directory}"),
        ]);
    }
}

#[test]
fn a_maven_build_publishes_no_secret_and_runs_once() {
    let surefire = "<version>3.5.3</version><configuration>\
        <argLine>-Dplanted.line=zqxjline</argLine>\
        <systemPropertiesFile>test.properties</systemPropertiesFile>\
        <systemPropertyVariables><planted.settings>${from.settings}</planted.settings></systemPropertyVariables>\
        <environmentVariables><PLANTED_POM>zqxjpom</PLANTED_POM></environmentVariables></configuration>";
    let pom =
        fs::read_to_string(fixture("example/pom.xml")).unwrap().replace("<version>3.5.3</version>", surefire);
    let (start, end) = (pom.find("<dependencies>").unwrap(), pom.find("<build>").unwrap());
    let settings = "<settings><profiles><profile><id>all</id><activation><activeByDefault>true</activeByDefault>\
        </activation><properties><from.settings>zqxjsettings</from.settings></properties></profile></profiles></settings>";
    // Maven reads both files; the user's own may have the mirrors that it needs.
    let settings_option =
        if std::env::home_dir().unwrap().join(".m2/settings.xml").exists() { "-gs" } else { "-s" };
    let project = PlantedProject::new(&[
        ("pom.xml", &[&pom[..start], &dependencies(JUNIT4), &pom[end..]].concat()),
        ("test.properties", "planted.properties=zqxjproperties\n"),
        ("settings.xml", settings),
        (".mvn/maven.config", &format!("-Dplanted.config=zqxjconfig\n{settings_option}\nsettings.xml\n")),
    ]);
    let names = ["planted.line", "planted.properties", "planted.settings", "planted.config", "PLANTED_POM"];
    check_build(&project, "target", "-Dplanted.build=zqxjbuild", &names, |_| ());

    #[cfg(unix)]
    {
        project.sandbox.write("mvnw", "echo \"$@\"; cat settings.xml .mvn/maven.config; exit 1");
        let mut command = project.create_command(&["list", "--build-arg=-Dplanted.build=zqxjchanged"]);
        let failure = project.run_command(2, &mut command);
        assert_mentions(
            &failure.stderr,
            &["-Dplanted.build=***", "<from.settings>***<", "-Dplanted.config=***"],
        );
    }
}

/// Called by the test in `gradle.rs`, which has the daemon.
pub fn check_gradle_project(gradle_home: &Path) {
    let script = "plugins { id 'java' }
        repositories { mavenCentral() }
        dependencies { testImplementation 'junit:junit:4.13.2' }
        test {
            jvmArgs '-Dplanted.line=zqxjline'
            systemProperty 'planted.build', fromArgument
            environment 'PLANTED_GRADLE', fromProperties
        }";
    let project = PlantedProject::new(&[
        ("build.gradle", script),
        ("gradle.properties", "fromProperties = zqxjgradle\n"),
    ]);
    check_build(
        &project,
        "build",
        "-PfromArgument=zqxjbuild",
        &["planted.line", "PLANTED_GRADLE"],
        |command| {
            command.env("GRADLE_USER_HOME", gradle_home);
        },
    );
}

/// `build_argument` must set the property `planted.build`, and the build's files must set `build_names`.
fn check_build(
    project: &PlantedProject,
    build_directory: &str,
    build_argument: &str,
    build_names: &[&str],
    configure: impl Fn(&mut Command),
) {
    let run = |arguments: &[&str]| {
        let mut command = project.create_command(arguments);
        configure(&mut command);
        project.run_command(0, &mut command)
    };
    let names = [build_names, &["planted.build"]].concat();
    assert_mentions(&run(&["run", "--build-arg", build_argument]).stderr, &[COMPILING]);
    project.assert_values_are_masked("jarwin-out", &names);
    assert!(project.sandbox.path(build_directory).join("jarwin-build.json").is_file());

    let replay = run(&["show", &project.find_mutant_id("killed"), "--replay"]);
    assert!(!replay.stderr.contains(COMPILING) && replay.stderr.contains("planted.build=***"), "{replay}");
}

#[test]
fn a_syntax_error_in_the_configuration_shows_no_value() {
    let project =
        PlantedProject::new(&[("jarwin.toml", "jvm-arg = [\"-Dplanted.option=zqxjone\" \"-Xmx1g\"]")]);
    let failure = project.run_command(2, &mut project.create_command(&["run"]));
    assert_mentions(&failure.stderr, &["jarwin.toml", "-Dplanted.option=***", "-Xmx1g"]);
}

#[test]
fn a_password_that_resembles_a_class_or_method_leaves_test_names_whole() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--jvm-arg=-Ddb.password=groups", "--jvm-arg=-Dapi.token=AgeTest"]);
    let killers: Vec<_> = sandbox.report().mutants.into_iter().flat_map(|mutant| mutant.killed_by).collect();
    assert_eq!(killers, ["app.AgeTest#groups"; 2]);
}

#[test]
fn a_cache_file_of_the_released_version_is_deleted() {
    let sandbox = Sandbox::new();
    sandbox.run(&[]);
    let cache_files = files_under(&sandbox.path("jarwin-out/cache"));
    // The start of the name is what that version used for a project without modules.
    let released_name = "c77b3abb6f87acd9-0123456789abcdef.verdicts";
    fs::copy(&cache_files[0], cache_files[0].with_file_name(released_name)).unwrap();
    sandbox.run(&["--operators", "all"]);
    assert_eq!(files_under(&sandbox.path("jarwin-out/cache")), cache_files);
}

#[test]
#[cfg(unix)]
fn the_private_state_stays_out_of_a_project_that_contains_the_home_directory() {
    let (sandbox, temporary) = (Sandbox::new(), Sandbox::empty());
    let run = |arguments: &[&str]| {
        let mut command = sandbox.command(arguments);
        command.env_remove("XDG_STATE_HOME").env("HOME", &sandbox.root).env("TMPDIR", &temporary.root);
        sandbox.expect(0, &mut command)
    };
    run(&[&RUN[..], &["--jvm-arg=-Dx=zqxjone"]].concat());
    assert!(!sandbox.path(".local").exists());
    assert_mentions(&run(&["show", &sandbox.id_of("boundary"), "--replay"]).stdout, &["1 test passed"]);
}
