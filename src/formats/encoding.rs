//! Decodes a file's bytes, and encodes edited text so that the rest of the file keeps its bytes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::char::REPLACEMENT_CHARACTER;

/// Decodes UTF-8, or UTF-16 if a byte order mark says so. A malformed sequence, such as an accented Latin-1 letter,
/// becomes U+FFFD.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// Encodes `text`, an edited copy of the decoded `original`, with the same encoding and byte order mark.
/// `None` if that would change bytes which the edit did not touch.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (mark, body) = original.split_at(mark_length);
    // encoding_rs has no encoder for UTF-16.
    let encode = |text: &str| {
        let encoded: Vec<u8> = if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            restore_malformed_bytes(body, text)?
        };
        Some([mark, &encoded].concat())
    };
    if encode(&decode_text(original))? == original { encode(text) } else { None }
}

/// `text` as UTF-8, with each U+FFFD turned back into the bytes that it replaced in `original`. They are matched in
/// order, so it is `None` if an edit added or removed one.
fn restore_malformed_bytes(original: &[u8], text: &str) -> Option<Vec<u8>> {
    if str::from_utf8(original).is_ok() {
        return Some(text.into());
    }
    let mut pieces = text.split(REPLACEMENT_CHARACTER);
    let mut bytes = Vec::from(pieces.next()?);
    for chunk in original.utf8_chunks() {
        let literal = chunk.valid().matches(REPLACEMENT_CHARACTER).map(str::as_bytes);
        for replaced in literal.chain([chunk.invalid()]).filter(|replaced| !replaced.is_empty()) {
            bytes.extend(replaced);
            bytes.extend(pieces.next()?.bytes());
        }
    }
    pieces.next().is_none().then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_latin_1_bytes_among_utf_8() {
        let file =
            |value: &str| [b"// \xFC\xDF \xE9\xB0 ", "é \u{FFFD}\n".as_bytes(), value.as_bytes(), b" //\xE9"].concat();
        let edited = decode_text(&file("a: 1")).replace("a: 1", "a: 2.5");
        assert_eq!(encode_like(&file("a: 1"), &edited), Some(file("a: 2.5")));
    }

    #[test]
    fn an_edit_that_would_misplace_a_latin_1_byte_is_refused() {
        assert_eq!(encode_like(b"a: \"\xFC\" // \xE9", "a: 1 // \u{FFFD}"), None);
    }
}
