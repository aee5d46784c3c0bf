//! What makes a module invalid.
//!
//! It refuses only what LLVM refuses. An attribute, an intrinsic or a node that it does not know passes.

mod attributes;
mod body;
mod calls;
mod constants;
mod debug;
mod errors;
mod flow;
mod intrinsics;
mod operations;
pub mod pieces;
mod symbols;
mod types;

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

pub use self::errors::{check, check_types, check_with};
use crate::collections::{HashMap, HashSet};
use crate::error::MOST_FAULTS;
use crate::ir::{AddrSpace, ConstId, Id, Module, NodeId, Operand, SymbolId, TypeId, Value, ValueType};
use crate::parallel;
use crate::text::{spell_type, spell_value, spell_value_type};

/// A spot in a module.
#[derive(Clone, Debug)]
struct Position {
    /// 0 if the module was not read from text.
    line: u32,
    /// The symbol that it lies in, if it lies in one.
    symbol: Option<SymbolId>,
    /// The text to point at on that line.
    near: String,
}

#[derive(Clone, Debug)]
struct Fault {
    message: String,
    place: Position,
    /// What else is involved, and where.
    other: Option<(String, Position)>,
    /// The releases that refuse this, if others take it.
    releases: Option<RangeInclusive<u8>>,
}

/// What is wrong with the thing that is being checked.
struct Problem {
    message: String,
    /// The value that is at fault, if it is one in particular.
    culprit: Option<Value>,
    other: Option<(String, Position)>,
    releases: Option<RangeInclusive<u8>>,
}

/// Problems are boxed, so that a check that passes returns one word.
type Checked<T = ()> = Result<T, Box<Problem>>;

impl Problem {
    #[cold]
    fn new(message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            message: message.into(),
            culprit: None,
            other: None,
            releases: None,
        })
    }

    fn at(mut self: Box<Self>, culprit: Value) -> Box<Self> {
        self.culprit = Some(culprit);
        self
    }

    fn with(mut self: Box<Self>, note: &str, place: Position) -> Box<Self> {
        self.other = Some((note.to_owned(), place));
        self
    }

    fn only_in(mut self: Box<Self>, releases: RangeInclusive<u8>) -> Box<Self> {
        self.releases = Some(releases);
        self
    }
}

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Problem::new(message)) }
}

/// What one thread checks in one go.
enum Batch<'a> {
    Symbols(&'a [SymbolId]),
    Nodes(Range<usize>),
}

const NODES_IN_BATCH: usize = 16 << 10;

/// The first faults of a module, in the order of its lines.
fn verify(module: &Module, with_debug_info: bool, threads: usize) -> Vec<Fault> {
    let ids = module.symbols.ids();
    let shared = Shared {
        types: Some(types::TypeTable::new(module)),
        aliases: OnceLock::new(),
        code_space: module.data_layout().program_space,
        addresses: (0..module.symbols.bound()).map(|_| OnceLock::new()).collect(),
        with_debug_info,
        has_pointers_in_code: OnceLock::new(),
    };
    let mut batches = Vec::from_iter(module.batches(&ids).into_iter().map(Batch::Symbols));
    let nodes = module.nodes.bound();
    // The nodes of a small module are not worth a thread.
    let threads = parallel::thread_count(threads, batches.len() + nodes / NODES_IN_BATCH);
    batches.extend(
        (0..nodes)
            .step_by(NODES_IN_BATCH)
            .map(|first| Batch::Nodes(first..nodes.min(first + NODES_IN_BATCH))),
    );
    let mut verifiers: Vec<Verifier> = (0..threads).map(|_| Verifier::new(module, &shared)).collect();
    let found = parallel::map_with_states(&mut verifiers, batches, |verifier, batch| {
        match batch {
            Batch::Symbols(ids) => ids.iter().for_each(|&id| verifier.symbol(id)),
            Batch::Nodes(indices) => verifier.nodes(indices),
        }
        std::mem::take(&mut verifier.faults)
    });
    let whole = &mut verifiers[0];
    whole.named_types();
    whole.named_metadata();
    if with_debug_info {
        whole.subprogram_owners();
        // The lesser check, before bitcode is written, lets the data layout of a fork pass through.
        if let Err(malformed) = module.data_layout().check() {
            let problem = Problem::new(malformed.to_string());
            whole.current = None;
            whole.report(Err(problem), module.header.data_layout_line, |_| {
                format!("\"{}\"", crate::ir::string::lossy(module.data_layout().text()))
            });
        }
    }
    let mut faults: Vec<Fault> = found.into_iter().flatten().chain(whole.faults.drain(..)).collect();
    if !module.merged {
        crate::collections::sort_by_number(&mut faults, |fault| fault.place.line as usize);
    }
    faults
}

/// What is worked out once, for all threads.
struct Shared {
    /// `None` if only one piece is checked, which must not cost a pass over the module.
    types: Option<types::TypeTable>,
    aliases: OnceLock<crate::analysis::Aliases>,
    with_debug_info: bool,
    code_space: AddrSpace,
    /// The type of each symbol's address. Empty if only one piece is checked.
    addresses: Vec<OnceLock<ValueType>>,
    has_pointers_in_code: OnceLock<bool>,
}

struct Verifier<'a> {
    module: &'a Module,
    shared: &'a Shared,
    faults: Vec<Fault>,
    /// The symbol that is being checked.
    current: Option<SymbolId>,
    /// The function of that symbol, if an editor has taken it out of the module.
    edited: Option<&'a crate::ir::Function>,
    /// The constants that are known to have a type.
    good_constants: HashSet<(ConstId, TypeId)>,
    good_attrs: HashSet<(crate::ir::Attrs, crate::llvm::Place, TypeId)>,
    /// The declarations of intrinsics that have passed their check.
    good_intrinsics: HashSet<SymbolId>,
    /// The subprogram that each scope lies in.
    subprograms: HashMap<NodeId, Option<NodeId>>,
    /// The location that each inlined one comes from in the end.
    outermost_locations: HashMap<NodeId, Value>,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module, shared: &'a Shared) -> Self {
        let (faults, good_constants, good_attrs, good_intrinsics, subprograms, outermost_locations) =
            Default::default();
        Self {
            module,
            shared,
            faults,
            current: None,
            edited: None,
            good_constants,
            good_attrs,
            good_intrinsics,
            subprograms,
            outermost_locations,
        }
    }

    /// Notes the outcome of checking something on `line`, where `near` is what to point at if nothing else is.
    fn report(&mut self, outcome: Checked, line: u32, near: impl FnOnce(&Self) -> String) {
        let Err(problem) = outcome else { return };
        let Problem {
            message,
            culprit,
            other,
            releases,
        } = *problem;
        // Faults that depend on the release may turn out to be none, so they must not crowd out the others.
        if self
            .faults
            .iter()
            .filter(|fault| fault.releases.is_some() == releases.is_some())
            .count()
            < MOST_FAULTS
        {
            let near = culprit.map_or_else(|| near(self), |value| self.spell(value));
            self.faults.push(Fault {
                message,
                place: Position {
                    line,
                    symbol: self.current,
                    near,
                },
                other,
                releases,
            });
        }
    }

    fn address_type(&self, id: SymbolId) -> ValueType {
        let find = || self.module.address_value_type(id);
        self.shared
            .addresses
            .get(id.index())
            .map_or_else(find, |known| *known.get_or_init(find))
    }

    fn is_full(&self) -> bool {
        self.faults.len() >= MOST_FAULTS
            && self.faults.iter().filter(|fault| fault.releases.is_none()).count() >= MOST_FAULTS
    }

    fn spell(&self, value: Value) -> String {
        let function = self.edited.or_else(|| self.module.symbols[self.current?].function());
        shortened(spell_value(
            self.module,
            function.map_or(&[], |function| &function.locals),
            value,
        ))
    }

    fn spell_type(&self, ty: TypeId) -> String {
        shortened(spell_type(self.module, ty))
    }

    fn symbol_place(&self, id: SymbolId) -> Position {
        Position {
            line: self.module.symbols[id].line,
            symbol: Some(id),
            near: self.spell(Value::Symbol(id)),
        }
    }

    /// The problem of a value that is used with another type than its own.
    fn mismatch(&self, operand: Operand, own: ValueType) -> Box<Problem> {
        let (value, used) = (self.spell(operand.value), self.spell_type(operand.value_type()));
        let own = shortened(spell_value_type(self.module, own));
        Problem::new(format!("`{value}` has type `{own}`, but is used as `{used}`")).at(operand.value)
    }

    /// Marks a disagreement of pointees. Texts for opaque pointers still have stars in their metadata, which LLVM reads
    /// as `ptr` from 16 on, so a text that has them nowhere else may be meant for any release.
    fn of_pointees(&self, problem: Box<Problem>) -> Box<Problem> {
        let pools = &self.module.pools;
        let has_pointers = self.shared.has_pointers_in_code.get_or_init(|| {
            let is_pointer = |ty: TypeId| pools.pointer_space(ty).is_some();
            self.module.symbols.iter().any(|(_, symbol)| {
                let mut operands = symbol
                    .function()
                    .into_iter()
                    .flat_map(|body| body.insts.iter().flat_map(|inst| body.operands(inst)));
                is_pointer(symbol.ty)
                    || pools.members(pools[symbol.ty]).any(is_pointer)
                    || operands.any(|operand| is_pointer(operand.value_type()))
            })
        });
        if *has_pointers || !self.module.dialect.has_typed_pointers() {
            problem
        } else {
            problem.only_in(7..=15)
        }
    }

    /// Requires that an operand have the type that its place demands.
    fn expect(&self, operand: Operand, ty: TypeId, role: &str) -> Checked {
        if operand.ty == Some(ty) {
            return Ok(());
        }
        Err(self.unfit(operand, role, &format!("of type `{}`", self.spell_type(ty))))
    }

    /// Requires that an operand be of some class, such as "a pointer".
    fn expect_class(&self, operand: Operand, fits: bool, role: &str, class: &str) -> Checked {
        if fits {
            Ok(())
        } else {
            Err(self.unfit(operand, role, class))
        }
    }

    #[cold]
    fn unfit(&self, operand: Operand, role: &str, class: &str) -> Box<Problem> {
        Problem::new(format!(
            "{role} must be {class}, not `{}`",
            self.spell_type(operand.value_type())
        ))
        .at(operand.value)
    }
}

fn shortened(mut text: String) -> String {
    const LONGEST: usize = 200;
    if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(cut.., "...");
    }
    text
}
