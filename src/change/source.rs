//! As much of a Java or Kotlin file as can be told without parsing it:
//! its package and imports, and the declarations of its classes as sequences of tokens.

use std::collections::HashSet;
use std::ops::RangeInclusive;

/// Besides those that end in `Test`.
const TEST_ANNOTATIONS: [&str; 4] = ["TestFactory", "TestTemplate", "Theory", "Property"];

const TYPE_KEYWORDS: [&str; 6] = ["class", "interface", "enum", "record", "object", "trait"];
/// In Kotlin, Groovy and Scala, a declaration with one of these may end without `;` or `}`.
const UNTERMINATED_KEYWORDS: [&str; 7] = ["fun", "val", "var", "def", "class", "object", "typealias"];
/// At the start of a line, these begin the next declaration, as do `UNTERMINATED_KEYWORDS`.
const MODIFIERS: &str = "@ private protected internal public override abstract open const lateinit inline suspend \
    operator infix data enum sealed interface companion init";
const CONSTANT_TYPES: &str = "const boolean byte char short int long float double String";

pub struct Source {
    /// With `/` between its parts, as are the imports.
    pub package: String,
    pub imports: Vec<String>,
    /// All others.
    tokens: Vec<Token>,
}

/// A word, a literal or one other character. Comments have none.
struct Token {
    text: String,
    /// From 1.
    line: usize,
}

/// A class's header, a field, a method or an initializer.
pub struct Declaration<'a> {
    /// The simple name of the enclosing class. It is empty at the top level.
    pub owner: &'a str,
    pub tokens: Vec<&'a str>,
    /// For a class's header, they span the whole class.
    pub lines: RangeInclusive<usize>,
    /// The simple name of the class, if it is a header.
    pub type_name: Option<&'a str>,
    /// The index in `tokens` of the `=` that starts an initializer or an expression body.
    assignment: Option<usize>,
}

impl Source {
    pub fn new(bytes: &[u8]) -> Source {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let mut source = Source { package: String::new(), imports: Vec::new(), tokens: Vec::new() };
        let mut tokens = tokens(&text).into_iter().peekable();
        while let Some(first) = tokens.next() {
            if first.text != "package" && first.text != "import" {
                source.tokens.push(first);
                continue;
            }
            let rest = std::iter::from_fn(|| tokens.next_if(|it| it.line == first.line && it.text != ";"));
            let rest: Vec<_> = rest.map(|it| it.text).filter(|it| it != "static" && it != ".").collect();
            let path = rest.split(|it| it == "as").next().unwrap_or_default().join("/").replace('`', "");
            tokens.next_if(|it| it.text == ";");
            if first.text == "package" { source.package = path } else { source.imports.push(path) }
        }
        source
    }

    /// Returns the tokens of each line that has any.
    pub fn list_lines(&self) -> HashSet<Vec<&str>> {
        let lines = self.tokens.chunk_by(|one, other| one.line == other.line);
        lines.map(|tokens| tokens.iter().map(|it| &*it.text).collect()).collect()
    }

    pub fn contains_token(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.text == text)
    }

    pub fn replace_token(&mut self, old_text: &str, new_text: &str) {
        self.tokens.iter_mut().filter(|it| it.text == old_text).for_each(|it| it.text = new_text.to_owned());
    }

    /// Returns the contents of its string literals.
    pub fn list_strings(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|it| it.text.starts_with('"')).map(|it| it.text.trim_matches('"'))
    }

    pub fn declarations(&self) -> Vec<Declaration<'_>> {
        let (mut declarations, mut open_types) = (Vec::<Declaration<'_>>::new(), Vec::<usize>::new());
        let mut rest = &self.tokens[..];
        while let Some(first) = rest.first() {
            if first.text == "}" || first.text == ";" {
                if let Some(index) = open_types.pop_if(|_| first.text == "}") {
                    declarations[index].lines = *declarations[index].lines.start()..=first.line;
                }
                rest = &rest[1..];
                continue;
            }
            let owner = open_types.last().and_then(|&index| declarations[index].type_name);
            let declaration = Declaration::parse(rest, owner.unwrap_or_default());
            rest = &rest[declaration.tokens.len()..];
            if declaration.type_name.is_some() && declaration.tokens.last() == Some(&"{") {
                open_types.push(declarations.len());
            }
            declarations.push(declaration);
        }
        declarations
    }
}

impl<'a> Declaration<'a> {
    /// Parses the declaration at the start of `tokens`, which must not be empty.
    fn parse(tokens: &'a [Token], owner: &'a str) -> Declaration<'a> {
        let (mut depth, mut length) = (0usize, 0);
        let (mut type_name, mut assignment, mut is_unterminated) = (None, None, false);
        for (index, token) in tokens.iter().enumerate() {
            let (text, previous) = (&*token.text, index.checked_sub(1).map(|it| &tokens[it]));
            if let (0, Some(previous)) = (depth, previous) {
                let is_keyword =
                    UNTERMINATED_KEYWORDS.contains(&text) && !matches!(&*previous.text, "." | ":");
                let is_first_word =
                    previous.line < token.line && (is_keyword || contains_word(MODIFIERS, text));
                if text == "}" || is_unterminated && is_first_word {
                    break;
                }
            }
            length += 1;
            if depth == 0 {
                let next = tokens.get(index + 1).map_or("", |it| &*it.text);
                let is_name = |text: &str| {
                    text == "{" || text.starts_with(is_in_word) && !TYPE_KEYWORDS.contains(&text)
                };
                is_unterminated |= UNTERMINATED_KEYWORDS.contains(&text);
                assignment = assignment.or((text == "=").then_some(index));
                if TYPE_KEYWORDS.contains(&text) && assignment.is_none() && is_name(next) {
                    type_name = type_name.or(Some(next));
                }
                if text == ";" || text == "{" && type_name.is_some() {
                    break;
                }
            }
            match text {
                "(" | "{" => depth += 1,
                ")" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            // An initializer goes on after a brace, and so does a list of enum constants.
            let continues = assignment.is_some() || tokens.get(index + 1).is_some_and(|it| it.text == ",");
            if text == "}" && depth == 0 && !continues {
                break;
            }
        }
        let lines = tokens[0].line..=tokens[length - 1].line;
        let tokens = tokens[..length].iter().map(|it| &*it.text).collect();
        Declaration { owner, tokens, lines, type_name, assignment }
    }

    /// What is equal in two versions of an unchanged declaration.
    pub fn get_key(&self) -> (&'a str, &[&'a str]) {
        (self.owner, &self.tokens)
    }

    /// Whether it is a test method, by its annotation or by its name in JUnit 3.
    pub fn is_test(&self) -> bool {
        let head: Vec<_> = self.tokens.iter().take_while(|it| **it != "{").collect();
        let marks = |pair: &[&&str]| {
            is_test_annotation(pair[1]) && ["@", "."].contains(pair[0])
                || *pair[0] == "void" && pair[1].starts_with("test")
        };
        self.type_name.is_none() && head.windows(2).any(marks)
    }

    /// Whether it runs when its class or an instance is initialized, so that its position matters.
    pub fn is_initializer(&self) -> bool {
        self.assignment.is_some() && !self.tokens.contains(&"fun")
            || matches!(self.tokens[..], ["{", ..] | ["static" | "init", "{", ..])
    }

    /// The name of a field or function whose definition compilers copy into the code that uses it.
    pub fn get_inlined_name(&self) -> Option<&'a str> {
        if let Some(start) = self.tokens.windows(2).position(|pair| pair == ["inline", "fun"]) {
            return self.tokens[start..].windows(2).find(|pair| pair[1] == "(").map(|pair| pair[0]);
        }
        let head = &self.tokens[..self.assignment?];
        let name =
            head.iter().position(|it| *it == "val").map_or(head.last(), |index| head.get(index + 1))?;
        // The fields of an interface need no modifier.
        let is_final =
            head.contains(&"final") || head.contains(&"const") || !name.contains(char::is_lowercase);
        (is_final && head.iter().any(|it| contains_word(CONSTANT_TYPES, it))).then_some(name)
    }

    /// The names that it declares as methods, calls, or assigns to.
    pub fn list_member_uses(&self) -> impl Iterator<Item = &'a str> {
        let is_use = |index: usize| {
            matches!(
                self.tokens[index + 1..],
                ["(" | "{", ..] | ["<", ">", ..] | ["+", "+", ..] | ["-", "-", ..] | ["+" | "-", "=", ..]
            ) || matches!(self.tokens[index + 1..], ["=", next, ..] if next != "=")
                || matches!(self.tokens[..index], [.., ":", ":"] | [.., "new"])
        };
        let uses = self.tokens.iter().enumerate().filter(move |(index, _)| is_use(*index));
        uses.map(|(_, token)| *token).filter(|token| token.starts_with(is_in_word))
    }

    /// Those in its strings too.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().copied().flat_map(words)
    }
}

pub fn is_test_annotation(simple_name: &str) -> bool {
    simple_name.ends_with("Test") || TEST_ANNOTATIONS.contains(&simple_name)
}

/// `list` is separated by spaces.
fn contains_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// A `$` parts two words, as in `Outer$Inner`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let through =
            |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let (length, counts) = match first {
            '/' if rest.starts_with("//") => (through(2, "\n"), false),
            '/' if rest.starts_with("/*") => (through(2, "*/"), false),
            '"' if rest.starts_with("\"\"\"") => (through(3, "\"\"\""), true),
            '"' | '\'' | '`' => (quoted_length(rest, first), true),
            _ if is_in_word(first) => (rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        let (token, after) = rest.split_at(length);
        tokens.extend(counts.then(|| Token { text: token.to_owned(), line }));
        (rest, line) = (after, line + token.matches('\n').count());
    }
    tokens
}

/// It ends with its line at the latest.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\n' => return at,
            _ if c == quote && !is_escaped => return at + 1,
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> Source {
        Source::new(text.as_bytes())
    }

    #[test]
    fn the_package_and_imports_are_found_behind_comments_and_annotations() {
        let kotlin = source(
            "\u{feff}/* package no */\r\n@file:JvmName(\"X\")\r\npackage a.`in`.ü\r\nimport b.C as D\r\nfun f() = 1",
        );
        assert_eq!((&*kotlin.package, &kotlin.imports[..]), ("a/in/ü", &["b/C".to_owned()][..]));
        let java = source("package a.b; import static c.D.*; class E { String s = \"package f\"; }");
        assert_eq!((&*java.package, &java.imports[..]), ("a/b", &["c/D/*".to_owned()][..]));
    }

    #[test]
    fn declarations_have_their_owner_and_lines_in_java_and_kotlin() {
        let describe = |text: &str| {
            let source = source(text);
            let describe = |it: &Declaration<'_>| format!("{} {:?}", it.owner, it.lines);
            source.declarations().iter().map(describe).collect::<Vec<_>>()
        };
        let java =
            "class A {\nint[] a = {1,\n2};\n@X({1})\nvoid b() { c(() -> {}); }\nenum D { E {}, F;\n}\n}";
        assert_eq!(describe(java), [" 1..=8", "A 2..=3", "A 4..=5", "A 6..=7", "D 6..=6"]);
        let kotlin = "data class A(val a: Int)\nclass B {\nval c = 1\nprivate fun d() =\nc.let { it }\n.inc()\n}\nfun e() {}";
        assert_eq!(describe(kotlin), [" 1..=1", " 2..=7", "B 3..=3", "B 4..=6", " 8..=8"]);
    }

    #[test]
    fn only_constants_and_inline_functions_are_inlined() {
        let class = source(
            "class A { static final int fee = 1; int size = 2; String NAME = \"\"; final List<A> ALL = of();
             const val LIMIT: Int = 3
             inline fun <T> twice(x: T) = x }",
        );
        let names: Vec<_> = class.declarations().iter().filter_map(Declaration::get_inlined_name).collect();
        assert_eq!(names, ["fee", "NAME", "LIMIT", "twice"]);
    }

    #[test]
    fn a_class_falls_into_its_tests_and_other_declarations() {
        let class = source(
            "@SpringBootTest class ATest { int testData = 1; @ParameterizedTest @Values({1, 2}) void a() { if (x) { y(\"}\"); } }
             @Before void setUp() {} public void testB() {} }",
        );
        let tests: Vec<_> = class.declarations().iter().map(Declaration::is_test).collect();
        assert_eq!(tests, [false, false, true, false, true]);
    }
}
