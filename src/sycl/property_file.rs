//! The format of the `.prop` files that go with a SYCL image.

pub enum Property {
    Number(u32),
    /// So many bits, packed from the lowest.
    Bits(usize, Vec<u8>),
}

impl Property {
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::Bits(8 * bytes.len(), bytes)
    }

    pub fn u32s(numbers: impl IntoIterator<Item = i128>) -> Self {
        Self::bytes(
            numbers
                .into_iter()
                .flat_map(|number| (number as u32).to_le_bytes())
                .collect::<Vec<u8>>(),
        )
    }

    pub fn flags(flags: &[bool]) -> Self {
        let pack = |eight: &[bool]| eight.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
        Self::Bits(flags.len(), flags.chunks(8).map(pack).collect())
    }
}

/// Each property with its key, which may be a name from the module.
pub type PropertySet = Vec<(Vec<u8>, Property)>;

/// Why a reader would not get `key` back from a file, if it would not. The format has no escapes.
pub fn fault_in_key(key: &[u8]) -> Option<&'static str> {
    if key.is_empty() {
        Some("it is empty")
    } else if key.starts_with(b"[") {
        Some("it starts with `[`, as a heading does")
    } else if key.contains(&b'=') {
        Some("it holds `=`, which ends a key")
    } else if key.iter().any(|byte| b"\n\r\0".contains(byte)) {
        Some("it holds a line break or a zero byte")
    } else if std::str::from_utf8(key).is_err() {
        Some("it is not UTF-8")
    } else {
        None
    }
}

/// Appends a set, whose keys have no [fault](fault_in_key), under its heading.
pub fn write_set<'a>(out: &mut String, name: &str, properties: impl IntoIterator<Item = &'a (Vec<u8>, Property)>) {
    out.push_str(&format!("[SYCL/{name}]\n"));
    for (key, property) in properties {
        let key = String::from_utf8_lossy(key);
        out.push_str(&match property {
            Property::Number(number) => format!("{key}=1|{number}\n"),
            Property::Bits(count, data) => {
                format!(
                    "{key}=2|{}\n",
                    base64(&[&(*count as u64).to_le_bytes()[..], data].concat())
                )
            }
        });
    }
}

/// Unlike the standard's, this base64 takes the lowest bits first and has no padding, so no crate writes it.
fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let encode = |three: &[u8]| {
        let bits = three
            .iter()
            .rev()
            .fold(0usize, |bits, &byte| bits << 8 | usize::from(byte));
        (0..=three.len()).map(move |digit| char::from(DIGITS[bits >> (6 * digit) & 63]))
    };
    bytes.chunks(3).flat_map(encode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_are_counted_and_packed_from_the_lowest() {
        let mut text = String::new();
        let set = vec![
            ("k".into(), Property::flags(&[false, true])),
            ("none".into(), Property::bytes([])),
        ];
        write_set(&mut text, "kernel param opt", &set);
        assert_eq!(text, "[SYCL/kernel param opt]\nk=2|CAAAAAAAAAgA\nnone=2|AAAAAAAAAAA\n");
    }
}
