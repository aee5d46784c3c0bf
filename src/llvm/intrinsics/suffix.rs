//! Tells the mangled types at the end of an intrinsic's name from more words of a name.

/// The types that are one fixed word.
const WORDS: [&str; 11] = [
    "isVoid", "Metadata", "bf16", "f16", "f32", "f64", "f80", "f128", "ppcf128", "x86mmx", "x86amx",
];

/// How `target("name", ...)` starts, which is `t`, the name and at last `t` again. With any name allowed, a word such
/// as `test` would pass for a type, so only these namespaces are.
const TARGET_TYPE_STARTS: [&str; 7] = ["taarch64", "tamdgcn", "tdx", "tllvm", "triscv", "tspirv", "twasm"];

/// Releases before 7 could write a struct's name with nothing around it. These are the names that Clang gives.
const BARE_STRUCT_STARTS: [&str; 3] = ["struct", "class", "union"];

/// What stands between two dots.
#[derive(PartialEq)]
enum Piece {
    /// One whole type.
    Type,
    /// The start of a type that has a name in it. A name can hold any bytes, dots too.
    Name,
    /// The start of a pointer to a struct whose name has no mark at its end.
    BareName,
    Other,
}

/// Whether `text` is one or more mangled types with dots between them.
pub fn is_type_list(text: &[u8], has_byte_type: bool) -> bool {
    let pieces = || text.split(|&byte| byte == b'.');
    let classify = |piece| classify(piece, has_byte_type);
    match pieces().map(classify).find(|piece| *piece != Piece::Type) {
        None | Some(Piece::BareName) => true,
        Some(Piece::Name) => {
            // Nothing says where the name ends, so look from the right for the letter that closes a struct, a target's
            // type or a function. A last number tells apart the overloads on structs that have an empty name.
            let ends_in_number = pieces().next_back().and_then(|last| after_number(last, "")) == Some(&[]);
            for piece in pieces().rev().skip(ends_in_number.into()) {
                if matches!(piece.last(), Some(b's' | b't' | b'f')) {
                    return true;
                }
                if classify(piece) != Piece::Type {
                    break;
                }
            }
            false
        }
        Some(_) => false,
    }
}

/// What may follow the part of a type that has been read.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// A type must: nothing has been read, or the length of a vector or array.
    Type,
    /// A type may, after the address space of a pointer.
    Pointee,
    /// Only another member, or the end, of a struct or function that is still open.
    Member,
}

fn classify(mut rest: &[u8], has_byte_type: bool) -> Piece {
    // The closing letters of the structs and functions that are open.
    let mut open = Vec::new();
    let mut next = Next::Type;
    while let Some(&letter) = rest.first() {
        let is_one_of = |words: &[&str]| words.iter().any(|word| rest == word.as_bytes());
        if next == Next::Member && open.is_empty() {
            return Piece::Other;
        }
        if rest.starts_with(b"s_") || is_one_of(&TARGET_TYPE_STARTS) {
            return Piece::Name;
        }
        if next == Next::Pointee && is_one_of(&BARE_STRUCT_STARTS) {
            return Piece::BareName;
        }
        (rest, next) = if let Some(after) = after_scalar(rest, has_byte_type) {
            (after, Next::Member)
        } else if let Some(after) = after_number(rest, "p") {
            (after, Next::Pointee)
        } else if let Some(after) = ["v", "nxv", "a"].iter().find_map(|start| after_number(rest, start)) {
            (after, Next::Type)
        } else if let Some(after) = rest.strip_prefix(b"sl_") {
            open.push(b's');
            (after, Next::Member)
        } else if let Some(after) = rest.strip_prefix(b"f_") {
            open.push(b'f');
            (after, Next::Type)
        } else if let Some(after) = rest.strip_prefix(b"vararg").filter(|after| after.starts_with(b"f")) {
            (after, next)
        } else if next != Next::Type && open.pop() == Some(letter) {
            (&rest[1..], Next::Member)
        } else {
            return Piece::Other;
        };
    }
    if next != Next::Type && open.is_empty() {
        Piece::Type
    } else {
        Piece::Other
    }
}

fn after_scalar(text: &[u8], has_byte_type: bool) -> Option<&[u8]> {
    let after_word = WORDS.iter().find_map(|word| text.strip_prefix(word.as_bytes()));
    after_word
        .or_else(|| after_number(text, "i"))
        .or_else(|| after_number(text, "b").filter(|_| has_byte_type))
}

/// What follows `start` and a number.
fn after_number<'a>(text: &'a [u8], start: &str) -> Option<&'a [u8]> {
    let rest = text.strip_prefix(start.as_bytes())?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &rest[digits..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_pass() {
        let plain = "i1 b8 p0.p1.i64 p0i8 p3p0v4bf16 nxv2p0 a3sl_i32p0s sl_s p0f_isVoidi32varargf ppcf128";
        let named = "p0s_struct.foos p0s_a.b.0s.i32 p0s_s.0 sl_s_a.bsi32s p0struct.a.b tspirv.Image_isVoid_0_1t.i32";
        for text in plain.split(' ').chain(named.split(' ')) {
            assert!(is_type_list(text.as_bytes(), true), "{text}");
        }
    }

    #[test]
    fn words_do_not() {
        let texts =
            " i32. right.v4f32 test.i32 f16x2 f32f32 v4 f8 p i32.0 sl_i32 sl_v4s s_barrier s_as.ftz p2p struct.a";
        for text in texts.split(' ') {
            assert!(!is_type_list(text.as_bytes(), true), "{text}");
        }
    }
}
