//! The escapes of LLVM strings: `\XX` and `\\`. Any other backslash stands for itself.

use std::borrow::Cow;

/// The bytes that an escaped string stands for.
pub fn unescape(escaped: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', escaped).is_none() {
        return Cow::Borrowed(escaped);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(escaped.len());
    let mut rest = escaped;
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Appends `bytes` as they are written between quotes. LLVM before 10 wrote a backslash in hexadecimal.
pub fn escape(bytes: &[u8], hex_backslash: bool, out: &mut Vec<u8>) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    // Without an early exit, the check is vectorised.
    if bytes.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        return out.extend_from_slice(bytes);
    }
    for &byte in bytes {
        match byte {
            b'\\' if !hex_backslash => out.extend_from_slice(br"\\"),
            _ if is_plain(byte) => out.push(byte),
            _ => escape_byte(byte, out),
        }
    }
}

/// Appends `\XX`.
pub fn escape_byte(byte: u8, out: &mut Vec<u8>) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    out.extend_from_slice(&[b'\\', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]);
}

/// Bytes as text for a message or a report.
pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_escapes_exist() {
        assert_eq!(*unescape(br"f\6Fo\\\n\4"), *br"foo\\n\4");
    }

    #[test]
    fn every_byte_survives() {
        let bytes: Vec<u8> = (0..=255).collect();
        let mut escaped = Vec::new();
        escape(&bytes, false, &mut escaped);
        assert!(!escaped.contains(&b'"'));
        assert_eq!(*unescape(&escaped), *bytes);
    }
}
