//! The signature of an intrinsic, and its notation in the table.
//!
//! A signature is written like a function type: `T0:anyint (T0, i1 immarg)`. The overloaded types are `T0`, `T1` and
//! so on, in the order in which the name lists them. In a list, `8 x float` is short for eight floats. Each variant of
//! [`Pattern`] and of [`Constraint`] shows its own notation.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: Pattern,
    pub params: Vec<Parameter>,
    pub variadic: bool,
    /// What each overloaded type must be.
    pub overloads: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub pattern: Pattern,
    /// Whether the argument must be a constant. Releases 7 and 8 do not say.
    pub immarg: bool,
}

/// The type in one place of a signature. Each `usize` is the number of an overloaded type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// A type that is one fixed word, such as `void`, `float` or `metadata`.
    Primitive(&'static str),
    /// `i32`
    Int(u32),
    /// `<4 x float>`
    Vector { len: u64, element: Box<Pattern> },
    /// `i8 addrspace(3)*`, or from release 17 `ptr addrspace(3)`.
    Pointer { pointee: Option<Box<Pattern>>, space: u32 },
    /// `{i32, i1}`
    Struct(Vec<Pattern>),
    /// `T0:anyint`: the place that decides an overloaded type.
    Overload(usize),
    /// `T0`: the same type again.
    Match(usize),
    /// `element(T0)`: the element of a vector.
    Element(usize),
    /// `same_width(T0, i1)`: a vector as long as `T0`, or just the element if `T0` is no vector.
    SameWidth { of: usize, element: Box<Pattern> },
    /// `one_nth(T0, 2)`: a vector of the same elements, whose length is divided.
    OneNth { of: usize, divisor: u64 },
}

/// What an overloaded type must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// `any`, `anyint`, `anyfloat`, `anyptr`, `anyvector`, `any_scalar_int` and so on, as in LLVM's `Intrinsics.td`.
    Any(Form, Element),
    /// `anyptr_to_element(T0)`: a pointer in any address space to the element of a vector.
    PointerToElement(usize),
    /// `anyptrs_to_elements(T0)`: a vector of such pointers, as long as that vector.
    PointersToElements(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Vector,
    Either,
}

/// What a scalar, or each element of a vector, must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int,
    Float,
    Pointer,
    Any,
}

impl Signature {
    /// Reads a row of the table. It panics on any other notation, and a test reads every row.
    pub(super) fn parse(text: &'static str) -> Self {
        let mut parser = Parser {
            rest: text,
            overloads: Vec::new(),
        };
        let result = parser.pattern();
        parser.expect("(");
        let (mut params, mut variadic) = (Vec::new(), false);
        while !parser.take(")") {
            variadic = parser.take("...");
            if !variadic {
                let count = parser.repetitions();
                let param = Parameter {
                    pattern: parser.pattern(),
                    immarg: parser.take("immarg"),
                };
                params.extend(std::iter::repeat_n(param, count));
                parser.take(",");
            }
        }
        Self {
            result,
            params,
            variadic,
            overloads: parser.overloads,
        }
    }
}

struct Parser {
    rest: &'static str,
    overloads: Vec<Constraint>,
}

impl Parser {
    fn pattern(&mut self) -> Pattern {
        let mut pattern = self.pattern_before_star();
        loop {
            let space = self.address_space();
            if !self.take("*") {
                return pattern;
            }
            pattern = Pattern::Pointer {
                pointee: Some(Box::new(pattern)),
                space,
            };
        }
    }

    fn pattern_before_star(&mut self) -> Pattern {
        if self.take("<") {
            let len = self.number();
            self.expect("x");
            let element = Box::new(self.pattern());
            self.expect(">");
            Pattern::Vector { len, element }
        } else if self.take("{") {
            let mut fields = Vec::new();
            while !self.take("}") {
                let count = self.repetitions();
                fields.extend(std::iter::repeat_n(self.pattern(), count));
                self.take(",");
            }
            Pattern::Struct(fields)
        } else if self.take("T") {
            let index = self.number();
            if !self.take(":") {
                return Pattern::Match(index);
            }
            assert_eq!(
                index,
                self.overloads.len(),
                "the overloaded types are numbered in order"
            );
            let constraint = self.constraint();
            self.overloads.push(constraint);
            Pattern::Overload(index)
        } else if self.take("element") {
            Pattern::Element(self.sole_argument())
        } else if self.take("same_width(T") {
            let of = self.number();
            self.expect(",");
            let element = Box::new(self.pattern());
            self.expect(")");
            Pattern::SameWidth { of, element }
        } else if self.take("one_nth(T") {
            let of = self.number();
            self.expect(",");
            let divisor = self.number();
            self.expect(")");
            Pattern::OneNth { of, divisor }
        } else if self.take("ptr") {
            Pattern::Pointer {
                pointee: None,
                space: self.address_space(),
            }
        } else if self.take("i") {
            Pattern::Int(self.number())
        } else {
            Pattern::Primitive(self.word())
        }
    }

    fn constraint(&mut self) -> Constraint {
        match self.word() {
            "any" => Constraint::Any(Form::Either, Element::Any),
            "anyint" => Constraint::Any(Form::Either, Element::Int),
            "anyfloat" => Constraint::Any(Form::Either, Element::Float),
            "anyptr" => Constraint::Any(Form::Scalar, Element::Pointer),
            "anyvector" => Constraint::Any(Form::Vector, Element::Any),
            "any_scalar_int" => Constraint::Any(Form::Scalar, Element::Int),
            "any_scalar_float" => Constraint::Any(Form::Scalar, Element::Float),
            "any_vector_int" => Constraint::Any(Form::Vector, Element::Int),
            "any_vector_float" => Constraint::Any(Form::Vector, Element::Float),
            "any_vector_ptr" => Constraint::Any(Form::Vector, Element::Pointer),
            "anyptr_to_element" => Constraint::PointerToElement(self.sole_argument()),
            "anyptrs_to_elements" => Constraint::PointersToElements(self.sole_argument()),
            word => panic!("`{word}` is no constraint"),
        }
    }

    /// The number in `(T0)`.
    fn sole_argument(&mut self) -> usize {
        self.expect("(T");
        let index = self.number();
        self.expect(")");
        index
    }

    fn address_space(&mut self) -> u32 {
        if !self.take("addrspace(") {
            return 0;
        }
        let space = self.number();
        self.expect(")");
        space
    }

    /// The number in `8 x float`, or 1 if there is none.
    fn repetitions(&mut self) -> usize {
        if !self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            return 1;
        }
        let count = self.number();
        self.expect("x");
        count
    }

    fn number<T: std::str::FromStr>(&mut self) -> T {
        let word = self.word();
        word.parse().unwrap_or_else(|_| panic!("`{word}` is no number"))
    }

    fn word(&mut self) -> &'static str {
        let len = self
            .rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count();
        assert!(len > 0, "a word is missing before `{}`", self.rest);
        let word = &self.rest[..len];
        self.expect(word);
        word
    }

    fn expect(&mut self, text: &str) {
        assert!(self.take(text), "`{text}` is missing before `{}`", self.rest);
    }

    /// Passes `text` and the spaces after it, if it comes next.
    fn take(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest.trim_start();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notation_is_read() {
        let signature = Signature::parse("{4 x T0} (T0:anyint, T0 addrspace(3)* immarg, ...)");
        let pointer = Pattern::Pointer {
            pointee: Some(Box::new(Pattern::Match(0))),
            space: 3,
        };
        let expected = Signature {
            result: Pattern::Struct(vec![Pattern::Match(0); 4]),
            params: vec![
                Parameter {
                    pattern: Pattern::Overload(0),
                    immarg: false,
                },
                Parameter {
                    pattern: pointer,
                    immarg: true,
                },
            ],
            variadic: true,
            overloads: vec![Constraint::Any(Form::Either, Element::Int)],
        };
        assert_eq!(signature, expected);
    }
}
