//! Passing over text without lexing it, minding strings and comments.

use std::ops::Range;

use wide::u8x16;

/// The offset after the bracket that closes a group, given the offset after the one that opens it.
pub fn group_end(text: &[u8], mut from: usize, open: u8, close: u8) -> Option<usize> {
    let mut depth = 1usize;
    loop {
        let at = find_any(text, from, [open, close, b'"', b';', b'/'])?;
        from = match text[at] {
            b'"' => at + memchr::memchr(b'"', &text[at + 1..])? + 2,
            b';' => line_comment_end(text, at),
            b'/' if text.get(at + 1) == Some(&b'*') => block_comment_end(text, at + 2)?,
            byte if byte == close && depth == 1 => return Some(at + 1),
            byte => {
                depth = depth + usize::from(byte == open) - usize::from(byte == close);
                at + 1
            }
        };
    }
}

/// The offset of the first of `needles` from `from` on. `memchr` stops at three needles, hence our own loop.
#[inline(always)]
fn find_any<const N: usize>(text: &[u8], from: usize, needles: [u8; N]) -> Option<usize> {
    let hits = |bytes: u8x16| {
        needles
            .iter()
            .fold(u8x16::splat(0), |hits, needle| {
                hits | bytes.simd_eq(u8x16::splat(*needle))
            })
            .to_bitmask()
    };
    let mut at = from;
    while let Some(pair) = text.get(at..).and_then(<[u8]>::first_chunk::<32>) {
        let mask = hits(window(pair, 0)) | hits(window(pair, 16)) << 16;
        if mask != 0 {
            return Some(at + mask.trailing_zeros() as usize);
        }
        at += 32;
    }
    let found = |at: usize, mask: u32| (mask != 0).then(|| at + mask.trailing_zeros() as usize);
    (at..text.len())
        .step_by(16)
        .find_map(|at| found(at, hits(window(text, at))))
}

fn line_comment_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// The offset after a comment, given the offset after its `/*`.
fn block_comment_end(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        // As in LLVM, the byte after a star is consumed whatever it is, so `**/` does not close.
        from += memchr::memchr(b'*', &text[from..])? + 2;
        if *text.get(from - 1)? == b'/' {
            return Some(from);
        }
    }
}

/// The offset of the first byte that is neither white space nor in a comment, or of a comment that never ends.
pub fn skip_trivia(text: &[u8], mut from: usize) -> usize {
    loop {
        from = match text[from..] {
            [b' ' | b'\t' | b'\r' | b'\n' | 0, ..] => from + 1,
            [b';', ..] => line_comment_end(text, from),
            [b'/', b'*', ..] => match block_comment_end(text, from + 2) {
                Some(end) => end,
                None => return from,
            },
            _ => return from,
        };
    }
}

/// The line breaks in a part of the text. Most parts are one short line.
#[inline]
pub fn count_lines(text: &[u8], part: Range<usize>) -> u32 {
    if part.len() > 256 {
        // The compiler turns a sum of bytes into vector code, which is twice as fast as `memchr` is at counting.
        let in_chunk = |chunk: &[u8; 128]| chunk.iter().fold(0, |count, &byte| count + u8::from(byte == b'\n'));
        let (chunks, rest) = text[part.clone()].as_chunks();
        let whole: u32 = chunks.iter().map(|chunk| u32::from(in_chunk(chunk))).sum();
        return whole + count_lines(text, part.end - rest.len()..part.end);
    }
    let breaks = |at: usize| window(text, at).simd_eq(u8x16::splat(b'\n')).to_bitmask();
    // Most parts are one instruction. Looking at 64 bytes at once spares a loop whose length is hard to predict.
    let mut count = 0;
    for start in part.clone().step_by(64) {
        let mut mask = 0;
        for quarter in 0..4 {
            mask |= u64::from(breaks(start + 16 * quarter)) << (16 * quarter);
        }
        let beyond_end = 64usize.saturating_sub(part.end - start);
        count += (mask << beyond_end).count_ones();
    }
    count
}

/// How long the bare name is that `text` starts with. Mangled names run to hundreds of bytes.
pub fn name_length(text: &[u8]) -> usize {
    let others = |at: usize| {
        let bytes = window(text, at);
        let within =
            |bytes: u8x16, low: u8, high: u8| bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(bytes);
        let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
        let signs = within(bytes, b'-', b'.') | bytes.simd_eq(u8x16::splat(b'_')) | bytes.simd_eq(u8x16::splat(b'$'));
        !(letters | within(bytes, b'0', b'9') | signs).to_bitmask() as u16
    };
    (0..)
        .step_by(16)
        .map(|at| (at, others(at)))
        .find(|(_, mask)| *mask != 0)
        .map_or(0, |(at, mask)| at + mask.trailing_zeros() as usize)
}

/// The next byte that starts a name, a number with a sigil or a string, outside comments.
#[inline]
pub fn next_sigil(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let at = find_any(text, from, *b"@%!#$\";/")?;
        match text[at] {
            b';' => from = line_comment_end(text, at),
            b'/' if text.get(at + 1) == Some(&b'*') => from = block_comment_end(text, at + 2)?,
            b'/' => from = at + 1,
            _ => return Some(at),
        }
    }
}

/// A part of the text as a number, unless it has over 15 bytes. Equal parts have equal numbers.
#[inline]
pub fn packed(text: &[u8], part: Range<usize>) -> Option<u128> {
    let length = part.len();
    let bytes = u128::from_le_bytes(window(text, part.start).to_array());
    (length < 16).then(|| bytes & ((1 << (8 * length)) - 1) | (length as u128) << 120)
}

/// The 16 bytes from `at` on, with zeros past the end.
#[inline]
fn window(text: &[u8], at: usize) -> u8x16 {
    let rest = text.get(at..).unwrap_or_default();
    u8x16::from_array(rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        let text = b"{ \"}\" ; }\n /* } **/ } */ { 0123456789abcdef } } rest";
        assert_eq!(group_end(text, 1, b'{', b'}'), Some(text.len() - " rest".len()));
    }

    #[test]
    fn lines_and_names_are_measured_at_every_length() {
        let text = b"ab\nA-z.$_09\n\n0123456789abcdefghijklmnopqrstuvwxyz@\n`{[/:x";
        for start in 0..text.len() {
            let name = text[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"-.$_".contains(byte));
            assert_eq!(name_length(&text[start..]), name.count());
            for end in start..=text.len() {
                assert_eq!(
                    count_lines(text, start..end) as usize,
                    text[start..end].iter().filter(|&&byte| byte == b'\n').count()
                );
            }
        }
    }

    #[test]
    fn an_open_group_has_no_end() {
        for text in ["{ {}", "{ \"}", "{ /* }", "{ /* *"] {
            assert_eq!(group_end(text.as_bytes(), 1, b'{', b'}'), None, "{text}");
        }
    }
}
