//! An interpreter of PTX for one thread. It panics on an instruction that it does not know.

mod floats;
mod integers;
mod memory;
mod parse;

use std::collections::HashMap;

use self::integers::{Type, holds};
use self::memory::{Memory, Place};
use self::parse::{Function, Instruction, Operand, Program, Space, Statement};

/// The function that a program declares to print with. It takes an `i32` and an `i64`.
pub const REPORT: &str = "report";
/// A program that runs longer is taken to be endless.
const MOST_STEPS: u64 = 200_000_000;

/// Runs the function `main`, and returns the arguments of each call of [`REPORT`].
pub fn run(ptx: &str) -> Vec<(u32, u64)> {
    let program = parse::parse(ptx);
    let mut machine = Machine::new(&program);
    machine.call("main", &[], None);
    machine.reports
}

/// Runs `kernel(const double *in, double *out, unsigned count)` in blocks of `block_size` threads, one thread after the other.
pub fn launch(ptx: &str, kernel: &str, input: &[f64], block_size: u64) -> Vec<f64> {
    let program = parse::parse(ptx);
    let (mut machine, count) = (Machine::new(&program), input.len() as u64);
    // The output comes last, so a thread that writes past its end panics.
    let [from, to] = [(); 2].map(|()| machine.memory.allocate(Space::Global, 8 * count, 8));
    for (index, number) in (0..).zip(input) {
        machine.memory.store(from.plus(8 * index), 8, number.to_bits().into());
    }
    let arguments = [(from.address, 8), (to.address, 8), (count, 4)].map(|(value, size)| {
        let place = machine.memory.allocate(Space::Local, size, size);
        machine.memory.store(place, size, value.into());
        (place, size)
    });
    for thread in 0..count.next_multiple_of(block_size) {
        let position = [
            ("%tid.x", thread % block_size),
            ("%ctaid.x", thread / block_size),
            ("%ntid.x", block_size),
        ];
        machine.special_registers = position.into();
        machine.call(kernel, &arguments, None);
    }
    (0..count)
        .map(|index| f64::from_bits(machine.memory.load(to.plus(8 * index), 8) as u64))
        .collect()
}

struct Machine<'p> {
    program: &'p Program,
    memory: Memory,
    variables: HashMap<&'p str, Place>,
    special_registers: HashMap<&'static str, u64>,
    reports: Vec<(u32, u64)>,
    carry: bool,
    steps: u64,
}

#[derive(Default)]
struct Frame<'p> {
    registers: HashMap<&'p str, u128>,
    /// Each with its size.
    variables: HashMap<&'p str, (Place, u64)>,
    /// The factors of each register that a `mul` without a rounding mode wrote. `ptxas` may fuse that with a sum.
    products: HashMap<&'p str, [u128; 2]>,
}

fn name_of(operand: &Operand) -> &str {
    match operand {
        Operand::Name(name) => name,
        _ => panic!("{operand:?} is no name"),
    }
}

fn items_of(operand: &Operand) -> &[Operand] {
    match operand {
        Operand::List(items) => items,
        _ => std::slice::from_ref(operand),
    }
}

impl<'p> Frame<'p> {
    fn set(&mut self, register: &'p Operand, value: u128) {
        self.products.remove(name_of(register));
        self.registers.insert(name_of(register), value);
    }
}

impl<'p> Machine<'p> {
    fn new(program: &'p Program) -> Self {
        let mut machine = Self {
            program,
            memory: Memory::new(),
            variables: HashMap::new(),
            special_registers: HashMap::new(),
            reports: Vec::new(),
            carry: false,
            steps: 0,
        };
        machine.initialize();
        machine
    }

    fn initialize(&mut self) {
        for variable in &self.program.variables {
            self.variables.insert(&variable.name, self.memory.declare(variable));
        }
        for variable in &self.program.variables {
            for (index, text) in (0..).zip(&variable.initializer) {
                let (base, offset) = text.split_once('+').unwrap_or((text, "0"));
                let value = match base.strip_prefix("generic(") {
                    Some(name) => self.variables[name.trim_end_matches(')')].generic().into(),
                    None => parse::number(base).unwrap_or_else(|| self.variables[base].address.into()),
                };
                assert!(
                    !text.starts_with("0d") || variable.element_size == 8,
                    "`{}` gets a double",
                    variable.name
                );
                let place = self.variables[variable.name.as_str()].plus(index * variable.element_size);
                self.memory
                    .store(place, variable.element_size, value + parse::number(offset).unwrap());
            }
        }
    }

    fn call(&mut self, name: &str, args: &[(Place, u64)], result: Option<(Place, u64)>) {
        if name == REPORT {
            let (number, bits) = (self.memory.load(args[0].0, 4), self.memory.load(args[1].0, 8));
            return self.reports.push((number as u32, bits as u64));
        }
        let function = self
            .program
            .functions
            .get(name)
            .unwrap_or_else(|| panic!("nothing defines `{name}`"));
        let (top, mut frame) = (self.memory.stack_top(), Frame::default());
        for variable in function.params.iter().chain(&function.result) {
            let size = variable.element_size * variable.count;
            frame
                .variables
                .insert(&variable.name, (self.memory.declare(variable), size));
        }
        assert_eq!(args.len(), function.params.len());
        for (&arg, param) in args.iter().zip(&function.params) {
            self.copy(arg, frame.variables[param.name.as_str()]);
        }
        self.run_body(function, &mut frame);
        if let (Some(to), Some(own)) = (result, &function.result) {
            self.copy(frame.variables[own.name.as_str()], to);
        }
        self.memory.pop_to(top);
    }

    fn copy(&mut self, (from, size): (Place, u64), (to, room): (Place, u64)) {
        assert_eq!(size, room, "a call and its callee disagree on a size");
        let bytes = self.memory.bytes(from, size).to_vec();
        self.memory.bytes(to, size).copy_from_slice(&bytes);
    }

    fn run_body(&mut self, function: &'p Function, frame: &mut Frame<'p>) {
        let mut next = 0;
        while let Some(statement) = function.body.get(next) {
            (next, self.steps) = (next + 1, self.steps + 1);
            assert!(self.steps < MOST_STEPS, "the program does not end");
            let instruction = match statement {
                Statement::Run(instruction) => instruction,
                Statement::Declare(variable) => {
                    let size = variable.element_size * variable.count;
                    frame
                        .variables
                        .insert(&variable.name, (self.memory.declare(variable), size));
                    continue;
                }
            };
            if let Some((predicate, wanted)) = &instruction.guard
                && (frame.registers[predicate.as_str()] & 1 == 1) != *wanted
            {
                continue;
            }
            match instruction.name() {
                "ret" => return,
                "bra" => next = function.labels[name_of(&instruction.operands[0])],
                _ => self
                    .step(instruction, frame)
                    .unwrap_or_else(|| panic!("the interpreter does not know `{}`", instruction.words.join("."))),
            }
        }
    }

    fn value(&self, operand: &Operand, frame: &Frame) -> u128 {
        let name = match operand {
            Operand::Number(number) => return *number,
            _ => name_of(operand),
        };
        if let Some(&bits) = frame.registers.get(name) {
            return bits;
        } else if let Some(&number) = self.special_registers.get(name) {
            return number.into();
        }
        let place = frame
            .variables
            .get(name)
            .map(|(place, _)| place)
            .or(self.variables.get(name));
        match place {
            Some(place) => place.address.into(),
            None if name.starts_with('!') => frame.registers[&name[1..]] ^ 1,
            // A register that nothing wrote holds an `undef`.
            None if name.starts_with('%')
                && name.ends_with(|letter: char| letter.is_ascii_digit())
                && !name.starts_with("%clock") =>
            {
                0xDEAD
            }
            None => panic!("the interpreter does not know the operand `{name}`"),
        }
    }

    fn place(&self, instruction: &Instruction, operand: &Operand, frame: &Frame) -> Place {
        let Operand::Address(base, offset) = operand else {
            panic!("{operand:?} is no address");
        };
        let address = (self.value(base, frame) as u64).wrapping_add(*offset as u64);
        match instruction.words.iter().find_map(|word| Space::named(word)) {
            Some(space) => Place { space, address },
            None => Place::of_generic(address),
        }
    }

    /// Returns `None` if the instruction is not known.
    fn step(&mut self, instruction: &'p Instruction, frame: &mut Frame<'p>) -> Option<()> {
        let types: Vec<Type> = instruction.words[1..]
            .iter()
            .filter_map(|word| Type::named(word))
            .collect();
        let operands = &instruction.operands[..];
        match instruction.name() {
            // One thread sees its own accesses in order.
            "membar" | "fence" => {}
            "call" => {
                let callee = operands
                    .iter()
                    .position(|operand| matches!(operand, Operand::Name(_)))?;
                let variables = |list| Vec::from_iter(items_of(list).iter().map(|item| frame.variables[name_of(item)]));
                let args = operands.get(callee + 1).map_or(Vec::new(), variables);
                self.call(
                    name_of(&operands[callee]),
                    &args,
                    (callee == 1).then(|| variables(&operands[0])[0]),
                );
            }
            "ld" | "ldu" | "st" => self.access(instruction, types[0], frame),
            "atom" | "red" => self.update(instruction, types[0], frame)?,
            "mov" => {
                let (sources, targets) = (items_of(&operands[1]), items_of(&operands[0]));
                let width = (8 * types[0].size() as u32).max(1);
                let [from, to] = [sources, targets].map(|parts| Type {
                    bits: width / parts.len() as u32,
                    ..types[0]
                });
                let mut whole = 0;
                for (position, source) in (0..).zip(sources) {
                    whole |= (self.value(source, frame) & from.mask()) << (position * from.bits);
                }
                for (position, target) in (0..).zip(targets) {
                    frame.set(target, whole >> (position * to.bits) & to.mask());
                }
            }
            "stackrestore" => self.memory.pop_to(self.value(&operands[0], frame) as u64),
            _ => {
                let args: Vec<u128> = operands
                    .get(1..)?
                    .iter()
                    .map(|operand| self.value(operand, frame))
                    .collect();
                if instruction.name() == "setp" {
                    return compare(instruction, types[0], &args, frame);
                }
                let result = self.compute(instruction, &types, &args, frame)?;
                frame.set(operands.first()?, result);
                if instruction.name() == "mul" && may_be_fused(instruction, types[0]) {
                    frame.products.insert(name_of(&operands[0]), [args[0], args[1]]);
                }
            }
        }
        Some(())
    }

    fn access(&mut self, instruction: &'p Instruction, ty: Type, frame: &mut Frame<'p>) {
        let is_store = instruction.name() == "st";
        let place = self.place(instruction, &instruction.operands[usize::from(!is_store)], frame);
        let registers = items_of(&instruction.operands[usize::from(is_store)]);
        assert!(
            place.address.is_multiple_of(ty.size() * registers.len() as u64),
            "a misaligned access"
        );
        for (lane, register) in (0..).zip(registers) {
            let place = place.plus(lane * ty.size());
            if is_store {
                self.memory.store(place, ty.size(), self.value(register, frame));
            } else {
                let bits = self.memory.load(place, ty.size());
                frame.set(register, if ty.is_pair { bits } else { ty.read(bits) as u128 });
            }
        }
    }

    fn update(&mut self, instruction: &'p Instruction, ty: Type, frame: &mut Frame<'p>) -> Option<()> {
        let has_result = instruction.name() == "atom";
        let (address, operands) = instruction.operands[usize::from(has_result)..].split_first()?;
        let place = self.place(instruction, address, frame);
        let old = self.memory.load(place, ty.size());
        let operand = self.value(&operands[0], frame) & ty.mask();
        let names = ["exch", "cas", "inc", "dec", "add", "and", "or", "xor", "min", "max"];
        let new = match names.into_iter().find(|name| instruction.has(name))? {
            "exch" => operand,
            "cas" if old == operand => self.value(&operands[1], frame),
            "cas" => old,
            "inc" if old >= operand => 0,
            "inc" => old + 1,
            "dec" if old == 0 || old > operand => operand,
            "dec" => old - 1,
            "add" if ty.is_float() => floats::compute(instruction, "add", ty, &[old, operand])?,
            name => {
                let plain = Instruction {
                    guard: None,
                    words: vec![name.to_owned()],
                    operands: Vec::new(),
                };
                integers::compute(&plain, ty, &[old, operand], &mut false)?
            }
        };
        self.memory.store(place, ty.size(), new);
        if has_result {
            frame.set(&instruction.operands[0], old);
        }
        Some(())
    }

    /// The result of an instruction that writes its first operand and reads the others.
    fn compute(&mut self, instruction: &Instruction, types: &[Type], args: &[u128], frame: &Frame) -> Option<u128> {
        let space = instruction.words.iter().find_map(|word| Space::named(word));
        let start = || {
            Some(
                Place {
                    space: space?,
                    address: 0,
                }
                .generic(),
            )
        };
        Some(match (instruction.name(), types) {
            ("cvta", _) if instruction.has("to") => (args[0] as u64).wrapping_sub(start()?).into(),
            ("cvta", _) => (args[0] as u64).wrapping_add(start()?).into(),
            ("isspacep", _) => (Place::of_generic(args[0] as u64).space == space?).into(),
            ("alloca", _) => {
                let align = args.get(1).map_or(8, |&align| align as u64).max(1);
                self.memory.allocate(Space::Local, args[0] as u64, align).address.into()
            }
            ("stacksave", _) => self.memory.stack_top().into(),
            ("selp", _) => args[usize::from(args[2] & 1 == 0)],
            ("cvt", &[to, from]) if to.is_pair && !from.is_pair => {
                floats::convert(instruction, to, from, args[0]) << 16 | floats::convert(instruction, to, from, args[1])
            }
            ("cvt", &[to, from]) if to.is_float() || from.is_float() => floats::convert(instruction, to, from, args[0]),
            ("cvt", &[to, from]) if instruction.has("sat") => to.clamp(from.read(args[0])) as u128,
            ("cvt", &[to, from]) => to.read(from.read(args[0]) as u128) as u128,
            (_, &[ty]) => {
                let (name, args) = fused(instruction, ty, args, frame).unwrap_or((instruction.name(), args.to_vec()));
                let mut result = 0;
                for shift in [0, ty.bits].into_iter().take(1 + usize::from(ty.is_pair)) {
                    let lane = Vec::from_iter(args.iter().map(|arg| arg >> shift));
                    let own = match ty.is_float() {
                        true => floats::compute(instruction, name, ty, &lane),
                        false => integers::compute(instruction, ty, &lane, &mut self.carry),
                    };
                    result |= own? << shift;
                }
                result
            }
            _ => return None,
        })
    }
}

fn may_be_fused(instruction: &Instruction, ty: Type) -> bool {
    ty.is_float() && !["rn", "rz", "rm", "rp"].iter().any(|word| instruction.has(word))
}

/// The `fma` that `ptxas` may make of a sum or a difference and the product that it reads.
fn fused(instruction: &Instruction, ty: Type, args: &[u128], frame: &Frame) -> Option<(&'static str, Vec<u128>)> {
    if !matches!(instruction.name(), "add" | "sub") || !may_be_fused(instruction, ty) {
        return None;
    }
    let sign = 1 << (ty.bits - 1) | u128::from(ty.is_pair) << (2 * ty.bits - 1);
    let negation = if instruction.name() == "sub" { sign } else { 0 };
    let product_at = |position: usize| match &instruction.operands[position] {
        Operand::Name(name) => frame.products.get(name.as_str()),
        _ => None,
    };
    match (product_at(1), product_at(2)) {
        (Some(&[a, b]), _) => Some(("fma", vec![a, b, args[1] ^ negation])),
        (_, Some(&[a, b])) => Some(("fma", vec![a ^ negation, b, args[0]])),
        _ => None,
    }
}

fn compare<'p>(instruction: &'p Instruction, ty: Type, args: &[u128], frame: &mut Frame<'p>) -> Option<()> {
    let targets = items_of(&instruction.operands[0]);
    if args.len() != 2 || targets.len() != 1 + usize::from(ty.is_pair) {
        return None;
    }
    for (shift, target) in [0, ty.bits].into_iter().zip(targets) {
        let (left, right) = (args[0] >> shift, args[1] >> shift);
        let order = match ty.is_float() {
            true => floats::order(instruction, ty, left, right),
            false => Some(ty.read(left).cmp(&ty.read(right))),
        };
        frame.set(target, holds(&instruction.words[1], order).into());
    }
    Some(())
}
