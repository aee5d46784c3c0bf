//! Makes programs of integers, tangled control flow and calls, with no undefined behaviour, that print what they
//! compute.
//!
//! Blocks jump anywhere, so loops need not be reducible; each backward jump burns fuel, which ends them. Variables live
//! in stack slots. About half of all values are constants, which decide many of the branches.

use std::fmt::Write;

use crate::generator::{Pointers, next_random};

/// The keys that the programs ask `__nvvm_reflect` for, with their answers.
pub const KEYS: [(&str, i32); 2] = [("A", 0), ("B", 7)];
const FUNCTIONS: usize = 7;
const VARIABLES: usize = 3;
const WIDTHS: [u32; 6] = [1, 8, 13, 32, 64, 128];
const NUMBERS: [i64; 10] = [0, 0, 1, 1, -1, 2, 7, 127, -128, i32::MIN as i64];
const TABLE: &str = "{ i8, [3 x i16], <2 x i32>, float }";
/// The offset and the size of each stretch of the table that is no padding.
const STRETCHES: [(usize, usize); 3] = [(0, 1), (2, 18), (8, 8)];

struct Generator {
    state: u64,
    pointers: Pointers,
    text: String,
    metadata: String,
    names: usize,
    /// What ends each instruction of the present function.
    location: String,
    /// The `i32` values that can be used here.
    values: Vec<String>,
}

pub fn generate(seed: u64, pointers: Pointers) -> String {
    let (text, metadata, location, values) = Default::default();
    let mut generator = Generator {
        state: seed,
        pointers,
        text,
        metadata,
        names: 0,
        location,
        values,
    };
    generator.prelude();
    (0..FUNCTIONS).for_each(|number| generator.function(number));
    generator.main();
    generator.text + &generator.metadata
}

/// The program with a `__nvvm_reflect` that answers as it runs.
pub fn with_run_time_answers(program: &str, pointers: Pointers) -> String {
    let bytes = if pointers == Pointers::Typed { "i8*" } else { "ptr" };
    let [(first_key, first), (_, second)] = KEYS;
    let definition = format!(
        "define i32 @__nvvm_reflect({bytes} %key) {{
           %letter = load i8, {bytes} %key
           %first = icmp eq i8 %letter, {}
           %answer = select i1 %first, i32 {first}, i32 {second}
           ret i32 %answer
         }}",
        first_key.as_bytes()[0]
    );
    program.replace(&format!("declare i32 @__nvvm_reflect({bytes})"), &definition)
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        (next_random(&mut self.state) % bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn pointer(&self, pointee: &str) -> String {
        if self.pointers == Pointers::Typed {
            format!("{pointee}*")
        } else {
            "ptr".to_owned()
        }
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn emit(&mut self, instruction: &str) {
        writeln!(self.text, "  {instruction}{}", self.location).unwrap();
    }

    fn define(&mut self, instruction: &str) -> String {
        self.names += 1;
        let name = format!("%v{}", self.names);
        self.emit(&format!("{name} = {instruction}"));
        name
    }

    fn prelude(&mut self) {
        let [a, b, c, d] = [0; 4].map(|_| self.below(1 << 16));
        let bytes = self.pointer("i8");
        self.line(&format!(
            "%Table = type {TABLE}
             @table = linkonce_odr constant %Table {{ i8 {}, [3 x i16] [i16 {b}, i16 0, i16 -2], \
             <2 x i32> <i32 {c}, i32 -{d}>, float 1.5 }}
             @fuel = global i32 0
             @format = constant [4 x i8] c\"%d\\0A\\00\"
             declare i32 @printf({bytes}, ...)
             declare i32 @__nvvm_reflect({bytes})
             declare void @llvm.dbg.declare(metadata, metadata, metadata)",
            a % 128
        ));
        for (key, _) in KEYS {
            self.line(&format!("@key{key} = private constant [2 x i8] c\"{key}\\00\""));
        }
        self.metadata += "!llvm.dbg.cu = !{!0}
            !llvm.module.flags = !{!2}
            !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
            !1 = !DIFile(filename: \"a.c\", directory: \"/\")
            !2 = !{i32 2, !\"Debug Info Version\", i32 3}
            !3 = !DISubroutineType(types: !{null})
            !4 = !DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)\n";
    }

    /// Gives most functions debug info. Returns the number of the subprogram, which its other nodes follow.
    fn begin_debug_info(&mut self, function: usize) -> Option<usize> {
        self.location.clear();
        if self.below(4) == 0 {
            return None;
        }
        let (subprogram, location, variable) = (10 + 3 * function, 11 + 3 * function, 12 + 3 * function);
        self.metadata += &format!(
            "!{subprogram} = distinct !DISubprogram(name: \"f\", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
             !{location} = !DILocation(line: {function}, scope: !{subprogram})
             !{variable} = !DILocalVariable(name: \"x\", scope: !{subprogram}, type: !4)\n"
        );
        self.location = format!(", !dbg !{location}");
        Some(subprogram)
    }

    fn function(&mut self, number: usize) {
        let linkage = self.pick(&["internal", "internal", "linkonce_odr", "weak", ""]);
        let attribute = self.pick(&["", "", "", "alwaysinline", "noinline", "noinline optnone"]);
        let subprogram = self.begin_debug_info(number);
        let attached = subprogram.map_or(String::new(), |node| format!("!dbg !{node}"));
        let (int, record) = (self.pointer("i32"), self.pointer("[6 x i32]"));
        self.line(&format!(
            "define {linkage} i32 @f{number}(i32 %a, i32 %b, {int} %out, {record} byval([6 x i32]) %copy) \
             {attribute} {attached} {{\nentry:"
        ));
        self.values = vec!["%a".to_owned(), "%b".to_owned()];
        for variable in 0..VARIABLES {
            self.emit(&format!("%slot{variable} = alloca i32"));
            let value = self.value();
            self.emit(&format!("store i32 {value}, {int} %slot{variable}"));
        }
        if let Some(node) = subprogram {
            let operands = format!(
                "metadata {int} %slot0, metadata !{}, metadata !DIExpression()",
                node + 2
            );
            self.emit(&format!("call void @llvm.dbg.declare({operands})"));
        }
        self.statement(number);
        self.emit("br label %block0");
        let (blocks, from_entry) = (1 + self.below(7), self.values.len());
        for block in 0..blocks {
            self.line(&format!("block{block}:"));
            self.values.truncate(from_entry);
            (0..self.below(7)).for_each(|_| self.statement(number));
            self.terminator(block, blocks);
        }
        self.line("}");
    }

    fn value(&mut self) -> String {
        if self.below(3) == 0 {
            self.pick(&NUMBERS).to_string()
        } else {
            self.pick(&self.values.clone())
        }
    }

    fn convert(&mut self, value: &str, from: u32, to: u32) -> String {
        let opcode = match from.cmp(&to) {
            std::cmp::Ordering::Less => self.pick(&["zext", "sext"]),
            std::cmp::Ordering::Equal => "bitcast",
            std::cmp::Ordering::Greater => "trunc",
        };
        self.define(&format!("{opcode} i{from} {value} to i{to}"))
    }

    fn condition(&mut self) -> String {
        let predicate = self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let (left, right) = (self.value(), self.value());
        self.define(&format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn has_fuel(&mut self) -> String {
        let int = self.pointer("i32");
        let old = self.define(&format!("load i32, {int} @fuel"));
        let new = self.define(&format!("sub i32 {old}, 1"));
        self.emit(&format!("store i32 {new}, {int} @fuel"));
        self.define(&format!("icmp sgt i32 {new}, 0"))
    }

    fn terminator(&mut self, block: usize, blocks: usize) {
        if block + 1 == blocks || self.below(8) == 0 {
            let (value, int) = (self.value(), self.pointer("i32"));
            let kept = self.define(&format!("load i32, {int} %slot0"));
            let result = self.define(&format!("xor i32 {kept}, {value}"));
            let result = self.pick(&[result, value]);
            return self.emit(&format!("ret i32 {result}"));
        }
        let [first, second, third] =
            [0; 3].map(|_| format!("label %block{}", block + 1 + self.below(blocks - block - 1)));
        let instruction = match self.below(6) {
            0 => format!("br {first}"),
            1 | 2 => format!(
                "br i1 {}, label %block{}, {first}",
                self.has_fuel(),
                self.below(block + 1)
            ),
            3 => format!(
                "switch i32 {}, {first} [i32 0, {second} i32 1, {second} i32 7, {third}]",
                self.value()
            ),
            _ => format!("br i1 {}, {first}, {second}", self.condition()),
        };
        self.emit(&instruction);
    }

    fn statement(&mut self, function: usize) {
        let (int, slot, value) = (self.pointer("i32"), self.below(VARIABLES), self.value());
        let result = match self.below(14) {
            0 | 1 => return self.emit(&format!("store i32 {value}, {int} %slot{slot}")),
            2 | 3 => self.define(&format!("load i32, {int} %slot{slot}")),
            4 => {
                let (condition, other) = (self.condition(), self.value());
                self.define(&format!("select i1 {condition}, i32 {value}, i32 {other}"))
            }
            5 => self.table_entry(),
            6 => {
                let (key, bytes, array) = (self.pick(&KEYS).0, self.pointer("i8"), self.pointer("[2 x i8]"));
                let text = format!("getelementptr ([2 x i8], {array} @key{key}, i32 0, i32 0)");
                self.define(&format!("call i32 @__nvvm_reflect({bytes} {text})"))
            }
            7 => {
                let (record, index) = (self.pointer("[6 x i32]"), self.below(6));
                let member = self.define(&format!("getelementptr [6 x i32], {record} %copy, i32 0, i32 {index}"));
                let place = self.pick(&[member, "%out".to_owned()]);
                let old = self.define(&format!("load i32, {int} {place}"));
                let new = self.define(&format!("add i32 {old}, {value}"));
                self.emit(&format!("store i32 {new}, {int} {place}"));
                old
            }
            8 if function > 0 => {
                let (callee, out) = (self.below(function), self.pick(&["%out", "%slot2"]));
                self.call(callee, out, "%copy")
            }
            9 => return self.print(&value),
            _ => self.arithmetic(),
        };
        self.values.push(result);
    }

    fn arithmetic(&mut self) -> String {
        let opcode = self.pick(&[
            "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem",
        ]);
        let width = match opcode {
            "udiv" | "urem" | "sdiv" | "srem" | "shl" | "lshr" | "ashr" => self.pick(&WIDTHS[1..5]),
            _ => self.pick(&WIDTHS),
        };
        let [left, mut right] = [self.value(), self.value()].map(|value| self.convert(&value, 32, width));
        if opcode.contains("sh") || opcode.ends_with("div") || opcode.ends_with("rem") {
            right = self.define(&format!("and i{width} {right}, 7"));
        }
        if opcode.ends_with("div") || opcode.ends_with("rem") {
            right = self.define(&format!("or i{width} {right}, 1"));
        }
        let result = self.define(&format!("{opcode} i{width} {left}, {right}"));
        self.convert(&result, width, 32)
    }

    /// Loads from the constant table, often across its members.
    fn table_entry(&mut self) -> String {
        let (start, size) = self.pick(&STRETCHES);
        let bytes = self.pick(&[1, 2, 4, 8]).min(size);
        let (offset, ty) = (start + self.below(size - bytes + 1), format!("i{}", 8 * bytes));
        let (byte_pointer, typed_pointer) = (self.pointer("i8"), self.pointer(&ty));
        let base = format!("bitcast ({} @table to {byte_pointer})", self.pointer("%Table"));
        let address = self.define(&format!("getelementptr i8, {byte_pointer} {base}, i64 {offset}"));
        let address = self.define(&format!("bitcast {byte_pointer} {address} to {typed_pointer}"));
        let entry = self.define(&format!("load {ty}, {typed_pointer} {address}, align 1"));
        self.convert(&entry, 8 * bytes as u32, 32)
    }

    fn call(&mut self, callee: usize, out: &str, record: &str) -> String {
        let (a, b, int, array) = (
            self.value(),
            self.value(),
            self.pointer("i32"),
            self.pointer("[6 x i32]"),
        );
        self.define(&format!(
            "call i32 @f{callee}(i32 {a}, i32 {b}, {int} {out}, {array} byval([6 x i32]) {record})"
        ))
    }

    fn print(&mut self, value: &str) {
        let (bytes, array) = (self.pointer("i8"), self.pointer("[4 x i8]"));
        self.define(&format!(
            "call i32 ({bytes}, ...) @printf({bytes} bitcast ({array} @format to {bytes}), i32 {value})"
        ));
    }

    fn main(&mut self) {
        let attached = self
            .begin_debug_info(FUNCTIONS)
            .map_or(String::new(), |node| format!("!dbg !{node}"));
        let (int, record) = (self.pointer("i32"), self.pointer("[6 x i32]"));
        self.line(&format!("define i32 @main() {attached} {{"));
        self.emit("%out = alloca i32");
        self.emit("%record = alloca [6 x i32]");
        self.emit(&format!("store i32 5, {int} %out"));
        self.emit(&format!(
            "store [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6], {record} %record"
        ));
        self.values = vec!["3".to_owned()];
        for callee in (0..FUNCTIONS).chain(FUNCTIONS / 2..FUNCTIONS) {
            self.emit(&format!("store i32 20, {int} @fuel"));
            let result = self.call(callee, "%out", "%record");
            let out = self.define(&format!("load i32, {int} %out"));
            self.print(&result);
            self.print(&out);
            self.values.push(result);
        }
        self.emit("ret i32 0");
        self.line("}");
    }
}
