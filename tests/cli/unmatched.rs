//! Values of options that match nothing,
//! from the command line and from `jarwin.toml`.

use crate::sandbox::*;

#[test]
fn each_value_that_matches_nothing_is_reported_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/readme.txt", "");
    sandbox.write("jarwin.toml", "exclude = ['~.*Exception$']\nexclude-methods = ['<init>', 'toStrng']");
    let unmatched_values = [
        ["--include", "Age"],
        ["--exclude-annotated", "Slow"],
        ["--classpath", "empty/*"],
        ["--ignore-file", "absent.toml"],
        ["--include-tests", "app.Age"],
        ["--exclude-tests", "*IT"],
    ];
    let matched_values = ["--include", "app.*", "--include-tests", "*Test"];
    let finished = sandbox.run(&[unmatched_values.as_flattened(), &matched_values].concat());
    let warnings: Vec<_> =
        finished.stderr.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    assert_eq!(warnings.len(), 8, "{finished}");
    let from_file = [["--exclude", "~.*Exception$"], ["--exclude-methods", "toStrng"]];
    for [option, value] in unmatched_values.iter().chain(&from_file) {
        let is_own = |it: &&str| it.starts_with(&format!("{option}: ")) && it.contains(&format!("'{value}'"));
        assert!(warnings.iter().any(is_own), "{option}: {finished}");
    }
    assert_eq!(sandbox.report().summary["notes"], serde_json::json!(warnings));

    let stderr = sandbox.succeed(&["list", "--classes", "classes"]).stderr;
    assert_mentions(&stderr, &["--exclude: No class matches '~.*Exception$'"]);
    let stderr = sandbox.fail(2, &[&RUN[..], &["--only", "000000000001,000000000002"]].concat());
    assert_mentions(&stderr, &["no mutant 000000000001, 000000000002"]);
}
