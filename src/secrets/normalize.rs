//! Reduces text to its lower-case letters and digits, with escape sequences decoded.
//! A value then matches whatever quoting, wrapping, case change or comparison bracket it went through.

use std::ops::Range;

/// Stands for an ellipsis, which marks where text was truncated.
pub(super) const ELLIPSIS: char = '…';
const ENTITIES: [&str; 5] = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;"];

#[derive(Default)]
pub(super) struct NormalizedText {
    pub chars: Vec<char>,
    /// For each of `chars`, its bytes in the original text.
    pub spans: Vec<Range<usize>>,
}

pub(super) fn normalize_text(text: &str) -> NormalizedText {
    let (mut normalized, mut start) = (NormalizedText::default(), 0);
    while let Some(first) = text[start..].chars().next() {
        let (decoded, length) = decode_escape(&text[start..]).unwrap_or((first, first.len_utf8()));
        if decoded.is_alphanumeric() || decoded == ELLIPSIS {
            // By way of upper case, so that `ß` matches `SS`.
            let folded = decoded.to_uppercase().flat_map(char::to_lowercase);
            normalized.chars.extend(folded.filter(|c| c.is_alphanumeric() || *c == ELLIPSIS));
            normalized.spans.resize(normalized.chars.len(), start..start + length);
        }
        start += length;
    }
    normalized
}

/// The character of the escape sequence at the start of `text`, and the length of the sequence.
fn decode_escape(text: &str) -> Option<(char, usize)> {
    let parse_hex = |range| u32::from_str_radix(text.get(range)?, 16).ok();
    match text.as_bytes() {
        [b'.', b'.', b'.', ..] => Some((ELLIPSIS, 3)),
        [b'\\', b'u', ..] => Some((char::from_u32(parse_hex(2..6)?).unwrap_or(' '), 6)),
        [b'\\', b'\\' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Some((' ', 2)),
        [b'%', ..] => {
            let byte_count = (parse_hex(1..3)? as u8).leading_ones().max(1) as usize;
            let sequence = text.get(..3 * byte_count)?;
            let decoded = percent_encoding::percent_decode_str(sequence).decode_utf8().ok()?;
            Some((decoded.chars().next()?, sequence.len()))
        }
        [b'&', b'#', ..] => {
            let end = text.bytes().take("&#x10FFFF;".len()).position(|byte| byte == b';')?;
            let code = if text[2..].starts_with('x') { parse_hex(3..end) } else { text[2..end].parse().ok() };
            Some((char::from_u32(code?)?, end + 1))
        }
        [b'&', ..] => ENTITIES.iter().find(|entity| text.starts_with(**entity)).map(|it| (' ', it.len())),
        _ => None,
    }
}
