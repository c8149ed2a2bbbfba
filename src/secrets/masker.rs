//! Finds known values in text: whole or in fragments, plain or encoded.
//! Both sides are normalized, and an index of their shortest fragments keeps the search linear.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::MASK;
use super::classify::{MIN_MASKED_LENGTH, Sensitivity};
use super::collector::Collector;
use super::normalize::{ELLIPSIS, NormalizedText, normalize_text};

/// A fragment of this many characters is masked wherever it occurs.
const LONG_FRAGMENT_LENGTH: usize = 12;
/// The JVM and its launcher print this, a variable's name, a colon, and the variable's whole value.
const OPTIONS_ECHO: &str = "Picked up ";

struct Pattern {
    chars: Vec<char>,
    /// A shorter match counts only if each of its ends is an end of the value or a truncation mark.
    min_fragment_length: usize,
    /// The punctuation at the value's ends, which normalization drops. Next to a match it is masked too.
    punctuation: Vec<u8>,
}

pub(super) struct Masker {
    patterns: Vec<Pattern>,
    /// The index of the pattern, and the offset in it, of each occurrence.
    fragment_index: HashMap<[char; MIN_MASKED_LENGTH], Vec<(usize, usize)>>,
    /// Also matched verbatim: normalization drops punctuation, and decodes a `\` or `%` before a value with its start.
    literals: Vec<String>,
}

impl Masker {
    pub fn new(collector: &Collector) -> Masker {
        let mut masker =
            Masker { patterns: Vec::new(), fragment_index: HashMap::new(), literals: Vec::new() };
        for (value, &sensitivity) in collector.values.iter().filter(|(_, it)| **it > Sensitivity::Short) {
            let is_punctuation = |byte: &u8| byte.is_ascii_punctuation();
            let (leading, trailing) =
                (value.bytes().take_while(is_punctuation), value.bytes().rev().take_while(is_punctuation));
            let punctuation = Vec::from_iter(leading.chain(trailing));
            // Its own `%`, `\` and `&` are escaped in turn. A JVM in the POSIX locale loses all but ASCII.
            let spellings = [
                value,
                &value.replace('\\', " "),
                &value.replace(['%', '\\', '&'], " "),
                &value.replace(|c: char| !c.is_ascii(), " "),
            ];
            for chars in BTreeSet::from(spellings.map(|spelling| normalize_text(spelling).chars)) {
                let min_fragment_length = match sensitivity {
                    Sensitivity::Likely => (chars.len() * 3 / 4).clamp(6, 8),
                    // A mutant's index is often off by one at either end.
                    _ => chars.len().saturating_sub(2).clamp(7, LONG_FRAGMENT_LENGTH),
                };
                masker.add_pattern(Pattern { chars, min_fragment_length, punctuation: punctuation.clone() });
            }
            for encoded in encode_bytes(value.as_bytes()) {
                let chars = normalize_text(&encoded).chars;
                let min_fragment_length = chars.len().clamp(5, 2 * LONG_FRAGMENT_LENGTH);
                masker.add_pattern(Pattern { chars, min_fragment_length, punctuation: Vec::new() });
            }
            if value.len() >= 8 || !value.chars().all(char::is_alphanumeric) {
                masker.literals.push(value.clone());
            }
        }
        masker
    }

    fn add_pattern(&mut self, pattern: Pattern) {
        for (offset, fragment) in pattern.chars.array_windows().enumerate() {
            self.fragment_index.entry(*fragment).or_default().push((self.patterns.len(), offset));
        }
        self.patterns.push(pattern);
    }

    /// The byte ranges of `text` to mask, in any order. They may overlap.
    pub fn find_ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = find_echoed_options(text).collect();
        for literal in &self.literals {
            ranges.extend(text.match_indices(literal).map(|(start, _)| start..start + literal.len()));
        }
        let normalized = normalize_text(text);
        let NormalizedText { chars, spans } = &normalized;
        for (start, fragment) in chars.array_windows::<MIN_MASKED_LENGTH>().enumerate() {
            for &(pattern_index, offset) in self.fragment_index.get(fragment).into_iter().flatten() {
                let pattern = &self.patterns[pattern_index];
                // The match that starts one character earlier covers this one.
                if start > 0 && offset > 0 && chars[start - 1] == pattern.chars[offset - 1] {
                    continue;
                }
                let length =
                    chars[start..].iter().zip(&pattern.chars[offset..]).take_while(|(a, b)| a == b).count();
                let ends = [offset == 0, offset + length == pattern.chars.len()];
                if length >= pattern.min_fragment_length
                    || is_delimited(text, &normalized, start..start + length, ends)
                {
                    let range = spans[start].start..spans[start + length - 1].end;
                    ranges.push(extend_range(text, range, &pattern.punctuation));
                }
            }
        }
        ranges
    }
}

/// Whether each end of a match is a word boundary at an end of the value, or a truncation mark.
/// JUnit's `ComparisonFailure` truncates with `...`, and separates the common prefix and suffix with `[` and `]`.
fn is_delimited(text: &str, normalized: &NormalizedText, range: Range<usize>, ends: [bool; 2]) -> bool {
    let NormalizedText { chars, spans } = normalized;
    let (start, end) = (spans[range.start].start, spans[range.end - 1].end);
    let previous = range.start.checked_sub(1);
    let is_start_truncated = previous.is_some_and(|it| chars[it] == ELLIPSIS) || text[..start].ends_with(']');
    let is_end_truncated = chars.get(range.end) == Some(&ELLIPSIS) || text[end..].starts_with('[');
    (is_start_truncated || ends[0] && previous.is_none_or(|it| spans[it].end < start))
        && (is_end_truncated || ends[1] && spans.get(range.end).is_none_or(|next| end < next.start))
}

/// Adds the neighbouring characters that are in `punctuation`, plain or escaped.
fn extend_range(text: &str, Range { mut start, mut end }: Range<usize>, punctuation: &[u8]) -> Range<usize> {
    let list_spellings = |&byte: &u8| {
        [format!("%{byte:02X}"), format!("%{byte:02x}"), format!("\\{}", byte as char), (byte as char).into()]
    };
    let spellings: Vec<_> = punctuation.iter().flat_map(list_spellings).collect();
    for _ in punctuation {
        start -= spellings.iter().find(|it| text[..start].ends_with(*it)).map_or(0, String::len);
        end += spellings.iter().find(|it| text[end..].starts_with(*it)).map_or(0, String::len);
    }
    start..end
}

/// Hexadecimal, Java's `Arrays.toString`, and Base64 at each of the three offsets in a longer input.
fn encode_bytes(bytes: &[u8]) -> impl Iterator<Item = String> {
    let base64 = (0..3).map(|offset: usize| {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..offset], bytes].concat());
        // The characters at both ends also depend on the neighbouring bytes.
        encoded[(offset * 4).div_ceil(3)..(offset + bytes.len()) * 4 / 3].to_owned()
    });
    let hexadecimal = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let decimal = bytes.iter().map(|byte| byte.cast_signed().to_string()).collect();
    base64.chain([hexadecimal, decimal])
}

/// The values in lines such as `Picked up JAVA_TOOL_OPTIONS: -Dx=1`.
pub(super) fn find_echoed_options(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(OPTIONS_ECHO).filter_map(|(start, _)| {
        let line = text[start..].lines().next()?;
        let (name, value) = line[OPTIONS_ECHO.len()..].split_once(": ")?;
        name.ends_with("_OPTIONS").then(|| start + line.len() - value.len()..start + line.len())
    })
}

/// Overlapping and adjacent ranges become one mask.
pub(super) fn replace_ranges(text: &str, mut ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    ranges.sort_unstable_by_key(|range| range.start);
    let (mut masked, mut masked_end) = (String::new(), None);
    for range in ranges {
        if masked_end.is_none_or(|end| end < range.start) {
            masked.extend([&text[masked_end.unwrap_or(0)..range.start], MASK]);
        }
        masked_end = masked_end.max(Some(range.end));
    }
    masked_end.map_or(text.into(), |end| (masked + &text[end..]).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn mask(name: &str, value: &str, text: &str) -> String {
        let mut collector = Collector::default();
        collector.add_value(name, value);
        replace_ranges(text, Masker::new(&collector).find_ranges(text)).into_owned()
    }

    #[test]
    fn an_encoded_value_is_masked() {
        for encoded in [
            "fäke/pa\"ss wörd",
            "FÄKE/PA\"SS WÖRD",
            "f%C3%A4ke%2Fpa%22ss+w%C3%B6rd",
            "f%c3%a4ke/pa%22ss%20w%c3%b6rd",
            r#"f\u00e4ke\/pa\"ss w\u00f6rd"#,
            "f&#228;ke/pa&quot;ss w&#xF6;rd",
            "f??ke/pa\"ss w??rd",
            "f, ä, k, e, /, p, a, \", s, s,  , w, ö, r, d",
            "66c3a46b652f70612273732077c3b67264",
        ] {
            assert_eq!(mask("x", "fäke/pa\"ss wörd", &format!("bad <{encoded}>")), "bad <***>", "{encoded}");
        }
        assert_eq!(mask("x", r"fake%41\nvalue", r"fake%2541%5Cnvalue, fake%41\\nvalue"), "***, ***");
        assert_eq!(mask("pw", "fake", "[102, 97, 107, 101]"), "[***]");
        assert_eq!(mask("pw", "fakeword", "Basic YXBwOmZha2V3b3Jk"), "Basic YXBwOm***");
    }

    #[test]
    fn a_truncated_or_compacted_value_is_masked() {
        let value = "made-up-value-for-a-test";
        assert_eq!(mask("x", value, "bad URL made-up..."), "bad URL ***...");
        assert_eq!(
            mask("x", value, "expected:<...a-test[1]> but was:<made[]>"),
            "expected:<...***[1]> but was:<***[]>"
        );
        assert_eq!(mask("x", value, "was:<made-[up-value]-for-a-test>"), "was:<***>");
        assert_eq!(mask("x", value, "was:<ade-up-value-for-a-tes>"), "was:<***>");
    }

    #[test]
    fn punctuation_and_lines_of_a_value_are_masked() {
        assert_eq!(mask("pw", "$#!%&*", "got $#!%&* here"), "got *** here");
        assert_eq!(mask("x", "#fa ke/Value&!", "got %23fa+ke%2FValue%26%21, a ke/Value&!"), "got ***, ***");
        assert_eq!(mask("pw", "!fake!!", "got !fake!! here"), "got *** here");
        assert_eq!(
            mask("x", "fake one\nfake two", r"got fake one\nfake two, then fake two"),
            "got ***, then ***"
        );
    }

    #[test]
    fn ordinary_words_that_resemble_a_value_are_kept() {
        let text = "the product of a latest value";
        assert_eq!(mask("x", "production", text), text);
        assert_eq!(mask("pw", "test", text), text);
        assert_eq!(mask("x", "made-up-value-for-a-test", text), text);
    }

    #[test]
    fn the_options_that_a_jvm_echoes_are_masked_whole() {
        let text = "NOTE: Picked up JDK_JAVA_OPTIONS: -Dx=1 -Dy=2\r\nPicked up parcel: 7";
        assert_eq!(mask("", "", text), "NOTE: Picked up JDK_JAVA_OPTIONS: ***\r\nPicked up parcel: 7");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_password_survives_in_any_text(
            value in "[a-z][ -~äЖ]{8,20}[0-9]",
            before in r"(\PC|[%\\&#;.u0-9]){0,12}",
            after in r"(\PC|[%\\&#;.u0-9]){0,12}",
        ) {
            let masked = mask("pw", &value, &format!("{before}{value}{after}"));
            prop_assert!(!masked.contains(&value), "{masked}");
        }
    }
}
