//! Makes programs that pass wrapped vectors around, have no undefined behaviour, and print all that they compute.
//!
//! Function `n` calls only earlier ones, so every program ends. Each folds what it reads into a running number, on
//! which all that it writes depends. Arguments often alias each other and the globals, unless `noalias` forbids it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointers {
    Typed,
    Opaque,
}

/// The lanes and the bits of each: with padding, narrow, and aligned beyond the stack.
const SHAPES: [(usize, usize); 5] = [(4, 32), (3, 32), (8, 32), (2, 64), (4, 8)];
const GLOBALS: usize = 2;
const FUNCTIONS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A pointer that may be anything, with no promise.
    Plain,
    Dereferenceable,
    NoAlias,
    /// A pointer in the generic address space.
    Generic,
    /// A pointer that may be null, and that the function tests first.
    Optional,
    ByVal,
    Sret,
    UnaliasedSret,
    Value,
}

#[derive(Clone, Copy)]
struct Param {
    role: Role,
    writable: bool,
}

#[derive(Clone)]
struct Signature {
    params: Vec<Param>,
    returns_wrapper: bool,
    is_kernel: bool,
}

/// A pointer to a wrapper that is in scope.
#[derive(Clone)]
struct Place {
    name: String,
    writable: bool,
}

struct Generator {
    state: u64,
    pointers: Pointers,
    lanes: usize,
    lane: String,
    vector: String,
    depth: usize,
    text: String,
    locals: usize,
    functions: Vec<Signature>,
    places: Vec<Place>,
}

macro_rules! emit {
    ($generator:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.text += &(line + "\n");
    }};
}

/// Emits an instruction, and gives the name of its result.
macro_rules! define {
    ($generator:ident, $($format:tt)*) => {{
        let (instruction, name) = (format!($($format)*), format!("%{}", $generator.fresh()));
        emit!($generator, "  {name} = {instruction}");
        name
    }};
}

pub fn generate(seed: u64, pointers: Pointers) -> String {
    let (lanes, bits) = SHAPES[seed as usize % SHAPES.len()];
    let (lane, vector, depth) = (
        format!("i{bits}"),
        format!("<{lanes} x i{bits}>"),
        1 + seed as usize % 3,
    );
    let (text, locals, functions, places) = Default::default();
    let mut generator = Generator {
        state: seed,
        pointers,
        lanes,
        lane,
        vector,
        depth,
        text,
        locals,
        functions,
        places,
    };
    generator.prelude();
    (0..FUNCTIONS).for_each(|_| generator.function());
    generator.main();
    generator.text
}

/// The next number of SplitMix64.
pub fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        (next_random(&mut self.state) % bound as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn fresh(&mut self) -> String {
        self.locals += 1;
        format!("n{}", self.locals)
    }

    fn pointer(&self, pointee: &str) -> String {
        if self.pointers == Pointers::Typed {
            format!("{pointee}*")
        } else {
            "ptr".to_owned()
        }
    }

    fn generic_pointer(&self) -> &'static str {
        if self.pointers == Pointers::Typed {
            "%W addrspace(4)*"
        } else {
            "ptr addrspace(4)"
        }
    }

    /// The name of the struct that is `level` steps inside the outermost.
    fn wrapper(&self, level: usize) -> String {
        if level == self.depth {
            self.vector.clone()
        } else {
            format!("%W{}", ".inner".repeat(level))
        }
    }

    fn constant(&mut self) -> String {
        let lanes: Vec<String> = (0..self.lanes)
            .map(|_| format!("{} {}", self.lane.clone(), self.below(100)))
            .collect();
        (1..=self.depth)
            .rev()
            .fold(format!("<{}>", lanes.join(", ")), |inner, level| {
                format!("{{ {} {inner} }}", self.wrapper(level))
            })
    }

    fn prelude(&mut self) {
        for level in (0..self.depth).rev() {
            emit!(self, "{} = type {{ {} }}", self.wrapper(level), self.wrapper(level + 1));
        }
        for global in 0..GLOBALS {
            let initializer = self.constant();
            emit!(self, "@global{global} = global %W {initializer}");
        }
        let bytes = self.pointer("i8");
        emit!(
            self,
            "@unused = global i8 0\n@format = constant [6 x i8] c\"%llu\\0A\\00\""
        );
        emit!(
            self,
            "declare i32 @printf({bytes}, ...)\ndeclare void @{}({bytes}, {bytes}, i64, i1)",
            self.memmove()
        );
        emit!(
            self,
            "!llvm.ident = !{{!1, !2}}\n!0 = !{{}}\n!1 = !{{!\"generator\"}}\n!2 = !{{!\"generator\"}}"
        );
    }

    fn memmove(&self) -> &'static str {
        if self.pointers == Pointers::Typed {
            "llvm.memmove.p0i8.p0i8.i64"
        } else {
            "llvm.memmove.p0.p0.i64"
        }
    }

    fn param_type(&self, role: Role) -> String {
        let pointer = self.pointer("%W");
        match role {
            Role::Plain | Role::Optional => pointer,
            Role::Dereferenceable => format!("{pointer} dereferenceable({})", self.bytes()),
            Role::NoAlias => format!("{pointer} noalias"),
            Role::Generic => self.generic_pointer().to_owned(),
            Role::ByVal => format!("{pointer} byval(%W) align {}", self.bytes().next_power_of_two()),
            Role::Sret => format!("{pointer} sret(%W)"),
            Role::UnaliasedSret => format!("{pointer} noalias sret(%W)"),
            Role::Value => "%W".to_owned(),
        }
    }

    fn bytes(&self) -> usize {
        self.lanes * self.lane[1..].parse::<usize>().unwrap() / 8
    }

    fn signature(&mut self) -> Signature {
        use Role::*;
        let is_kernel = self.one_in(6);
        let mut params = Vec::new();
        if !is_kernel && self.one_in(3) {
            params.push(Param {
                role: self.pick(&[Sret, Sret, UnaliasedSret]),
                writable: true,
            });
        }
        let returns_wrapper = !is_kernel && params.is_empty() && self.one_in(3);
        for _ in 0..1 + self.below(3) {
            let role = self.pick(&[Plain, Plain, Dereferenceable, NoAlias, Generic, Optional, ByVal, Value]);
            params.push(Param {
                role,
                writable: self.one_in(3),
            });
        }
        Signature {
            params,
            returns_wrapper,
            is_kernel,
        }
    }

    fn function(&mut self) {
        let signature = self.signature();
        let name = |(index, param): (usize, &Param)| {
            format!(
                "%{}{index}",
                if param.role == Role::Value { "value" } else { "pointer" }
            )
        };
        let params: Vec<(Param, String)> = signature
            .params
            .iter()
            .copied()
            .zip(signature.params.iter().enumerate().map(name))
            .collect();
        let list: Vec<String> = params
            .iter()
            .map(|(param, name)| format!("{} {name}", self.param_type(param.role)))
            .collect();
        let linkage = if signature.is_kernel {
            "linkonce_odr"
        } else {
            self.pick(&["internal", "linkonce_odr", ""])
        };
        let mark = if self.one_in(4) { "!sycl_explicit_simd !0" } else { "" };
        let (number, result) = (
            self.functions.len(),
            if signature.returns_wrapper { "%W" } else { "void" },
        );
        emit!(
            self,
            "define {linkage} {result} @f{number}({}, i64 %seed) {mark} {{",
            list.join(", ")
        );

        self.begin_body("%seed");
        for (param, name) in &params {
            let name = match param.role {
                Role::Optional | Role::Sret | Role::UnaliasedSret => continue,
                Role::Value => self.slot(name),
                Role::Generic => {
                    define!(
                        self,
                        "addrspacecast {} {name} to {}",
                        self.generic_pointer(),
                        self.pointer("%W")
                    )
                }
                _ => name.clone(),
            };
            // Twice, so that parameters are picked more often than globals.
            self.places.extend([0; 2].map(|_| Place {
                name: name.clone(),
                writable: param.writable,
            }));
        }
        for (param, name) in params {
            let place = Place { name, writable: true };
            match param.role {
                Role::Optional => {
                    let is_given = define!(self, "icmp ne {} {}, null", self.pointer("%W"), place.name);
                    self.only_if(&is_given, |this| this.read(&place));
                }
                Role::Sret | Role::UnaliasedSret => {
                    if !self.one_in(4) {
                        self.write_whole(&place);
                    }
                    self.places.extend([place.clone(), place]);
                }
                _ => {}
            }
        }
        (0..1 + self.below(5)).for_each(|_| self.statement(2));
        if signature.returns_wrapper {
            let value = self.new_wrapper();
            emit!(self, "  ret %W {value}\n}}");
        } else {
            self.print();
            emit!(self, "  ret void\n}}");
        }
        if signature.is_kernel {
            self.mark_kernel(number, &signature);
        }
        self.functions.push(signature);
    }

    /// Unlike a kernel's calling convention, a row of this table does not keep `lli` from running it.
    fn mark_kernel(&mut self, number: usize, signature: &Signature) {
        let bare_type = |param: &Param| match param.role {
            Role::Value | Role::Generic => self.param_type(param.role),
            _ => self.pointer("%W"),
        };
        let types: Vec<String> = signature.params.iter().map(bare_type).collect();
        let (ty, node) = (self.pointer(&format!("void ({}, i64)", types.join(", "))), 10 + number);
        emit!(self, "!opencl.kernels = !{{!{node}}}\n!{node} = !{{{ty} @f{number}}}");
    }

    fn main(&mut self) {
        emit!(self, "define i32 @main() {{");
        self.begin_body("1");
        for _ in 0..2 {
            let initializer = self.constant();
            let name = self.slot(&initializer);
            self.places.push(Place { name, writable: true });
        }
        for callee in (0..FUNCTIONS).chain(0..FUNCTIONS) {
            self.call(callee);
            self.places.clone().iter().for_each(|place| self.read_whole(place));
            self.print();
        }
        emit!(self, "  ret i32 0\n}}");
    }

    fn begin_body(&mut self, seed: &str) {
        emit!(
            self,
            "  %sum = alloca i64\n  store i64 {seed}, {} %sum",
            self.pointer("i64")
        );
        self.places = (0..GLOBALS)
            .map(|global| Place {
                name: format!("@global{global}"),
                writable: true,
            })
            .collect();
    }

    fn slot(&mut self, initializer: &str) -> String {
        let slot = define!(self, "alloca %W");
        emit!(self, "  store %W {initializer}, {} {slot}", self.pointer("%W"));
        slot
    }

    fn sum(&mut self) -> String {
        define!(self, "load i64, {} %sum", self.pointer("i64"))
    }

    fn print(&mut self) {
        let (sum, bytes) = (self.sum(), self.pointer("i8"));
        let format = define!(self, "bitcast {} @format to {bytes}", self.pointer("[6 x i8]"));
        define!(self, "call i32 ({bytes}, ...) @printf({bytes} {format}, i64 {sum})");
    }

    fn place(&mut self, writable: bool) -> Place {
        let fitting: Vec<Place> = self
            .places
            .iter()
            .filter(|place| place.writable || !writable)
            .cloned()
            .collect();
        self.pick(&fitting)
    }

    fn only_if(&mut self, condition: &str, body: impl FnOnce(&mut Self)) {
        let (then, after) = (self.fresh(), self.fresh());
        emit!(self, "  br i1 {condition}, label %{then}, label %{after}\n{then}:");
        body(self);
        emit!(self, "  br label %{after}\n{after}:");
    }

    fn coin(&mut self) -> String {
        let sum = self.sum();
        let high = define!(self, "lshr i64 {sum}, 3");
        define!(self, "trunc i64 {high} to i1")
    }

    fn statement(&mut self, nesting: usize) {
        let (source, target) = (self.place(false), self.place(true));
        match self.below(14) {
            0 | 1 => self.write_whole(&target),
            2 => {
                let (value, address) = (self.new_lane(), self.lane_address(&target));
                emit!(
                    self,
                    "  store {} {value}, {} {address}",
                    self.lane,
                    self.pointer(&self.lane)
                );
            }
            3 => {
                let bytes = self.pointer("i8");
                let [to, from] = [target, source]
                    .map(|place| define!(self, "bitcast {} {} to {bytes}", self.pointer("%W"), place.name));
                emit!(
                    self,
                    "  call void @{}({bytes} {to}, {bytes} {from}, i64 {}, i1 false)",
                    self.memmove(),
                    self.bytes()
                );
            }
            4 | 5 if nesting > 0 => {
                let condition = self.coin();
                self.only_if(&condition, |this| this.statement(nesting - 1));
            }
            6 if nesting > 0 => self.twice(nesting - 1),
            7..=9 if !self.functions.is_empty() => {
                let callee = self.below(self.functions.len());
                self.call(callee);
            }
            10 => {
                let (condition, pointer) = (self.coin(), self.pointer("%W"));
                let name = define!(
                    self,
                    "select i1 {condition}, {pointer} {}, {pointer} @global0",
                    target.name
                );
                self.write_whole(&Place { name, writable: true });
            }
            _ => self.read(&source),
        }
    }

    /// A loop, in which a write comes before the next round's read.
    fn twice(&mut self, nesting: usize) {
        let [before, head, latch, after] = [0; 4].map(|_| self.fresh());
        emit!(self, "  br label %{before}\n{before}:\n  br label %{head}\n{head}:");
        let again = define!(self, "phi i1 [ true, %{before} ], [ false, %{latch} ]");
        (0..2).for_each(|_| self.statement(nesting));
        emit!(
            self,
            "  br label %{latch}\n{latch}:\n  br i1 {again}, label %{head}, label %{after}\n{after}:"
        );
    }

    fn vector_address(&mut self, place: &Place) -> String {
        let pointer = self.pointer("%W");
        match self.below(2) {
            0 => define!(
                self,
                "bitcast {pointer} {} to {}",
                place.name,
                self.pointer(&self.vector)
            ),
            _ => define!(
                self,
                "getelementptr %W, {pointer} {}{}",
                place.name,
                ", i32 0".repeat(1 + self.depth)
            ),
        }
    }

    fn lane_address(&mut self, place: &Place) -> String {
        let (zeros, lane) = (", i32 0".repeat(1 + self.depth), self.below(self.lanes));
        define!(
            self,
            "getelementptr %W, {} {}{zeros}, i32 {lane}",
            self.pointer("%W"),
            place.name
        )
    }

    fn read(&mut self, place: &Place) {
        if !self.one_in(4) {
            return self.read_whole(place);
        }
        let address = self.lane_address(place);
        let value = define!(self, "load {}, {} {address}", self.lane, self.pointer(&self.lane));
        self.absorb_lane(&value);
    }

    fn read_whole(&mut self, place: &Place) {
        if self.one_in(3) {
            let value = define!(self, "load %W, {} {}", self.pointer("%W"), place.name);
            return self.absorb_wrapper(&value);
        }
        let address = self.vector_address(place);
        let vector = define!(self, "load {}, {} {address}", self.vector, self.pointer(&self.vector));
        self.absorb_vector(&vector);
    }

    fn write_whole(&mut self, place: &Place) {
        if self.one_in(3) {
            let value = self.new_wrapper();
            return emit!(self, "  store %W {value}, {} {}", self.pointer("%W"), place.name);
        }
        let (vector, address) = (self.new_vector(), self.vector_address(place));
        emit!(
            self,
            "  store {} {vector}, {} {address}",
            self.vector,
            self.pointer(&self.vector)
        );
    }

    fn absorb_wrapper(&mut self, value: &str) {
        let vector = define!(self, "extractvalue %W {value}{}", ", 0".repeat(self.depth));
        self.absorb_vector(&vector);
    }

    fn absorb_vector(&mut self, vector: &str) {
        // The first, the last and one other keep the programs short.
        for lane in [0, self.lanes - 1, self.below(self.lanes)] {
            let value = define!(self, "extractelement {} {vector}, i32 {lane}", self.vector);
            self.absorb_lane(&value);
        }
    }

    fn absorb_lane(&mut self, value: &str) {
        let cast = if self.lane == "i64" { "bitcast" } else { "zext" };
        let (wide, old) = (define!(self, "{cast} {} {value} to i64", self.lane), self.sum());
        let scaled = define!(self, "mul i64 {old}, 31");
        let new = define!(self, "add i64 {scaled}, {wide}");
        emit!(self, "  store i64 {new}, {} %sum", self.pointer("i64"));
    }

    fn new_lane(&mut self) -> String {
        let (sum, cast) = (self.sum(), if self.lane == "i64" { "bitcast" } else { "trunc" });
        define!(self, "{cast} i64 {sum} to {}", self.lane)
    }

    fn new_vector(&mut self) -> String {
        let (constant, lane) = (self.constant(), self.new_lane());
        let vector = define!(self, "extractvalue %W {constant}{}", ", 0".repeat(self.depth));
        define!(
            self,
            "insertelement {} {vector}, {} {lane}, i32 0",
            self.vector,
            self.lane
        )
    }

    fn new_wrapper(&mut self) -> String {
        let vector = self.new_vector();
        define!(
            self,
            "insertvalue %W undef, {} {vector}{}",
            self.vector,
            ", 0".repeat(self.depth)
        )
    }

    fn call(&mut self, callee: usize) {
        let signature = self.functions[callee].clone();
        let (mut args, mut private) = (Vec::new(), Vec::new());
        for param in &signature.params {
            let place = self.place(param.writable && param.role != Role::ByVal);
            let value = match param.role {
                Role::Value => self.new_wrapper(),
                Role::Optional if self.one_in(2) => "null".to_owned(),
                Role::Generic => {
                    define!(
                        self,
                        "addrspacecast {} {} to {}",
                        self.pointer("%W"),
                        place.name,
                        self.generic_pointer()
                    )
                }
                Role::NoAlias | Role::UnaliasedSret => {
                    let initializer = self.new_wrapper();
                    let name = self.slot(&initializer);
                    private.push(Place {
                        name: name.clone(),
                        writable: true,
                    });
                    name
                }
                _ => place.name,
            };
            args.push(format!("{} {value}", self.param_type(param.role)));
        }
        let (args, seed) = (args.join(", "), self.sum());
        if signature.returns_wrapper {
            let result = define!(self, "call %W @f{callee}({args}, i64 {seed})");
            self.absorb_wrapper(&result);
        } else {
            emit!(self, "  call void @f{callee}({args}, i64 {seed})");
        }
        private.iter().for_each(|place| self.read_whole(place));
    }
}
