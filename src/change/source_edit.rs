//! Compares two versions of a source file declaration by declaration,
//! following renamed files, changed imports, and constants that compilers copy into other files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::code_impact::{CHANGED_NAME_MARKER, RemovedCode};
use super::source::{Declaration, Source, words};
use super::trail::Trail;

/// The share of lines that a new file has in common with a deleted one, if it is that one renamed. It is Git's too.
const RENAME_SIMILARITY: f64 = 0.5;

/// A source file that is new, edited, renamed or deleted, or that uses a changed constant.
pub struct SourceEdit {
    /// Today's, unless it is deleted.
    pub path: PathBuf,
    /// Names whose meaning has changed are marked in it, so that the declarations with them differ from `new`.
    pub old: Option<Source>,
    pub new: Option<Source>,
    /// Before the build has run, only its directory and its imports can tell.
    pub looks_like_test: bool,
}

impl SourceEdit {
    /// Lists the declarations that are new or edited.
    pub fn list_added(&self) -> Vec<Declaration<'_>> {
        subtract_declarations(self.new.as_ref(), self.old.as_ref())
    }

    /// Lists the old versions of the declarations that were edited or removed.
    pub fn list_removed(&self) -> Vec<Declaration<'_>> {
        subtract_declarations(self.old.as_ref(), self.new.as_ref())
    }

    /// Whether more than its comments and layout differ.
    pub fn changes_behaviour(&self) -> bool {
        !self.list_added().is_empty() || !self.list_removed().is_empty()
    }

    /// For the code under test. `None` if every call and assignment is still there.
    pub fn find_removed_code(&self) -> Option<RemovedCode> {
        let (old, added, removed) = (self.old.as_ref()?, self.list_added(), self.list_removed());
        let list_uses = |declarations: &[Declaration<'_>]| {
            let members = declarations.iter().filter(|it| it.type_name.is_none());
            members.flat_map(Declaration::list_member_uses).map(str::to_owned).collect()
        };
        let declarations = old.declarations();
        let class_names = declarations
            .iter()
            .flat_map(Declaration::words)
            .chain(old.imports.iter().flat_map(|it| words(it)));
        RemovedCode::new(class_names.map(str::to_owned), list_uses(&removed), list_uses(&added))
    }

    /// For test code. `None` if it has only gained tests, and helpers for those.
    pub fn find_trail(&self) -> Option<Trail> {
        let (old, added, removed) = (self.old.as_ref()?, self.list_added(), self.list_removed());
        // A framework runs an annotated method or a field's initializer for the old tests too, and so may an override.
        let affects_old_tests = |it: &Declaration<'_>| {
            let hides_name = it.list_member_uses().next().is_some_and(|name| old.contains_token(name));
            let may_override = !it.tokens.contains(&"private")
                && !it.tokens.contains(&"static")
                && old.contains_token("extends");
            let is_in_old_class = it.type_name.is_none() && old.contains_token(it.owner);
            is_in_old_class
                && !it.is_test()
                && (it.tokens.contains(&"@") || it.is_initializer() || hides_name || may_override)
        };
        let affects_all = added.iter().any(affects_old_tests) || !removed.iter().all(Declaration::is_test);
        if removed.is_empty() && !affects_all {
            return None;
        }
        let declarations = old.declarations();
        let shared = declarations.iter().filter(|it| affects_all || !it.is_test());
        let package = &self.new.as_ref().unwrap_or(old).package;
        let home = format!("{package}/{}", get_file_stem(&self.path)).trim_start_matches('/').to_owned();
        let is_java = self.path.extension().is_some_and(|it| it == "java");
        Some(Trail::of_source(home, old, &Vec::from_iter(shared.chain(&removed)), is_java))
    }

    /// Makes the declarations that use `name` count as edited.
    fn mark_name(&mut self, name: &str) {
        self.old.iter_mut().for_each(|old| old.replace_token(name, &format!("{name}{CHANGED_NAME_MARKER}")));
    }

    fn mark_changed_imports(&mut self) {
        let Some((old, new)) = self.old.as_ref().zip(self.new.as_ref()) else { return };
        let list_missing = |from: &Source, other: &Source| -> Vec<String> {
            let is_covered =
                |scope: &str| other.imports.contains(&format!("{scope}/*")) || other.package == scope;
            let missing = from
                .imports
                .iter()
                .filter(|it| !other.imports.contains(it))
                .filter_map(|it| it.rsplit_once('/'));
            missing.filter(|(scope, _)| !is_covered(scope)).map(|(_, name)| name.to_owned()).collect()
        };
        let (removed, added) = (list_missing(old, new), list_missing(new, old));
        // With one wildcard in place of another, any name may have changed its meaning.
        let replaces_wildcard = [&removed, &added].iter().all(|names| names.iter().any(|it| it == "*"));
        let class_name = replaces_wildcard.then(|| get_file_stem(&self.path));
        let names = removed.into_iter().chain(added).filter(|name| name != "*").chain(class_name);
        names.for_each(|name| self.mark_name(&name));
    }
}

/// Lists the declarations of `source` that `other` lacks, and all initializers if their order differs.
fn subtract_declarations<'a>(source: Option<&'a Source>, other: Option<&Source>) -> Vec<Declaration<'a>> {
    fn list_shared_initializers<'a>(
        of: &'a [Declaration<'_>],
        other: &[Declaration<'_>],
    ) -> Vec<&'a [&'a str]> {
        let shared = of
            .iter()
            .filter(|it| it.is_initializer() && other.iter().any(|other| other.get_key() == it.get_key()));
        shared.map(|it| &it.tokens[..]).collect()
    }
    let mut declarations = source.map(Source::declarations).unwrap_or_default();
    let others = other.map(Source::declarations).unwrap_or_default();
    let is_reordered =
        list_shared_initializers(&declarations, &others) != list_shared_initializers(&others, &declarations);
    let keys: HashSet<_> = others.iter().map(Declaration::get_key).collect();
    declarations.retain(|it| !keys.contains(&it.get_key()) || is_reordered && it.is_initializer());
    declarations
}

/// Pairs renamed files, and marks the names whose meaning has changed.
/// Each of `all_sources` that uses a changed constant is added, with `create_edit`.
pub fn resolve_edits(
    edits: &mut Vec<SourceEdit>,
    all_sources: &[PathBuf],
    create_edit: impl Fn(PathBuf, Option<&[u8]>) -> SourceEdit,
) {
    follow_renames(edits);
    edits.iter_mut().for_each(SourceEdit::mark_changed_imports);
    let mut marked = HashSet::new();
    loop {
        let list_constants = |edit: &SourceEdit| {
            let get_scope = |it: &Declaration<'_>| it.tokens.contains(&"private").then(|| edit.path.clone());
            let removed = edit.list_removed();
            let names = removed
                .iter()
                .filter_map(|it| Some((words(it.get_inlined_name()?).next()?.to_owned(), get_scope(it))));
            names.collect::<Vec<_>>()
        };
        let mut constants: Vec<_> = edits.par_iter().flat_map_iter(list_constants).collect();
        constants.retain(|constant| marked.insert(constant.clone()));
        if constants.is_empty() {
            return;
        }
        let known: HashSet<_> = edits.iter().map(|edit| edit.path.clone()).collect();
        let read_if_user = |path: &PathBuf| {
            let bytes = fs::read(path).ok()?;
            let mut names = constants.iter().filter(|(_, scope)| scope.is_none()).map(|(name, _)| name);
            names
                .any(|name| memchr::memmem::find(&bytes, name.as_bytes()).is_some())
                .then(|| (path.clone(), bytes))
        };
        let users: Vec<_> =
            all_sources.par_iter().filter(|it| !known.contains(*it)).filter_map(read_if_user).collect();
        edits.extend(users.into_iter().map(|(path, bytes)| create_edit(path, Some(&bytes))));
        for (name, scope) in &constants {
            let in_scope =
                edits.iter_mut().filter(|edit| scope.as_ref().is_none_or(|path| *path == edit.path));
            in_scope.for_each(|edit| edit.mark_name(name));
        }
    }
}

/// Gives each deleted file's old text to the new file that is most similar.
/// Git would do so only for a new file that has been added to its index.
fn follow_renames(edits: &mut Vec<SourceEdit>) {
    let (mut added, mut deleted) = (Vec::new(), Vec::new());
    // The name of a test class decides whether and when it runs, so a renamed test is one removed and one added.
    for (index, edit) in edits.iter().enumerate().filter(|(_, edit)| !edit.looks_like_test) {
        match (&edit.old, &edit.new) {
            (None, Some(new)) => added.push((index, new.list_lines())),
            (Some(old), None) => deleted.push((index, old.list_lines())),
            _ => {}
        }
    }
    let candidates = added.par_iter().flat_map_iter(|(to, new)| {
        let get_similarity =
            |old: &HashSet<_>| old.intersection(new).count() as f64 / old.len().max(new.len()) as f64;
        deleted
            .iter()
            .map(move |(from, old)| (get_similarity(old), *from, *to))
            .filter(|it| it.0 >= RENAME_SIMILARITY)
    });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (_, from, to) in candidates {
        if edits[to].old.is_none() {
            let (old_name, new_name) = (get_file_stem(&edits[from].path), get_file_stem(&edits[to].path));
            edits[to].old = edits[from].old.take();
            edits[to].old.iter_mut().for_each(|old| old.replace_token(&old_name, &new_name));
        }
    }
    edits.retain(|edit| edit.old.is_some() || edit.new.is_some());
}

fn get_file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_edit(old: &str, new: &str) -> SourceEdit {
        let [old, new] = [old, new].map(|text| Some(Source::new(text.as_bytes())));
        let mut edit = SourceEdit { path: "A.java".into(), old, new, looks_like_test: false };
        edit.mark_changed_imports();
        edit
    }

    fn list_added_lines(old: &str, new: &str) -> Vec<usize> {
        create_edit(old, new).list_added().iter().map(|it| *it.lines.start()).collect()
    }

    #[test]
    fn layout_comments_and_the_order_of_methods_are_no_change() {
        let old = "class A { void a() { x(); } void b() {} }";
        assert_eq!(
            list_added_lines(old, "// new\r\nclass A {\r\n void b() {}\r\n void a() {\r\n x(); /* y */ } }"),
            [0; 0]
        );
        assert_eq!(list_added_lines(old, "class A {\nvoid a() { /*\nx();\n*/ }\nvoid b() {} }"), [2]);
    }

    #[test]
    fn imports_and_the_order_of_initializers_can_change_a_declaration() {
        let class = "class A {\nint a = B.next();\nint b = next(); }";
        assert_eq!(list_added_lines(&format!("import x.B; {class}"), &format!("import y.B; {class}")), [2]);
        assert_eq!(
            list_added_lines(&format!("import x.B; {class}"), &format!("import x.*; {class}")),
            [0; 0]
        );
        assert_eq!(list_added_lines(class, "class A {\nint b = next();\nint a = B.next(); }"), [2, 3]);
    }

    #[test]
    fn only_calls_and_assignments_that_are_gone_are_removed_code() {
        let old = "class A { void a() { b(1); b(2); c(3); d = 4; } }";
        let removed = create_edit(old, "class A { void a() { b(1); c(5); } }").find_removed_code().unwrap();
        assert_eq!(removed.member_names, ["b".to_owned(), "d".to_owned()].into());
        assert!(create_edit(old, &old.replace('3', "5")).find_removed_code().is_none());
    }

    #[test]
    fn a_new_fixture_method_may_weaken_old_tests_but_a_new_test_does_not() {
        let old = "class A { @Test void a() { b(); } }";
        let has_trail = |added: &str| {
            create_edit(old, &old.replace("} }", &format!("}} {added} }}"))).find_trail().is_some()
        };
        assert!(!has_trail("@Test void c() { d(); } private void d() {}"));
        assert!(has_trail("@Before void skip() { assumeTrue(false); }"));
    }
}
