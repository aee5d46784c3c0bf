//! Passing over text without lexing it, minding strings and comments.

use wide::u8x16;

/// The offset after the bracket that closes a group, given the offset after the one that opens it.
pub fn group_end(text: &[u8], mut from: usize, open: u8, close: u8) -> Option<usize> {
    let needles = [open, close, b'"', b';', b'/'].map(u8x16::splat);
    let mut depth = 1usize;
    loop {
        let at = find_any(text, from, &needles)?;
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
#[inline]
fn find_any<const N: usize>(text: &[u8], from: usize, needles: &[u8x16; N]) -> Option<usize> {
    let hits = |chunk: [u8; 16]| {
        let chunk = u8x16::from_array(chunk);
        needles.iter().fold(u8x16::splat(0), |hits, needle| hits | chunk.simd_eq(*needle)).to_bitmask()
    };
    let (chunks, rest) = text[from..].as_chunks::<16>();
    let found = |(index, mask): (usize, u32)| (mask != 0).then(|| from + index * 16 + mask.trailing_zeros() as usize);
    chunks.iter().map(|chunk| hits(*chunk)).enumerate().find_map(found).or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        found((chunks.len(), hits(padded)))
    })
}

fn line_comment_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// The offset after a comment, given the offset after its `/*`.
pub fn block_comment_end(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        // As in LLVM, the byte after a star is consumed whatever it is, so `**/` does not close.
        from += memchr::memchr(b'*', &text[from..])? + 2;
        if *text.get(from - 1)? == b'/' {
            return Some(from);
        }
    }
}

/// The offset of the first byte that is neither white space nor in a comment.
pub fn skip_trivia(text: &[u8], mut from: usize) -> usize {
    loop {
        from = match text[from..] {
            [b' ' | b'\t' | b'\r' | b'\n' | 0, ..] => from + 1,
            [b';', ..] => line_comment_end(text, from),
            [b'/', b'*', ..] => block_comment_end(text, from + 2).unwrap_or(text.len()),
            _ => return from,
        };
    }
}

pub fn count_lines(text: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', text).count() as u32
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
    fn an_open_group_has_no_end() {
        for text in ["{ {}", "{ \"}", "{ /* }", "{ /* *"] {
            assert_eq!(group_end(text.as_bytes(), 1, b'{', b'}'), None, "{text}");
        }
    }
}
