//! Reads PTX into variables and functions.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Const,
    Shared,
    /// Parameters live here too.
    Local,
}

impl Space {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "global" => Self::Global,
            "const" => Self::Const,
            "shared" => Self::Shared,
            "local" | "param" | "param::func" | "param::entry" => Self::Local,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub space: Space,
    pub align: u64,
    pub element_size: u64,
    pub count: u64,
    pub initializer: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    /// A register, a variable, a function or a label.
    Name(String),
    Number(u128),
    /// `[base+offset]`
    Address(Box<Operand>, i64),
    /// `{a, b}`, `(a, b)` or `a|b`
    List(Vec<Operand>),
}

#[derive(Debug)]
pub struct Instruction {
    /// A predicate, and the value that it must have.
    pub guard: Option<(String, bool)>,
    /// The mnemonic, parted at its dots.
    pub words: Vec<String>,
    pub operands: Vec<Operand>,
}

impl Instruction {
    pub fn name(&self) -> &str {
        &self.words[0]
    }

    pub fn has(&self, word: &str) -> bool {
        self.words[1..].iter().any(|own| own == word)
    }
}

#[derive(Debug)]
pub enum Statement {
    Declare(Variable),
    Run(Instruction),
}

#[derive(Debug, Default)]
pub struct Function {
    pub result: Option<Variable>,
    pub params: Vec<Variable>,
    pub body: Vec<Statement>,
    pub labels: HashMap<String, usize>,
}

#[derive(Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub functions: HashMap<String, Function>,
}

pub fn parse(ptx: &str) -> Program {
    let is_code = |line: &&str| {
        ![".version", ".target", ".address_size"]
            .iter()
            .any(|word| line.starts_with(word))
    };
    let lines = ptx.lines().filter(is_code).map(|line| line.split("//").next().unwrap());
    let (text, mut program) = (Vec::from_iter(lines).join("\n"), Program::default());
    let mut rest = text.trim();
    while let Some(end) = rest.find([';', '{', '=']) {
        let head = &rest[..end];
        if rest[end..].starts_with('{') {
            let length = closing_brace(&rest[end..]);
            let (name, function) = function(head, &rest[end + 1..end + length]);
            program.functions.insert(name, function);
            rest = &rest[end + length + 1..];
        } else {
            let (statement, after) = rest.split_once(';').unwrap();
            if !head.contains(".func") && !head.contains(".entry") {
                program.variables.push(variable(statement));
            }
            rest = after;
        }
    }
    program
}

fn closing_brace(text: &str) -> usize {
    let mut depth = 0;
    let closes = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    };
    text.find(closes).unwrap()
}

fn variable(text: &str) -> Variable {
    let (head, initializer) = text.split_once('=').unwrap_or((text, ""));
    let words: Vec<&str> = head.split_whitespace().collect();
    let (name, count) = words
        .last()
        .unwrap()
        .split_once('[')
        .unwrap_or((words.last().unwrap(), "1]"));
    let bits = words
        .iter()
        .find_map(|word| word.strip_prefix('.')?.get(1..)?.parse::<u64>().ok())
        .unwrap();
    assert!(bits.is_power_of_two() && bits >= 8, "PTX has no such type: {text}");
    let align = words
        .iter()
        .position(|&word| word == ".align")
        .filter(|_| !words.contains(&".ptr"));
    Variable {
        name: name.to_owned(),
        space: words
            .iter()
            .find_map(|word| Space::named(word.strip_prefix('.')?))
            .unwrap(),
        align: align.map_or(bits / 8, |at| words[at + 1].parse().unwrap()),
        element_size: bits / 8,
        count: count.trim_end_matches(']').parse().unwrap(),
        initializer: split_list(initializer.trim().trim_matches(['{', '}']))
            .map(str::to_owned)
            .collect(),
    }
}

fn function(head: &str, body: &str) -> (String, Function) {
    let mut function = Function::default();
    let mut rest = head.split_once(".func").or(head.split_once(".entry")).unwrap().1.trim();
    if let Some(inside) = rest.strip_prefix('(') {
        let (result, after) = inside.split_once(')').unwrap();
        (function.result, rest) = (Some(variable(result)), after);
    }
    let (name, params) = rest.split_once('(').unwrap();
    function.params = split_list(params.split_once(')').unwrap().0).map(variable).collect();
    for mut text in body.split(';') {
        // Blocks only limit the scope of names, which are unique enough without that.
        loop {
            text = text.trim_start_matches(|letter: char| letter.is_whitespace() || "{}".contains(letter));
            match text.split_once(':') {
                Some((label, after)) if !label.trim_end().contains([' ', '\t', '.']) => {
                    function.labels.insert(label.to_owned(), function.body.len());
                    text = after;
                }
                _ => break,
            }
        }
        match text.split_whitespace().next() {
            None | Some(".reg" | ".pragma" | ".callprototype") => {}
            Some(".local" | ".param" | ".shared") => function.body.push(Statement::Declare(variable(text))),
            Some(_) => function.body.push(Statement::Run(instruction(text.trim()))),
        }
    }
    (name.trim().to_owned(), function)
}

fn instruction(text: &str) -> Instruction {
    let first_word = |text: &'_ str| {
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        (first.to_owned(), rest.trim().to_owned())
    };
    let (first, rest) = first_word(text);
    let guard = first
        .strip_prefix('@')
        .map(|guard| (guard.trim_start_matches('!').to_owned(), !guard.starts_with('!')));
    let (mnemonic, operands) = if guard.is_some() {
        first_word(&rest)
    } else {
        (first, rest)
    };
    Instruction {
        guard,
        words: mnemonic.split('.').map(str::to_owned).collect(),
        operands: split_list(&operands).map(operand).collect(),
    }
}

/// The items between the commas that no bracket holds.
fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |letter| {
        depth += i32::from("{([".contains(letter)) - i32::from("})]".contains(letter));
        letter == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|item| !item.is_empty())
}

fn operand(text: &str) -> Operand {
    if text.starts_with(['{', '(']) {
        Operand::List(split_list(&text[1..text.len() - 1]).map(operand).collect())
    } else if let Some(inside) = text.strip_prefix('[') {
        let inside = inside.trim_end_matches(']');
        let (base, offset) = inside.split_once('+').unwrap_or((inside, "0"));
        Operand::Address(Box::new(operand(base.trim())), number(offset.trim()).unwrap() as i64)
    } else if text.contains('|') {
        Operand::List(text.split('|').map(operand).collect())
    } else {
        number(text).map_or_else(|| Operand::Name(text.to_owned()), Operand::Number)
    }
}

/// An integer, or the bits of a float.
pub fn number(text: &str) -> Option<u128> {
    match text.split_at_checked(2) {
        Some(("0x" | "0X" | "0f" | "0F" | "0d" | "0D", digits)) => {
            u128::from_str_radix(digits.trim_end_matches('U'), 16).ok()
        }
        _ => text
            .trim_end_matches('U')
            .parse::<i128>()
            .ok()
            .map(|number| number as u128),
    }
}
