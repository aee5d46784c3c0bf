//! What a module uses, from one walk over it. The pools alone cannot tell, since they keep what is no longer used.

use super::walks::SYMBOLS_PER_JOB;
use crate::collections::{HashSet, IndexMap};
use crate::ir::{
    AddrSpace, Atomic, Attachment, Attr, Attrs, CallingConv, ConstId, Constant, Convention, DebugRecordKind, Detail,
    Field, Flags, Function, Id, IdSet, Inst, Keyword, List, Module, NamedTypeId, Node, NodeId, NodeKind, Opcode,
    Operand, Piece, Pools, Str, Symbol, SymbolId, Type, TypeId, Value, View, Visit,
};
use crate::llvm::MetadataKind;
use crate::llvm::{LARGEST_OLD_ALIGNMENT, Place, Releases};
use crate::parallel;

/// The first symbol that has something; `None` if only metadata or a type's definition has it.
pub type User = Option<SymbolId>;

/// An atomic instruction, without its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AtomicAccess {
    pub opcode: Opcode,
    /// The type of what it reads or writes.
    pub ty: TypeId,
    pub atomic: Atomic,
    pub is_aligned: bool,
}

/// What an instruction or a header says outside its attribute lists, and that only some releases have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Qualifier {
    Flags(Opcode, Flags),
    /// A convention that is written by its name.
    Convention(Convention),
    /// The address space that a function states.
    CodeSpace(AddrSpace),
    /// The alignment of an instruction, if it is a very large one.
    Align(u64),
    /// The convention of a call, unless it is the default one.
    Call(CallingConv),
    DebugRecord(DebugRecordKind),
}

/// Where the properties of a symbol stand.
pub fn place_of_properties(symbol: &Symbol) -> Place {
    if symbol.function().is_some() {
        Place::Function
    } else {
        Place::Variable
    }
}

/// A field of a debug node, with as much of its value as decides which releases take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugField {
    pub kind: NodeKind,
    pub name: Option<Str>,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Enumerators(Str),
    Metadata,
    Other,
}

impl DebugField {
    pub fn new(kind: NodeKind, field: &Field) -> Self {
        let content = match field.value {
            Value::Word(words) => Content::Enumerators(words),
            Value::Node(_) | Value::Constant(_) => Content::Metadata,
            _ if field.ty.is_some() => Content::Metadata,
            _ => Content::Other,
        };
        Self {
            kind,
            name: field.name,
            content,
        }
    }
}

#[derive(Default)]
pub struct Survey {
    pub types: IndexMap<TypeId, User>,
    /// All but floats, strings and metadata.
    pub constants: IndexMap<ConstId, User>,
    pub lists: IndexMap<(Place, Attrs), User>,
    pub qualifiers: IndexMap<Qualifier, User>,
    /// Each kind of debug node is in here at least once, without a name if need be.
    pub debug_fields: HashSet<DebugField>,
    pub atomics: HashSet<AtomicAccess>,
    /// The address spaces of stack slots.
    pub alloca_spaces: HashSet<AddrSpace>,
    /// The kinds of metadata on instructions.
    pub attachments: IdSet<Str>,
    /// The symbols that are mentioned other than as the callee of a plain call.
    pub escaping: IdSet<SymbolId>,
    /// A bit for each opcode.
    opcodes: u128,
    pub has_poison: bool,
    /// The intrinsics that are called without a declaration: the name, the result and the parameters.
    pub undeclared: HashSet<(Str, TypeId, Vec<TypeId>)>,
    pub has_empty_phi: bool,
    /// The words on instructions other than calls that the tables do not know.
    pub unknown_words: IndexMap<Attrs, User>,
    /// The result types of calls, `phi`s and `select`s that have fast-math flags, where those are aggregates.
    pub flagged_results: HashSet<TypeId>,
}

enum Job<'a> {
    Symbols(&'a [SymbolId]),
    Nodes(&'a [NodeId]),
    Rest,
}

impl Survey {
    pub fn of(module: &Module, threads: usize) -> Self {
        let (symbols, nodes) = (module.symbols.ids(), module.nodes.ids());
        let mut jobs: Vec<Job> = symbols.chunks(SYMBOLS_PER_JOB).map(Job::Symbols).collect();
        jobs.extend(nodes.chunks(32 * SYMBOLS_PER_JOB).map(Job::Nodes));
        let thread_count = parallel::thread_count(threads, jobs.len().saturating_sub(1));
        jobs.push(Job::Rest);
        let mut surveyors: Vec<Surveyor> = (0..thread_count).map(|_| Surveyor::new(module)).collect();
        parallel::map_with_states(&mut surveyors, jobs, Surveyor::run);

        let mut whole = Self::default();
        let (mut types, mut constants, mut lists, mut qualifiers) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut unknown_words = Vec::new();
        for Surveyor { found, .. } in surveyors {
            types.extend(found.types);
            unknown_words.extend(found.unknown_words);
            constants.extend(found.constants);
            lists.extend(found.lists);
            qualifiers.extend(found.qualifiers);
            whole.debug_fields.extend(found.debug_fields);
            whole.atomics.extend(found.atomics);
            whole.alloca_spaces.extend(found.alloca_spaces);
            whole.flagged_results.extend(found.flagged_results);
            found
                .attachments
                .iter()
                .for_each(|kind| _ = whole.attachments.insert(kind));
            found.escaping.iter().for_each(|id| _ = whole.escaping.insert(id));
            whole.opcodes |= found.opcodes;
            whole.has_poison |= found.has_poison;
            whole.undeclared.extend(found.undeclared);
            whole.has_empty_phi |= found.has_empty_phi;
        }
        Self {
            types: by_first_user(types),
            constants: by_first_user(constants),
            lists: by_first_user(lists),
            qualifiers: by_first_user(qualifiers),
            unknown_words: by_first_user(unknown_words),
            ..whole
        }
    }

    pub fn has(&self, opcode: Opcode) -> bool {
        self.opcodes >> opcode as u8 & 1 == 1
    }

    /// Every attribute, with its place.
    pub fn attributes<'a>(&'a self, pools: &'a Pools) -> impl Iterator<Item = (Place, Attr)> {
        self.lists
            .keys()
            .flat_map(|&(place, list)| pools[list].iter().map(move |&attr| (place, attr)))
    }

    pub fn has_attachment(&self, pools: &Pools, kind: MetadataKind) -> bool {
        pools.find_str(kind).is_some_and(|kind| self.attachments.contains(kind))
    }
}

/// Joins what several threads found, so that the result does not depend on how they shared the work.
fn by_first_user<T: Eq + std::hash::Hash>(mut found: Vec<(T, User)>) -> IndexMap<T, User> {
    crate::collections::sort_by_number(&mut found, |(_, user)| user.map_or(usize::MAX, Id::index));
    let mut firsts = IndexMap::default();
    for (item, user) in found {
        firsts.entry(item).or_insert(user);
    }
    firsts
}

struct Surveyor<'a> {
    module: &'a Module,
    user: User,
    found: Survey,
    seen_types: IdSet<TypeId>,
    seen_constants: IdSet<ConstId>,
    /// For each list, the place that it was last seen in. Most have only one.
    last_places: Vec<Option<Place>>,
}

impl<'a> Surveyor<'a> {
    fn new(module: &'a Module) -> Self {
        let last_places = module.pools.all_lists().map(|_: Attrs| None).collect();
        let (found, seen_types, seen_constants) = Default::default();
        Self {
            module,
            user: None,
            found,
            seen_types,
            seen_constants,
            last_places,
        }
    }

    fn run(&mut self, job: Job) {
        let module = self.module;
        self.user = None;
        match job {
            Job::Symbols(ids) => {
                for &id in ids {
                    self.user = Some(id);
                    self.symbol(&module.symbols[id]);
                }
            }
            Job::Nodes(ids) => ids.iter().for_each(|&id| self.node(&module.nodes[id])),
            Job::Rest => {
                module.types.iter().for_each(|(_, ty)| self.type_definition(ty));
                module
                    .groups
                    .values()
                    .for_each(|group| self.list(Place::Function, group.attrs));
                module
                    .named_metadata
                    .values()
                    .flat_map(|list| &list.rows)
                    .for_each(|row| self.value(row));
            }
        }
    }

    #[inline]
    fn list(&mut self, place: Place, list: Attrs) {
        if list.is_empty() || self.last_places[list.index()] == Some(place) {
            return;
        }
        self.last_places[list.index()] = Some(place);
        if !self.found.lists.contains_key(&(place, list)) {
            self.found.lists.insert((place, list), self.user);
            self.module.pools[list].iter().for_each(|attr| self.attr_parts(attr));
        }
    }

    fn inst(&mut self, function: &Function, inst: &Inst) {
        self.found.opcodes |= 1 << inst.opcode as u8;
        inst.ty.iter().for_each(|ty| self.ty(ty));
        if !inst.flags.is_empty() {
            self.qualifier(Qualifier::Flags(inst.opcode, inst.flags));
        }
        if let Some(bytes) = inst.alignment().filter(|&bytes| bytes > LARGEST_OLD_ALIGNMENT) {
            self.qualifier(Qualifier::Align(bytes));
        }
        match inst.detail {
            Detail::Call {
                convention,
                result_attrs,
            } => {
                if convention != CallingConv::C {
                    self.convention(convention);
                    self.qualifier(Qualifier::Call(convention));
                }
                self.list(Place::Result, result_attrs);
                self.list(Place::Function, inst.attrs);
            }
            Detail::DebugRecord(kind) => self.qualifier(Qualifier::DebugRecord(kind)),
            _ if !inst.attrs.is_empty() => _ = self.found.unknown_words.entry(inst.attrs).or_insert(self.user),
            _ => {}
        }
        for attached in function.attachments(inst) {
            self.found.attachments.insert(attached.kind);
            self.attachment(attached);
        }
        match function.view(inst) {
            View::Call(call) => {
                self.flagged_result(inst, self.module.call_result(call));
                if let Value::Undeclared(name) = call.callee {
                    let params = call.args.iter().map(|arg| arg.value_type()).collect();
                    self.found
                        .undeclared
                        .insert((name, self.module.call_result(call), params));
                }
                if call.opcode == Opcode::Call && matches!(call.callee, Value::Symbol(_)) {
                    // The callee is skipped, because a direct call does not make it escape.
                    for operand in call.args.iter().chain(call.rest) {
                        self.operand(operand);
                    }
                    return;
                }
            }
            View::Phi { ty, incoming } => {
                self.flagged_result(inst, ty);
                self.found.has_empty_phi |= incoming.is_empty();
            }
            View::Select { then, .. } => self.flagged_result(inst, then.value_type()),
            View::AtomicRmw { value, .. } | View::CmpXchg { new: value, .. } => self.atomic(inst, value.value_type()),
            View::Store { value, .. } => self.atomic(inst, value.value_type()),
            View::Load { ty, .. } => self.atomic(inst, ty),
            View::Alloca { space, .. } => _ = self.found.alloca_spaces.insert(space),
            _ => {}
        }
        function.operands(inst).iter().for_each(|operand| self.operand(operand));
    }

    fn flagged_result(&mut self, inst: &Inst, ty: TypeId) {
        if !inst.flags.only(Flags::FAST_MATH).is_empty() && is_aggregate(self.module, ty) {
            self.found.flagged_results.insert(ty);
        }
    }

    fn atomic(&mut self, inst: &Inst, ty: TypeId) {
        if let Some(atomic) = inst.atomic() {
            self.found.atomics.insert(AtomicAccess {
                opcode: inst.opcode,
                ty,
                atomic,
                is_aligned: inst.align.is_some(),
            });
        }
    }

    fn qualifier(&mut self, qualifier: Qualifier) {
        self.found.qualifiers.entry(qualifier).or_insert(self.user);
    }

    fn convention(&mut self, convention: CallingConv) {
        if let Some(name) = convention.name().filter(|name| name.row().releases != Releases::ALL) {
            self.qualifier(Qualifier::Convention(name));
        }
    }

    fn node_parts(&mut self, kind: Option<NodeKind>, fields: &[Field]) {
        if let Some(kind) = kind {
            if fields.is_empty() {
                self.found.debug_fields.insert(DebugField {
                    kind,
                    name: None,
                    content: Content::Other,
                });
            }
            self.found
                .debug_fields
                .extend(fields.iter().map(|field| DebugField::new(kind, field)));
        }
        fields.iter().for_each(|field| self.field(field));
    }

    fn constant(&mut self, id: ConstId) {
        let pools = &self.module.pools;
        match pools[id] {
            Constant::Float(_) | Constant::Bytes(_) => return,
            Constant::Node { kind, fields } => return self.node_parts(kind, &pools[fields]),
            Constant::AsMetadata(operand) => return self.operand(&operand),
            Constant::Asm { .. } => {}
            Constant::Expr { ty, operands, .. } => {
                ty.iter().for_each(|ty| self.ty(ty));
                pools[operands]
                    .iter()
                    .for_each(|operand| self.operand(&operand.plain()));
            }
            constant => self.constant_parts(&constant),
        }
        self.found.constants.insert(id, self.user);
    }
}

impl Visit for Surveyor<'_> {
    fn symbol_header(&mut self, symbol: &Symbol) {
        self.ty(&symbol.ty);
        self.convention(symbol.modifiers.convention);
        if let (Some(space), Some(_)) = (symbol.modifiers.space, symbol.function()) {
            self.qualifier(Qualifier::CodeSpace(space));
        }
        self.list(Place::Result, symbol.result_attrs);
        self.list(place_of_properties(symbol), symbol.properties);
        symbol.attachments.iter().for_each(|attached| self.attachment(attached));
    }

    fn function(&mut self, function: &Function) {
        function.params.iter().for_each(|param| self.attrs(&param.attrs));
        function.insts.iter().for_each(|inst| self.inst(function, inst));
    }

    fn node(&mut self, node: &Node) {
        self.node_parts(node.kind, &node.fields);
    }

    fn attachment(&mut self, attached: &Attachment) {
        self.value(&attached.node);
    }

    #[inline]
    fn attrs(&mut self, attrs: &Attrs) {
        self.list(Place::Param, *attrs);
    }

    #[inline]
    fn ty(&mut self, ty: &TypeId) {
        if !self.seen_types.contains(*ty) {
            self.seen_types.insert(*ty);
            self.found.types.insert(*ty, self.user);
            self.type_parts(&self.module.pools[*ty]);
        }
    }

    #[inline]
    fn value(&mut self, value: &Value) {
        match *value {
            Value::Constant(id) if self.seen_constants.insert(id) => self.constant(id),
            Value::Symbol(id) => _ = self.found.escaping.insert(id),
            Value::Keyword(Keyword::Poison) => self.found.has_poison = true,
            _ => {}
        }
    }

    // `Job::Rest` visits the bodies of named structs. Following them here could recurse without limit.
    fn named_type(&mut self, _: &NamedTypeId) {}

    fn type_list(&mut self, list: &List<TypeId>) {
        self.module.pools[*list].iter().for_each(|ty| self.ty(ty));
    }

    fn operand_list(&mut self, list: &List<Operand>) {
        self.module.pools[*list]
            .iter()
            .for_each(|operand| self.operand(operand));
    }

    fn field_list(&mut self, list: &List<Field>) {
        self.module.pools[*list].iter().for_each(|field| self.field(field));
    }

    fn piece_list(&mut self, list: &List<Piece>) {
        self.module.pools[*list]
            .iter()
            .for_each(|piece| self.piece_parts(piece));
    }
}

pub fn is_aggregate(module: &Module, ty: TypeId) -> bool {
    matches!(module.pools[ty], Type::Array { .. } | Type::Struct { .. })
}
