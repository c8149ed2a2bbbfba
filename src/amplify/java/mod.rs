//! Writes tests as Java source, in the project's own framework and packages.
//! The tests for one class's survivors share a file.

mod body;
mod calls;
mod dialect;
mod infer;
mod names;
mod spelling;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use self::body::Body;
pub use self::dialect::{Dialect, Framework};
use self::names::{Names, capitalised};
use self::spelling::{Spelling, ascii, comment};
use super::classes::{Classes, package_of};
use super::oracle::Case;
use super::solution::Adopted;
use crate::jvm::script::Outcome;
use crate::mutation::Mutant;

/// The header comment of each file.
pub const NOTICE: &str = "Written by Jarwin. These tests record what the code does today, right or wrong.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generics {
    Inferred,
    Raw,
}

/// A test with its place and name.
pub struct Draft<'c, 'm> {
    case: &'c Case,
    /// An internal name.
    class: String,
    pub method: String,
    pub kills: Vec<&'m Mutant>,
    pub generics: Generics,
}

impl Draft<'_, '_> {
    /// As reports give it.
    pub fn test_name(&self) -> String {
        format!("{}#{}", self.class.replace('/', "."), self.method)
    }
}

/// One source file.
pub struct Unit {
    pub class: String,
    pub text: String,
    /// Its drafts by their indices, each with its lines, counted from 1.
    pub lines: Vec<(usize, Range<usize>)>,
}

impl Unit {
    /// Those to blame for an error. Outside any test, that is all.
    pub fn drafts_at(&self, line: usize) -> Vec<usize> {
        let own = self.lines.iter().find(|(_, lines)| lines.contains(&line));
        own.map_or(self.lines.iter().map(|it| it.0).collect(), |it| vec![it.0])
    }
}

/// Returns the internal name of the class for the tests of `mutated`.
/// Tests from an earlier run may have joined the project under the usual name, which `is_taken` tells.
pub fn name_test_class(package: &str, mutated: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let outermost = mutated.rsplit('/').next().and_then(|name| name.split('$').find(|it| !it.is_empty()));
    let start = format!("{package}/{}Amplified", outermost.unwrap_or_default().replace('-', ""));
    let numbers = std::iter::once(String::new()).chain((2..).map(|number: u32| number.to_string()));
    let mut names = numbers.map(|number| format!("{}{number}Test", start.trim_start_matches('/')));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

pub struct Writer<'a> {
    pub classes: &'a Classes<'a>,
    pub dialect: Dialect,
}

impl Writer<'_> {
    /// In the order of their mutants.
    pub fn drafts<'c, 'm>(&self, tests: &[&'c Adopted], survivors: &[&'m Mutant]) -> Vec<Draft<'c, 'm>> {
        let mut tests = tests.to_vec();
        tests.sort_by_key(|test| test.kills[0]);
        let mut names = HashMap::<_, Names>::new();
        let draft = |test: &'c Adopted| {
            let is_taken = |name: &str| self.classes.file(name).is_some();
            let class = name_test_class(&test.package, &survivors[test.kills[0]].class, is_taken);
            let mut method = names::test(self.classes, &test.case);
            if self.dialect.framework == Framework::JUnit3 {
                method = format!("test{}", capitalised(&method));
            }
            let method = names.entry(class.clone()).or_default().claim(&method);
            let kills = test.kills.iter().map(|&slot| survivors[slot]).collect();
            Draft { case: &test.case, class, method, kills, generics: Generics::Inferred }
        };
        tests.into_iter().map(draft).collect()
    }

    pub fn units(&self, drafts: &[Draft<'_, '_>]) -> Vec<Unit> {
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        drafts
            .iter()
            .enumerate()
            .for_each(|(index, it)| by_class.entry(&it.class).or_default().push((index, it)));
        by_class.into_iter().map(|(class, drafts)| self.unit(class, &drafts)).collect()
    }

    fn unit(&self, class: &str, drafts: &[(usize, &Draft<'_, '_>)]) -> Unit {
        let (package, framework) = (package_of(class), self.dialect.framework);
        let mut spelling = Spelling::new(self.classes, package);
        let mark = spelling.class(framework.mark());
        let methods: Vec<_> =
            drafts.iter().map(|(_, draft)| self.method(draft, &mark, &mut spelling)).collect();
        let mut text = if package.is_empty() {
            String::new()
        } else {
            format!("package {};\n\n", package.replace('/', "."))
        };
        let parent = if framework == Framework::JUnit3 { format!(" extends {mark}") } else { String::new() };
        text += &format!(
            "{}/**\n * {NOTICE}\n * Check each expected value before you keep a test.\n */\n{}class {}{parent} {{\n",
            spelling.imports(),
            self.visibility(),
            class.rsplit('/').next().unwrap_or(class),
        );
        let mut lines = Vec::new();
        for ((index, _), method) in drafts.iter().zip(methods) {
            text += if lines.is_empty() { "" } else { "\n" };
            let first = text.lines().count() + 1;
            lines.push((*index, first..first + method.len()));
            text.extend(method.iter().map(|line| format!("    {line}\n")));
        }
        Unit { class: class.into(), text: ascii(&(text + "}\n")), lines }
    }

    fn visibility(&self) -> &'static str {
        if self.dialect.framework == Framework::Jupiter { "" } else { "public " }
    }

    fn method(&self, draft: &Draft<'_, '_>, mark: &str, spelling: &mut Spelling<'_>) -> Vec<String> {
        let kill = |it: &&Mutant| {
            let place = it.source_file.as_ref().zip(it.line).map(|(file, line)| format!("{file}:{line}"));
            let place = place.unwrap_or_else(|| format!("{}.{}", it.binary_name(), it.method));
            format!("// {}", comment(&format!("Kills {} at {place}: {}", it.id, it.description)))
        };
        let mut lines: Vec<_> = draft.kills.iter().map(kill).collect();
        lines.extend((self.dialect.framework != Framework::JUnit3).then(|| format!("@{mark}")));
        lines.extend(
            (draft.generics == Generics::Raw)
                .then(|| r#"@SuppressWarnings({"rawtypes", "unchecked"})"#.into()),
        );
        let throws = self
            .thrown(draft.case)
            .map_or(String::new(), |class| format!(" throws {}", spelling.class(class)));
        lines.push(format!("{}void {}(){throws} {{", self.visibility(), draft.method));
        let body = Body::lines(draft.case, self.dialect, draft.generics, spelling);
        lines.extend(body.iter().map(|line| format!("    {line}")));
        lines.push("}".into());
        lines
    }

    /// What a test has to declare, if any call outside a lambda has a checked exception.
    fn thrown(&self, case: &Case) -> Option<&'static str> {
        let is_in_lambda =
            |outcome: &Outcome| matches!(outcome, Outcome::Threw(_)) && self.dialect.assert_throws.is_some();
        let steps =
            case.script.steps.iter().zip(&case.outcomes).filter(|(_, outcome)| !is_in_lambda(outcome));
        let declared = steps.filter_map(|(step, _)| self.classes.declared(step.action.member()?));
        let mut checked: Vec<_> = declared.flat_map(|declared| declared.throws).collect();
        checked.retain(|it| {
            !["java/lang/RuntimeException", "java/lang/Error"]
                .iter()
                .any(|free| self.classes.extends(it, free))
        });
        let covers = |parent: &&str| checked.iter().all(|it| self.classes.extends(it, parent));
        ["java/lang/Exception", "java/lang/Throwable"]
            .into_iter()
            .find(covers)
            .filter(|_| !checked.is_empty())
    }
}
