//! What code needs without mentioning it: the members of a section, and the functions that it will be made to call.
//!
//! A need is stated by name, so it can be met from a module, from a part of it that is not read yet, or from a library.

use super::UseKind;
use crate::collections::{HashMap, IndexMap};
use crate::gpu::families::Family;
use crate::gpu::library_calls::{self, Mode};
use crate::gpu::{self, later_calls, sections, target_calls};
use crate::ir::{Attr, AttrKind, Attrs, Function, Inst, Module, Opcode, Str, SymbolId, Type, TypeId, Value, View};

/// Some definitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    Name(Vec<u8>),
    /// All whose names start so.
    Prefix(&'static str),
    /// All that are in the section.
    Section(Vec<u8>),
}

/// One symbol's need for one of the groups.
pub struct Need {
    pub user: SymbolId,
    pub group: usize,
    pub line: u32,
}

/// What one cause, such as a 128-bit division, asks for.
struct Group {
    kind: UseKind,
    wanted: Vec<Wanted>,
    /// Spares a second need of one function for the group.
    latest_user: Option<SymbolId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause {
    Instruction {
        opcode: Opcode,
        operand: TypeId,
        result: TypeId,
    },
    Atomic {
        opcode: Opcode,
        value: TypeId,
    },
    CopiedArgument,
    /// A function has code that an optimizer may recognize as a function of the C library.
    Idiom,
    /// Any function of a target that has a runtime of its own.
    Target,
    /// A word among a function's attributes.
    Attribute(AttrKind),
    /// The value of an attribute that names a function.
    NamedFunction(Str),
    /// What a call of this name is lowered to.
    LoweredCall(Str),
    /// What a later pass adds to a call of this name.
    ExpandedCall(Str),
    SectionBound(Str),
    OpenMpKernel,
}

#[derive(Default)]
pub struct Needs {
    pub all: Vec<Need>,
    groups: IndexMap<Cause, Group>,
}

impl Needs {
    pub fn of(module: &Module) -> Self {
        let mut finder = Finder {
            module,
            needs: Self::default(),
            has_library_calls: Family::of(module).makes_library_calls,
            has_runtime: Family::of(module).has_c_runtime,
            has_naming_attributes: later_calls::NAMING_ATTRIBUTES
                .iter()
                .any(|key| module.pools.find_str(key).is_some()),
            has_copied_arguments: module.pools.find_str("byval").is_some(),
            attribute_causes: HashMap::default(),
        };
        for (id, symbol) in module.symbols.iter() {
            if let Some(name) = symbol.name.as_str() {
                finder.name(id, name, symbol.line);
            }
            if let Some(function) = symbol.function() {
                finder.attributes(id, symbol.attrs(), symbol.line);
                finder.body(id, function);
                if finder.has_runtime && symbol.is_definition() {
                    finder.add(id, Cause::Target, symbol.line);
                    if let Some(inst) = function.insts.iter().find(|inst| may_be_part_of_idiom(inst.opcode)) {
                        finder.add(id, Cause::Idiom, inst.line);
                    }
                }
            }
        }
        if gpu::roots::is_openmp_device(module) {
            for kernel in gpu::kernels::find(module).iter() {
                finder.add(kernel, Cause::OpenMpKernel, module.symbols[kernel].line);
            }
        }
        finder.needs
    }

    /// What the symbols that `counts` picks want.
    pub fn wanted_by(&self, counts: impl Fn(SymbolId) -> bool) -> Vec<&Wanted> {
        let mut is_wanted = vec![false; self.groups.len()];
        for need in self.all.iter().filter(|need| counts(need.user)) {
            is_wanted[need.group] = true;
        }
        let groups = self.groups.values().zip(is_wanted).filter(|(_, is_wanted)| *is_wanted);
        groups.flat_map(|(group, _)| &group.wanted).collect()
    }

    /// For each group, its kind of use and the definitions that the module has for it.
    pub fn definitions(&self, module: &Module) -> Vec<(UseKind, Vec<SymbolId>)> {
        let definitions = || module.symbols.iter().filter(|(_, symbol)| symbol.is_definition());
        let by_section = || {
            let mut members: HashMap<Vec<u8>, Vec<SymbolId>> = HashMap::default();
            for (id, symbol) in definitions() {
                if let Some(section) = sections::of(module, symbol) {
                    members
                        .entry(sections::whole_of(section).to_vec())
                        .or_default()
                        .push(id);
                }
            }
            members
        };
        let (mut section_members, mut found) = (None, Vec::new());
        for group in self.groups.values() {
            let mut members = Vec::new();
            for wanted in &group.wanted {
                match wanted {
                    Wanted::Name(name) => {
                        members.extend(
                            module
                                .find_symbol(name)
                                .filter(|&id| module.symbols[id].is_definition()),
                        );
                    }
                    Wanted::Prefix(start) => {
                        let ids = definitions().map(|(id, _)| id);
                        members.extend(ids.filter(|&id| module.name_of(id).starts_with(start.as_bytes())));
                    }
                    Wanted::Section(name) => {
                        members.extend(
                            section_members
                                .get_or_insert_with(by_section)
                                .get(name)
                                .into_iter()
                                .flatten(),
                        );
                    }
                }
            }
            members.sort_unstable();
            members.dedup();
            found.push((group.kind, members));
        }
        found
    }
}

struct Finder<'a> {
    module: &'a Module,
    needs: Needs,
    has_library_calls: bool,
    has_runtime: bool,
    has_naming_attributes: bool,
    has_copied_arguments: bool,
    /// Most functions and calls share a few lists of attributes.
    attribute_causes: HashMap<Attrs, Vec<Cause>>,
}

impl Finder<'_> {
    fn add(&mut self, user: SymbolId, cause: Cause, line: u32) {
        let entry = self.needs.groups.entry(cause);
        let index = entry.index();
        let group = entry.or_insert_with(|| cause.group(self.module));
        if group.latest_user.replace(user) != Some(user) && !group.wanted.is_empty() {
            self.needs.all.push(Need {
                user,
                group: index,
                line,
            });
        }
    }

    /// What follows from a use of the symbol `name`. The need is the symbol's own, so that its users share it.
    fn name(&mut self, user: SymbolId, name: Str, line: u32) {
        let text = &self.module.pools[name];
        if text.starts_with(b"_Z") {
            return;
        }
        if sections::bounded_by(text).is_some() {
            self.add(user, Cause::SectionBound(name), line);
        }
        if !later_calls::after_call_of(&self.module.pools, name).is_empty() {
            self.add(user, Cause::ExpandedCall(name), line);
        }
        let is_intrinsic = self.module.pools.intrinsic(name).is_some();
        if self.has_library_calls && (is_intrinsic || !library_calls::simpler_than(text).is_empty()) {
            self.add(user, Cause::LoweredCall(name), line);
        }
    }

    fn attributes(&mut self, user: SymbolId, attrs: Attrs, line: u32) {
        let module = self.module;
        let causes = self.attribute_causes.entry(attrs).or_insert_with(|| {
            let cause = |attr: Attr| match attr {
                Attr::Enum(kind) if !later_calls::after_attribute(kind).is_empty() => Some(Cause::Attribute(kind)),
                Attr::String(key, Some(value)) if module.pools.is_any(key, &later_calls::NAMING_ATTRIBUTES) => {
                    Some(Cause::NamedFunction(value))
                }
                _ => None,
            };
            module.expanded(attrs).filter_map(cause).collect()
        });
        for cause in causes.clone() {
            self.add(user, cause, line);
        }
    }

    fn body(&mut self, user: SymbolId, function: &Function) {
        // Arithmetic comes in runs of one kind.
        let mut last_cause = None;
        for inst in &function.insts {
            if let Some(call) = function.call(inst) {
                if let Value::Undeclared(name) = call.callee {
                    self.name(user, name, inst.line);
                }
                if self.has_naming_attributes {
                    self.attributes(user, inst.attrs, inst.line);
                }
            }
            if self.has_library_calls
                && let Some(cause) = self.lowering(function, inst)
                && last_cause.replace(cause) != Some(cause)
            {
                self.add(user, cause, inst.line);
            }
        }
    }

    /// Why an instruction may become a call of a library.
    fn lowering(&self, function: &Function, inst: &Inst) -> Option<Cause> {
        let (pools, opcode) = (&self.module.pools, inst.opcode);
        let atomic = |value: TypeId| Some(Cause::Atomic { opcode, value });
        let lowered = |operand: TypeId, result: TypeId| {
            Some(Cause::Instruction {
                opcode,
                operand,
                result,
            })
        };
        let may_become_call = match opcode {
            Opcode::Load | Opcode::Store => inst.atomic().is_some(),
            Opcode::CmpXchg | Opcode::AtomicRmw => true,
            _ if opcode.is_call() => self.has_copied_arguments,
            _ => library_calls::may_be_lowered(opcode),
        };
        if !may_become_call {
            return None;
        }
        match function.view(inst) {
            View::Load { ty, .. } => atomic(ty),
            View::Store { value, .. } => atomic(value.value_type()),
            View::CmpXchg { new: value, .. } | View::AtomicRmw { value, .. } => atomic(value.value_type()),
            View::Call(call) => call
                .args
                .iter()
                .any(|arg| pools.has_attr(arg.attrs, &[AttrKind::ByVal]))
                .then_some(Cause::CopiedArgument),
            View::Cast { value, to, .. } => lowered(value.value_type(), to),
            View::Unary { value: first, .. } | View::Binary { left: first, .. } | View::Compare { left: first, .. } => {
                lowered(first.value_type(), first.value_type())
            }
            _ => None,
        }
    }
}

/// Every loop has a branch, and every copy or fill has a store.
fn may_be_part_of_idiom(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Br | Opcode::Switch | Opcode::Store)
}

impl Cause {
    fn group(self, module: &Module) -> Group {
        let pools = &module.pools;
        let names = |names: Vec<String>| names.into_iter().map(|name| Wanted::Name(name.into())).collect();
        let patterns = |patterns: &[&'static str]| {
            let wanted = |pattern: &&'static str| match pattern.strip_suffix('*') {
                Some(start) => Wanted::Prefix(start),
                None => Wanted::Name(pattern.as_bytes().to_vec()),
            };
            patterns.iter().map(wanted).collect()
        };
        let mode = |ty: TypeId| match module.resolved(ty) {
            Type::Vector { element, .. } => Mode::of(module.resolved(element)),
            scalar => Mode::of(scalar),
        };
        let (kind, wanted): (UseKind, Vec<Wanted>) = match self {
            Self::Instruction {
                opcode,
                operand,
                result,
            } => match (mode(operand), mode(result)) {
                (Some(from), Some(to)) => (
                    UseKind::LibraryCall,
                    names(library_calls::of_instruction(opcode, from, to)),
                ),
                _ => (UseKind::LibraryCall, Vec::new()),
            },
            Self::Atomic { opcode, value } => (
                UseKind::LibraryCall,
                names(library_calls::of_atomic(opcode, module.resolved(value))),
            ),
            Self::CopiedArgument => (UseKind::LibraryCall, patterns(&["memcpy"])),
            Self::Idiom => (UseKind::LibraryCall, patterns(&target_calls::of_idioms())),
            Self::Target => (
                UseKind::LibraryCall,
                patterns(&target_calls::of_target(module.triple())),
            ),
            Self::LoweredCall(name) => match pools.intrinsic(name) {
                Some(intrinsic) => (
                    UseKind::LibraryCall,
                    names(library_calls::of_intrinsic(intrinsic, &pools[name])),
                ),
                None => (UseKind::LibraryCall, names(library_calls::simpler_than(&pools[name]))),
            },
            Self::Attribute(kind) => (UseKind::LaterCall, patterns(later_calls::after_attribute(kind))),
            Self::NamedFunction(name) => (UseKind::LaterCall, vec![Wanted::Name(pools[name].into())]),
            Self::ExpandedCall(name) => (UseKind::LaterCall, patterns(later_calls::after_call_of(pools, name))),
            Self::OpenMpKernel => (UseKind::LaterCall, patterns(later_calls::OPENMP_RUNTIME)),
            Self::SectionBound(name) => {
                let section = sections::bounded_by(&pools[name]).unwrap_or_default();
                (UseKind::SectionBound, vec![Wanted::Section(section.to_vec())])
            }
        };
        Group {
            kind,
            wanted,
            latest_user: None,
        }
    }
}
