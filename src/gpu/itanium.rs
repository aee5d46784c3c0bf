//! Reads the little that the rules of SYCL and OpenCL need from C++ names, as the Itanium ABI mangles them.

use crate::ir::{MAX_NESTING, Primitive, Type};

/// A function at the top level, as in `_Z13__esimd_vloadIiLi16EE...`.
pub struct Instance<'a> {
    pub name: &'a str,
    /// The value of each template argument that is an integer, an enumerator or a `bool`.
    pub arguments: Vec<Option<i128>>,
}

impl<'a> Instance<'a> {
    /// `None` for a name that is nested or not mangled, or whose template arguments hold an expression.
    pub fn parse(mangled: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(mangled.strip_prefix(b"_Z")?);
        let name = std::str::from_utf8(reader.identifier()?).ok()?;
        let mut arguments = Vec::new();
        if reader.take(b'I') {
            while !reader.take(b'E') {
                if reader.take(b'L') {
                    reader.skip_type()?;
                    arguments.push(Some(reader.literal_value()?));
                } else {
                    reader.skip_type()?;
                    arguments.push(None);
                }
            }
        }
        Some(Self { name, arguments })
    }
}

/// Whether a function's name starts with two underscores once it is demangled. The name of a template's instance then
/// starts with its result type.
pub fn demangles_to_reserved(name: &[u8]) -> bool {
    let Some(encoding) = name.strip_prefix(b"_Z") else {
        return name.starts_with(b"__");
    };
    let mut reader = Reader(encoding);
    // The mark of internal linkage.
    reader.take(b'L');
    let start = reader;
    let printed_first = if reader.skip_function_name() == Some(true) {
        reader
    } else {
        start
    };
    printed_first.starts_with_reserved_identifier()
}

/// What follows `_Z` and its length in a mangled name, or else the name itself.
pub fn unmangled_start(name: &[u8]) -> &[u8] {
    let Some(mut reader) = name.strip_prefix(b"_Z").map(Reader) else {
        return name;
    };
    reader.take_while(u8::is_ascii_digit);
    reader.0
}

/// The last identifier of a variable's mangled name, such as `count` in `_ZN2nsL5countE`, or else the name itself.
pub fn last_identifier(name: &[u8]) -> &[u8] {
    let Some(mut reader) = name.strip_prefix(b"_Z").map(Reader) else {
        return name;
    };
    let mut last = name;
    loop {
        reader.take_while(|byte| !byte.is_ascii_digit());
        match reader.identifier() {
            Some(identifier) => last = identifier,
            None => return last,
        }
    }
}

/// A type that is no pointer, without its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlainType<'a> {
    /// A number, as IR has it in memory. `void` counts as a byte.
    Scalar(Type),
    Vector {
        len: u64,
        element: Type,
    },
    Named(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter<'a> {
    Value(PlainType<'a>),
    /// A pointer or a reference, with its pointee unless that is a pointer too.
    Pointer(Option<PlainType<'a>>),
}

/// The parameters of a function outside any namespace or template, such as one of OpenCL's built-ins.
pub fn parameters(name: &[u8]) -> Option<Vec<Parameter<'_>>> {
    let mut reader = Reader(name.strip_prefix(b"_Z")?);
    reader.identifier()?;
    let (mut parameters, mut substitutions) = (Vec::new(), Vec::new());
    // A `z` stands for `...`.
    while !matches!(reader.0, [] | [b'z']) {
        parameters.push(reader.parameter(&mut substitutions, 0)?);
    }
    Some(parameters)
}

/// The part of a name that has not been read.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.next().is_some()
    }

    fn take_text(&mut self, text: &str) -> bool {
        let Some(rest) = self.0.strip_prefix(text.as_bytes()) else {
            return false;
        };
        self.0 = rest;
        true
    }

    fn take_while(&mut self, is_wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self
            .0
            .split_at(self.0.iter().take_while(|byte| is_wanted(byte)).count());
        self.0 = rest;
        taken
    }

    fn number(&mut self) -> Option<u64> {
        std::str::from_utf8(self.take_while(u8::is_ascii_digit))
            .ok()?
            .parse()
            .ok()
    }

    /// A length, and that many bytes.
    fn identifier(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.number()?).ok()?;
        self.0.split_off(..length)
    }

    /// What follows the type in `Li16E`.
    fn literal_value(&mut self) -> Option<i128> {
        let sign = if self.take(b'n') { -1 } else { 1 };
        let value = sign * i128::from(self.number()?);
        self.take(b'E').then_some(value)
    }

    fn starts_with_reserved_identifier(mut self) -> bool {
        self.take_while(|byte| b"NPROKVr".contains(byte));
        self.identifier()
            .is_some_and(|identifier| identifier.starts_with(b"__"))
    }

    /// Returns whether a result type follows, as it does for a template other than a constructor.
    fn skip_function_name(&mut self) -> Option<bool> {
        if !self.take(b'N') {
            self.identifier()?;
            return Some(self.peek() == Some(b'I') && self.skip_type().is_some());
        }
        let (mut has_result, mut is_constructor) = (false, false);
        while !self.take(b'E') {
            has_result = self.peek() == Some(b'I') && !is_constructor;
            is_constructor = self.peek() == Some(b'C');
            match self.peek()? {
                b'I' => self.skip_type()?,
                b'C' | b'D' | b'a'..=b'z' => _ = self.0.split_off(..2)?,
                b'K' | b'V' | b'R' | b'O' => _ = self.next(),
                _ => _ = self.skip_token()?,
            }
        }
        Some(has_result)
    }

    /// Skips a type or a list of template arguments. Nesting is counted, so any depth is safe.
    fn skip_type(&mut self) -> Option<()> {
        let mut open = 0usize;
        // For each literal that is open, how much else was.
        let mut literals: Vec<usize> = Vec::new();
        loop {
            match self.skip_token()? {
                Token::Prefix => continue,
                Token::Open => open += 1,
                Token::Literal => {
                    literals.push(open);
                    continue;
                }
                Token::Close => open = open.checked_sub(1)?,
                Token::Whole => {}
            }
            let takes_arguments = self.peek() == Some(b'I');
            if !takes_arguments && literals.pop_if(|around| *around == open).is_some() {
                self.literal_value()?;
            }
            if open == 0 && !takes_arguments {
                return Some(());
            }
        }
    }

    fn skip_token(&mut self) -> Option<Token> {
        if self.peek()?.is_ascii_digit() {
            return self.identifier().map(|_| Token::Whole);
        }
        Some(match self.next()? {
            b'P' | b'R' | b'O' | b'K' | b'V' | b'r' => Token::Prefix,
            // A qualifier with a name, such as an address space.
            b'U' => self.identifier().map(|_| Token::Prefix)?,
            b'u' => self.identifier().map(|_| Token::Whole)?,
            b'N' | b'I' | b'J' | b'F' => Token::Open,
            b'E' => Token::Close,
            b'L' => Token::Literal,
            b'S' if self.take(b't') => Token::Prefix,
            b'S' if self.peek()?.is_ascii_lowercase() => self.next().map(|_| Token::Whole)?,
            b'S' | b'T' => self.skip_past_underscore(Token::Whole)?,
            b'A' => self.skip_past_underscore(Token::Prefix)?,
            b'D' => match self.next()? {
                b'v' => self.skip_past_underscore(Token::Prefix)?,
                // `_Float16` is `DF16_`, and `std::bfloat16_t` is `DF16b`.
                b'F' => self.number().and_then(|_| self.next()).map(|_| Token::Whole)?,
                b'h' | b'n' | b's' | b'i' | b'u' => Token::Whole,
                _ => return None,
            },
            b'a'..=b'z' => Token::Whole,
            _ => return None,
        })
    }

    fn skip_past_underscore(&mut self, token: Token) -> Option<Token> {
        self.take_while(u8::is_ascii_alphanumeric);
        self.take(b'_').then_some(token)
    }
}

/// Reading the types of parameters.
impl<'a> Reader<'a> {
    /// `substitutions` are the types that a later `S_`, `S0_` and so on stand for.
    fn parameter(&mut self, substitutions: &mut Vec<Parameter<'a>>, depth: u32) -> Option<Parameter<'a>> {
        if depth == MAX_NESTING {
            return None;
        }
        if let Some(scalar) = self.scalar() {
            return Some(Parameter::Value(PlainType::Scalar(scalar)));
        }
        if self.take(b'S') {
            return substitutions.get(self.substitution_index()?).copied();
        }
        let parameter = if self.take(b'P') || self.take(b'R') {
            match self.parameter(substitutions, depth + 1)? {
                Parameter::Value(pointee) => Parameter::Pointer(Some(pointee)),
                Parameter::Pointer(_) => Parameter::Pointer(None),
            }
        } else if self.take_text("U7_Atomic") || self.skip_qualifiers()? {
            self.parameter(substitutions, depth + 1)?
        } else if self.take_text("Dv") {
            let len = self.number()?;
            if len == 0 || !self.take(b'_') {
                return None;
            }
            Parameter::Value(PlainType::Vector {
                len,
                element: self.scalar()?,
            })
        } else {
            Parameter::Value(PlainType::Named(std::str::from_utf8(self.identifier()?).ok()?))
        };
        substitutions.push(parameter);
        Some(parameter)
    }

    /// Skips an address space, `restrict`, `volatile` and `const`. Returns whether there were any.
    fn skip_qualifiers(&mut self) -> Option<bool> {
        let before = self.0.len();
        if self.take(b'U') {
            self.identifier()?;
        }
        for qualifier in *b"rVK" {
            self.take(qualifier);
        }
        Some(self.0.len() < before)
    }

    fn scalar(&mut self) -> Option<Type> {
        if self.take_text("Dh") || self.take_text("DF16_") {
            return Some(Type::Primitive(Primitive::Half));
        }
        let ty = match self.peek()? {
            b'v' | b'b' | b'c' | b'a' | b'h' => Type::Int(8),
            b's' | b't' => Type::Int(16),
            b'i' | b'j' => Type::Int(32),
            b'l' | b'm' | b'x' | b'y' => Type::Int(64),
            b'f' => Type::Primitive(Primitive::Float),
            b'd' => Type::Primitive(Primitive::Double),
            _ => return None,
        };
        self.next();
        Some(ty)
    }

    /// What follows an `S`: `_` is 0, `0_` is 1, and so on in base 36.
    fn substitution_index(&mut self) -> Option<usize> {
        let digits = std::str::from_utf8(self.take_while(u8::is_ascii_alphanumeric)).ok()?;
        if !self.take(b'_') {
            return None;
        }
        if digits.is_empty() {
            Some(0)
        } else {
            usize::from_str_radix(digits, 36).ok()?.checked_add(1)
        }
    }
}

enum Token {
    /// A type must follow.
    Prefix,
    Open,
    /// A type, a number and an `E` follow.
    Literal,
    Close,
    Whole,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_found_among_types() {
        let name = b"_Z4loadIDF16_LN4sycl3_V14hintE5ELS2_2EPU3AS1KjLin12ESt5arrayIiLm3EELb1EDv4_fEvT_";
        let instance = Instance::parse(name).unwrap();
        assert_eq!(instance.name, "load");
        assert_eq!(
            instance.arguments,
            [None, Some(5), Some(2), None, Some(-12), None, Some(1), None]
        );
    }

    #[test]
    fn a_substitution_repeats_an_earlier_type() {
        let vector = PlainType::Vector {
            len: 4,
            element: Type::Primitive(Primitive::Float),
        };
        let expected = [
            Parameter::Value(vector),
            Parameter::Pointer(Some(vector)),
            Parameter::Pointer(None),
        ];
        assert_eq!(parameters(b"_Z5fractDv4_fPU3AS1S_PS1_").unwrap(), expected);
        assert_eq!(parameters(b"_Z5fractDv4_fS0_"), None);
    }

    #[test]
    fn a_name_that_is_cut_short_has_no_arguments_to_give() {
        let name = b"_Z4loadILN1a1bE5EiE";
        assert!(Instance::parse(name).is_some());
        assert!(("_Z4loadI".len()..name.len()).all(|length| Instance::parse(&name[..length]).is_none()));
    }

    #[test]
    fn a_template_is_reserved_by_its_result() {
        for reserved in [
            "__f",
            "_Z3__fv",
            "_ZL3__fv",
            "_ZN3__x1fEv",
            "_ZNK3__xIiE1fEv",
            "_Z1fIiEN3__x1yEv",
        ] {
            assert!(demangles_to_reserved(reserved.as_bytes()), "{reserved}");
        }
        for free in ["f", "_Z1fv", "_ZN1x3__fEv", "_Z3__fIiEvv", "_ZN3__x1fILi1EEEiv", "_Z"] {
            assert!(!demangles_to_reserved(free.as_bytes()), "{free}");
        }
    }
}
