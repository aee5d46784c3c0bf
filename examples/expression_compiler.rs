//! A compiler from a formula to a CUDA kernel. It builds the module without any text, links libdevice, and writes bitcode
//! for libNVVM and for `llc`.
//!
//! `cargo run --example expression_compiler 'exp(-x * x / 2) + fmax(x, 0.5)' libdevice.10.bc FOLDER`
//!
//! The kernel is `evaluate(const double *in, double *out, unsigned count)`. A formula has numbers, `x`, `+ - * /`,
//! parentheses, and calls of libdevice's functions on doubles.

use std::path::Path;
use std::{env, fs};

use llpost::code::{AddrSpace, Editor, IntPredicate, Opcode, Primitive, TypeId, TypeKind, ValueId, View};
use llpost::{Gpu, LaunchBounds, Module, Options, Source};

type Failure = Box<dyn std::error::Error>;

/// What libNVVM reads for this GPU, and what `llc` does.
pub const DIALECTS: [&str; 2] = ["nvvm-7", "llvm-22"];

#[derive(Debug)]
enum Formula {
    Number(f64),
    X,
    Negation(Box<Formula>),
    Binary(Opcode, Box<Formula>, Box<Formula>),
    Call(String, Vec<Formula>),
}

/// The operators, the loosest first.
const LEVELS: [[(char, Opcode); 2]; 2] = [
    [('+', Opcode::FAdd), ('-', Opcode::FSub)],
    [('*', Opcode::FMul), ('/', Opcode::FDiv)],
];

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn take(&mut self, sign: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn close(&mut self) -> Result<(), Failure> {
        if self.take(')') {
            Ok(())
        } else {
            Err(format!("expected `)` before `{}`", self.rest).into())
        }
    }

    fn operations(&mut self, level: usize) -> Result<Formula, Failure> {
        let Some(operators) = LEVELS.get(level) else {
            return self.operand();
        };
        let mut left = self.operations(level + 1)?;
        while let Some(&(_, opcode)) = operators.iter().find(|&&(sign, _)| self.take(sign)) {
            left = Formula::Binary(opcode, Box::new(left), Box::new(self.operations(level + 1)?));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Formula, Failure> {
        if self.take('-') {
            return Ok(Formula::Negation(Box::new(self.operand()?)));
        } else if self.take('(') {
            let inner = self.operations(0)?;
            return self.close().map(|()| inner);
        }
        let text = self.rest.trim_start();
        let length = text
            .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.')
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(length);
        self.rest = rest;
        if word == "x" {
            return Ok(Formula::X);
        } else if !self.take('(') {
            return word
                .parse()
                .map(Formula::Number)
                .map_err(|_| format!("expected an operand at `{text}`").into());
        }
        let mut arguments = vec![self.operations(0)?];
        while self.take(',') {
            arguments.push(self.operations(0)?);
        }
        self.close().map(|()| Formula::Call(word.to_owned(), arguments))
    }
}

fn parse(text: &str) -> Result<Formula, Failure> {
    let mut parser = Parser { rest: text };
    let formula = parser.operations(0)?;
    match parser.rest.trim() {
        "" => Ok(formula),
        rest => Err(format!("expected an operator at `{rest}`").into()),
    }
}

fn emit(editor: &mut Editor, formula: &Formula, x: ValueId) -> Result<ValueId, llpost::Error> {
    let double = x.ty();
    match formula {
        Formula::Number(number) => editor.builder().float(double, *number),
        Formula::X => Ok(x),
        Formula::Negation(operand) => {
            let value = emit(editor, operand, x)?;
            editor.compute(View::Unary {
                opcode: Opcode::FNeg,
                value,
            })
        }
        Formula::Binary(opcode, left, right) => {
            let (left, right) = (emit(editor, left, x)?, emit(editor, right, x)?);
            editor.binary(*opcode, left, right)
        }
        Formula::Call(name, operands) => {
            let mut arguments = Vec::new();
            for operand in operands {
                arguments.push(emit(editor, operand, x)?);
            }
            let (mut builder, name) = (editor.builder(), format!("__nv_{name}"));
            let signature = builder.signature(double, &vec![double; arguments.len()])?;
            let function = match builder.find(&name) {
                Some(declared) => declared,
                None => builder.add_function(&name, signature)?,
            };
            Ok(editor.call(function, &arguments)?.expect("it returns a double"))
        }
    }
}

/// `blockIdx.x * blockDim.x + threadIdx.x`
fn thread_index(editor: &mut Editor, int: TypeId) -> Result<ValueId, llpost::Error> {
    let mut read = |register: &str| -> Result<ValueId, llpost::Error> {
        let value = editor.call_intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{register}.x"), int, &[])?;
        Ok(value.expect("it returns a number"))
    };
    let (block, block_size, thread) = (read("ctaid")?, read("ntid")?, read("tid")?);
    let first = editor.binary(Opcode::Mul, block, block_size)?;
    editor.binary(Opcode::Add, first, thread)
}

fn build(formula: &Formula) -> Result<Module, llpost::Error> {
    let mut module = Module::empty("formula");
    module.set_triple("nvptx64-nvidia-cuda");
    module.set_data_layout("e-i64:64-i128:128-v16:16-v32:32-n16:32:64")?;

    let mut builder = module.builder();
    let void = builder.ty(TypeKind::Primitive(Primitive::Void))?;
    let double = builder.ty(TypeKind::Primitive(Primitive::Double))?;
    let (int, long) = (builder.ty(TypeKind::Int(32))?, builder.ty(TypeKind::Int(64))?);
    let array = builder.pointer(double, AddrSpace(1))?;
    let signature = builder.signature(void, &[array, array, int])?;
    let kernel = builder.add_function("evaluate", signature)?;

    module.edit(kernel, |editor| {
        let [input, output, count] = editor.parameters()[..] else {
            unreachable!("the signature has three parameters")
        };
        let (then, otherwise) = (editor.add_block(), editor.add_block());
        let index = thread_index(editor, int)?;
        let condition = editor.compare(IntPredicate::Ult, index, count)?;
        editor.insert(View::Branch {
            condition,
            then,
            otherwise,
        })?;

        editor.at_end(then)?;
        let index = editor.cast(Opcode::ZExt, index, long)?;
        let element_of = |pointer| View::GetElementPtr {
            source: double,
            pointer,
            indices: vec![index],
        };
        let pointer = editor.compute(element_of(input))?;
        let x = editor.compute(View::Load { ty: double, pointer })?;
        let (value, pointer) = (emit(editor, formula, x)?, editor.compute(element_of(output))?);
        editor.insert(View::Store { value, pointer })?;
        editor.insert(View::Jump { target: otherwise })?;

        editor.at_end(otherwise)?.insert(View::Return { value: None })
    })?;

    let mut bounds = LaunchBounds::default();
    bounds.max_threads = Some(256);
    module.make_kernel(kernel, bounds)?;
    Ok(module)
}

/// The kernel as bitcode, for each of [`DIALECTS`]. One `libdevice` serves any number of calls.
pub fn compile(formula: &str, libdevice: &Source) -> Result<Vec<Vec<u8>>, Failure> {
    let mut options = Options::default();
    let (linked, report) = "sm_80"
        .parse::<Gpu>()?
        .link([build(&parse(formula)?)?], &[libdevice], &options)?;
    report
        .warnings
        .iter()
        .for_each(|warning| eprintln!("warning: {warning}"));
    linked.require_defined(&[], &options)?;

    let mut results = Vec::new();
    for dialect in DIALECTS {
        options.dialect = Some(dialect.parse()?);
        results.push(linked.to_bitcode(&options)?);
    }
    Ok(results)
}

fn main() -> Result<(), Failure> {
    let [formula, libdevice, folder] = &Vec::from_iter(env::args().skip(1))[..] else {
        return Err("usage: expression_compiler FORMULA LIBDEVICE FOLDER".into());
    };
    let libdevice = Source::new(libdevice, fs::read(libdevice)?)?;
    for (dialect, bitcode) in DIALECTS.iter().zip(compile(formula, &libdevice)?) {
        let path = Path::new(folder).join(format!("evaluate.{dialect}.bc"));
        fs::write(&path, bitcode)?;
        println!("{}", path.display());
    }
    Ok(())
}
