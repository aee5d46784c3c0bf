//! What kind of file an input is, and how its text is encoded.

use std::borrow::Cow;

use super::lexer::Lexer;
use crate::error::{Error, ErrorKind};

pub const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// `bytes` without a byte order mark, and as UTF-8 if the mark says UTF-16. Nothing else is changed.
pub fn plain_text(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let unit = match bytes {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return Ok(Cow::Borrowed(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes))),
    };
    let (pairs, odd) = bytes[2..].as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().map(|pair| unit(*pair))).collect();
    match text {
        Ok(text) if odd.is_empty() => Ok(Cow::Owned(text.into_bytes())),
        _ => Err(Error::new(
            ErrorKind::Format,
            "starts as UTF-16, but is broken or cut off",
        )),
    }
}

/// Refuses the formats that people mistake for textual IR, and says what to run instead.
pub fn refuse_other_formats(bytes: &[u8]) -> Result<(), Error> {
    let other = |advice: &str| Err(Error::new(ErrorKind::Format, advice));
    match bytes {
        [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => {
            other("is SPIR-V, not LLVM IR; run `llvm-spirv -r` and then `llvm-dis` on it first")
        }

        _ if is_offload_bundle(bytes) => other(
            "is an offload bundle that does not start with its first marker; take it apart with `clang-offload-bundler` first",
        ),
        _ if is_ptx(bytes) => other("is PTX, not LLVM IR; compile its source with `clang -S -emit-llvm` instead"),
        _ if bytes.starts_with(b"; SPIR-V")
            && Lexer::new(bytes, 0..bytes.len())
                .next()
                .is_some_and(|token| token.text(bytes).starts_with(b"Op")) =>
        {
            other("is SPIR-V assembly, not LLVM IR; run `spirv-as`, `llvm-spirv -r` and `llvm-dis` on it first")
        }
        _ => Ok(()),
    }
}

/// A textual bundle marks each part with comments, of which the first comes before any code.
fn is_offload_bundle(bytes: &[u8]) -> bool {
    let comments = &bytes[..super::skim::skip_trivia(bytes, 0)];
    let starts_part = |line: &[u8]| line.starts_with(b"; __CLANG_OFFLOAD_BUNDLE____START__");
    comments.split(|&byte| byte == b'\n').any(starts_part)
}

/// PTX starts with `.version`, after `//` comments.
fn is_ptx(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(4096)];
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines
        .find(|line| !line.is_empty() && !line.starts_with(b"//"))
        .is_some_and(|line| line.starts_with(b".version"))
}
