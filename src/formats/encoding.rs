//! Bytes to text, however an editor saved them.

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Stray bytes are taken as Latin-1.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8_or_latin1(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // These files begin with ASCII, so a zero byte beside it gives UTF-16 away.
        [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes),
    }
}

fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    String::from_utf16_lossy(&units)
}

/// `text` in the encoding of `original`, with each of its characters as the very bytes that it had
/// there. `None` if decoding lost some.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let encode = |text: &str| {
        let wide = |mark: &[u8], unit: fn(u16) -> [u8; 2]| {
            mark.iter().copied().chain(text.encode_utf16().flat_map(unit)).collect()
        };
        match original {
            [0xEF, 0xBB, 0xBF, rest @ ..] => [&original[..3], &narrow_like(rest, text)].concat(),
            [0xFF, 0xFE, ..] => wide(&original[..2], u16::to_le_bytes),
            [0xFE, 0xFF, ..] => wide(&original[..2], u16::to_be_bytes),
            [1..=127, 0, ..] => wide(&[], u16::to_le_bytes),
            [0, 1..=127, ..] => wide(&[], u16::to_be_bytes),
            _ => narrow_like(original, text),
        }
    };
    (encode(&decode_text(original)) == original).then(|| encode(text))
}

/// A file may mix UTF-8 and Latin-1. Edits are in ASCII, so its other characters come in the same order.
fn narrow_like(original: &[u8], text: &str) -> Vec<u8> {
    let unusual = original.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().filter(|character| !character.is_ascii()).map(|character| (character, false));
        valid.chain(chunk.invalid().iter().map(|&byte| (char::from(byte), true)))
    });
    let (mut unusual, mut bytes) = (unusual.peekable(), Vec::new());
    for character in text.chars() {
        match unusual.next_if(|&(next, _)| next == character) {
            Some((_, true)) => bytes.push(character as u8),
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
