//! Finds the values of options that match nothing, which are most often typing errors.
//! `--module`, `--only`, `--test`, `--operators` and `--since` name what must exist, and fail instead.

use std::cell::LazyCell;
use std::slice::from_ref;

use anyhow::Result;

use crate::ignore::{Exclusions, parse_classes};
use crate::project::{Codebase, NameFilter, Request};
use crate::report::text::say;

/// Prints and returns a sentence for each glob or path of `request` that matches nothing in `codebase`.
pub fn warn_of_unmatched_values(request: &Request, codebase: &Codebase) -> Result<Vec<String>> {
    let class_names =
        LazyCell::new(|| codebase.classes().map(|(_, class)| class.binary_name()).collect::<Vec<_>>());
    let target_names = LazyCell::new(|| {
        let targets = codebase.targets(&NameFilter::default()).unwrap_or_default();
        targets.iter().flat_map(|it| &it.classes).map(|class| class.binary_name()).collect::<Vec<_>>()
    });
    let test_names = LazyCell::new(|| codebase.list_test_classes());
    let classes = LazyCell::new(|| parse_classes(codebase.classes().map(|(_, class)| class)));
    let matches_name = |glob: &String, names: &[String]| {
        NameFilter::new(from_ref(glob), &[]).map(|filter| names.iter().any(|name| filter.accepts(name)))
    };
    let matches_target = |glob: &String| matches_name(glob, &target_names);
    let matches_class = |glob: &String| matches_name(glob, &class_names);
    let matches_test = |glob: &String| matches_name(glob, &test_names);
    let matches_method = |glob: &String| Ok(Exclusions::new(from_ref(glob), &[])?.matches_any(&classes));
    let matches_annotation = |glob: &String| Ok(Exclusions::new(&[], from_ref(glob))?.matches_any(&classes));

    const WHOLE_NAME: &str = " A glob matches a whole name, as in 'com.acme.*' or '*.Cart'.";
    const RETENTION: &str = " One with SOURCE retention is not in class files.";
    type Predicate<'a> = &'a dyn Fn(&String) -> Result<bool>;
    let options: [(&str, &[String], &str, &str, Predicate<'_>); 8] = [
        ("--include", &request.include, "class to mutate", WHOLE_NAME, &matches_target),
        ("--exclude", &request.exclude, "class", WHOLE_NAME, &matches_class),
        ("--exclude-methods", &request.exclude_methods, "method", "", &matches_method),
        ("--exclude-annotated", &request.exclude_annotated, "annotation", RETENTION, &matches_annotation),
        ("--include-tests", &request.include_tests, "test class", WHOLE_NAME, &matches_test),
        ("--exclude-tests", &request.exclude_tests, "test class", WHOLE_NAME, &matches_test),
        ("--classpath", &request.empty_wildcards, "jar", "", &|_| Ok(false)),
        ("--ignore-file", request.missing_ignore_file.as_slice(), "file", "", &|_| Ok(false)),
    ];
    let has_unread_modules = codebase.layouts().any(|layout| layout.has_unchosen_siblings);
    let extent = if has_unread_modules { " in the modules of this run" } else { "" };
    let mut sentences = Vec::new();
    for (option, values, subject, hint, has_match) in options {
        for value in values {
            if !has_match(value)? {
                sentences.push(format!("{option}: No {subject} matches '{value}'{extent}.{hint}"));
            }
        }
    }
    sentences.iter().for_each(|sentence| say(&format!("warning: {sentence}")));
    Ok(sentences)
}
