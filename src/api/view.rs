//! Read-only views of a module. Each is a small `Copy` handle that borrows it. `code/` adds their typed methods.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Module;
use crate::ir::{self, Attr, Constant, Id, string};
use crate::text::{spell_attr, spell_type, spell_value};
use crate::{Linkage, gpu};

/// Names a symbol of one module, and of its clones, without borrowing it.
///
/// It survives edits and passes, but not linking or splitting. In any other module it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId {
    id: ir::SymbolId,
    tag: ir::Tag,
}

impl SymbolId {
    pub(super) fn new(module: &ir::Module, id: ir::SymbolId) -> Self {
        Self {
            id,
            tag: module.identity.of_symbols,
        }
    }

    /// The symbol, if `module` has it.
    pub(super) fn find_in(self, module: &ir::Module) -> Option<ir::SymbolId> {
        (self.tag == module.identity.of_symbols && module.symbols.get(self.id).is_some()).then_some(self.id)
    }
}

/// What a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A function, defined or declared.
    Function,
    /// A global variable or constant.
    Variable,
    /// Another name for a symbol.
    Alias,
    /// A function that a resolver picks at load time.
    Ifunc,
}

impl SymbolKind {
    /// The kind as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Variable => "variable",
            Self::Alias => "alias",
            Self::Ifunc => "ifunc",
        }
    }
}

/// A function, a variable, an alias or an ifunc.
///
/// ```
/// let module = llpost::Module::parse("declare void @g(i32)  define void @f() { call void @g(i32 7)  ret void }")?;
/// let call = module.symbol("f").and_then(|f| f.blocks().next()?.instructions().next()).unwrap();
/// assert_eq!(call.callee().map(|callee| callee.name()), Some("g".to_owned()));
/// assert_eq!(call.arguments().next().and_then(|argument| argument.integer()), Some(7));
/// # Ok::<(), llpost::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub(super) module: &'a ir::Module,
    pub(super) id: ir::SymbolId,
}

/// A basic block.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub(super) scope: Scope<'a>,
    /// Its label, and then its instructions.
    pub(super) insts: &'a [ir::Inst],
    pub(super) function: &'a ir::Function,
}

/// An instruction.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) inst: &'a ir::Inst,
    pub(super) function: &'a ir::Function,
}

/// An operand, a constant or a piece of metadata. It displays as llpost prints it, without its type.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) field: ir::Field,
    /// Its type, if that is known though it is not written with the value.
    pub(super) implied: Option<ir::ValueType>,
}

/// What is needed to make sense of a value.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub module: &'a ir::Module,
    /// The function that its locals belong to, and their names.
    pub function: Option<ir::SymbolId>,
    pub locals: &'a [ir::Name],
}

impl<'a> Scope<'a> {
    pub fn of_module(module: &'a ir::Module) -> Self {
        Self {
            module,
            function: None,
            locals: &[],
        }
    }

    pub fn value(self, ty: Option<ir::TypeId>, value: ir::Value) -> Value<'a> {
        // `metadata i32 %x` is shown as the value inside.
        match self.module.pools.as_constant(value) {
            Some(Constant::AsMetadata(inner)) => self.value(inner.ty, inner.value),
            _ => Value {
                scope: self,
                field: ir::Field { name: None, ty, value },
                implied: None,
            },
        }
    }

    pub fn operands(self, operands: &'a [ir::Operand]) -> impl Iterator<Item = Value<'a>> {
        operands
            .iter()
            .map(move |operand| self.value(operand.ty, operand.value))
    }

    fn attachments(self, attachments: &'a [ir::Attachment]) -> impl Iterator<Item = (String, Value<'a>)> {
        attachments.iter().map(move |attached| {
            (
                string::lossy(&self.module.pools[attached.kind]),
                self.value(None, attached.node),
            )
        })
    }

    pub fn local(self, local: ir::LocalId) -> String {
        self.module.display(self.locals[local.index()])
    }
}

impl Module {
    /// Every symbol.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.0.symbols.iter().map(|(id, _)| Symbol { module: &self.0, id })
    }

    /// The symbol of this name, which is given without `@`, quotes or escapes; or else the unnamed one of this number.
    pub fn symbol(&self, name: impl AsRef<[u8]>) -> Option<Symbol<'_>> {
        let numbered = || {
            let wanted = ir::Name::Numbered(std::str::from_utf8(name.as_ref()).ok()?.parse().ok()?);
            self.0
                .symbols
                .iter()
                .find(|(_, symbol)| symbol.name == wanted)
                .map(|(id, _)| id)
        };
        self.0
            .find_symbol(&name)
            .or_else(numbered)
            .map(|id| Symbol { module: &self.0, id })
    }

    /// The symbol with this id, unless it has been removed.
    pub fn get(&self, id: SymbolId) -> Option<Symbol<'_>> {
        id.find_in(&self.0).map(|id| Symbol { module: &self.0, id })
    }

    /// The target triple, if the module states one.
    pub fn triple(&self) -> Option<String> {
        self.0.header.triple.as_ref().map(ToString::to_string)
    }

    /// Each list of named metadata: its name, without `!`, and its rows.
    pub fn named_metadata(&self) -> impl Iterator<Item = (String, Vec<Value<'_>>)> {
        let row = |&row| Scope::of_module(&self.0).value(None, row);
        self.0
            .named_metadata
            .iter()
            .map(move |(name, list)| (string::lossy(&self.0.pools[*name]), list.rows.iter().map(row).collect()))
    }
}

impl<'a> Symbol<'a> {
    pub(super) fn data(self) -> &'a ir::Symbol {
        &self.module.symbols[self.id]
    }

    /// Its id, for edits.
    pub fn id(self) -> SymbolId {
        SymbolId::new(self.module, self.id)
    }

    /// Its name, without `@`; for an unnamed symbol, the number that it was read with.
    pub fn name(self) -> String {
        self.module.display_symbol(self.id)
    }

    /// The exact bytes of its name, which need not be UTF-8; empty if it is unnamed.
    pub fn name_bytes(self) -> &'a [u8] {
        self.module.name_of(self.id)
    }

    /// What it is.
    pub fn kind(self) -> SymbolKind {
        match self.data().kind {
            ir::SymbolKind::Function(_) => SymbolKind::Function,
            ir::SymbolKind::Variable(_) => SymbolKind::Variable,
            ir::SymbolKind::Alias(_) => SymbolKind::Alias,
            ir::SymbolKind::Ifunc(_) => SymbolKind::Ifunc,
        }
    }

    /// Its linkage.
    pub fn linkage(self) -> Linkage {
        self.data().linkage
    }

    /// Whether the module defines it, and does not only declare it.
    pub fn is_definition(self) -> bool {
        self.data().is_definition()
    }

    /// Whether it is one of LLVM's own functions, which need no definition.
    pub fn is_intrinsic(self) -> bool {
        !self.is_definition() && gpu::roots::is_reserved(self.name_bytes())
    }

    /// The line that it was read from; after a link, in whichever input it came from.
    pub fn line(self) -> u32 {
        self.data().line
    }

    /// The type of its value, as it is written; for a function, its signature.
    pub fn ty(self) -> String {
        spell_type(self.module, self.data().ty)
    }

    /// A function's calling convention, unless it has the default one.
    pub fn calling_convention(self) -> Option<String> {
        let symbol = self.data();
        if let Some(unknown) = self.module.pools.unknown_convention(symbol.result_attrs) {
            return Some(spell_attr(self.module, unknown));
        }
        (symbol.modifiers.convention != ir::CallingConv::C).then(|| symbol.modifiers.convention.to_string())
    }

    /// The attributes of a function or a variable as they are written, those in groups included.
    pub fn attributes(self) -> impl Iterator<Item = String> {
        let attrs = self.module.attrs_at(self.data(), ir::AttrIndex::Function);
        attrs.map(move |attr: Attr| spell_attr(self.module, attr))
    }

    /// The value of a string attribute; empty if it has the key alone.
    pub fn string_attribute(self, key: &str) -> Option<String> {
        self.module.string_attr(self.data(), key).map(string::lossy)
    }

    /// Its metadata: each kind, without `!`, and its node.
    pub fn attachments(self) -> impl Iterator<Item = (String, Value<'a>)> {
        Scope::of_module(self.module).attachments(&self.data().attachments)
    }

    /// A variable's initializer, or the target of an alias or an ifunc.
    pub fn initializer(self) -> Option<Value<'a>> {
        let scope = Scope::of_module(self.module);
        match &self.data().kind {
            ir::SymbolKind::Alias(target) | ir::SymbolKind::Ifunc(target) => Some(scope.value(target.ty, target.value)),
            _ => self
                .data()
                .initializer()
                .map(|value| scope.value(Some(self.data().ty), value)),
        }
    }

    /// A function's parameters.
    pub fn parameters(self) -> impl Iterator<Item = Value<'a>> {
        let types = self
            .module
            .signature(self.data().ty)
            .map_or(&[][..], |(_, types, _)| types);
        self.data().function().into_iter().flat_map(move |function| {
            let scope = Scope {
                module: self.module,
                function: Some(self.id),
                locals: &function.locals,
            };
            function
                .params
                .iter()
                .zip(types)
                .map(move |(param, ty)| scope.value(Some(*ty), ir::Value::Local(param.local)))
        })
    }

    /// A function's blocks, the entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        self.data().function().into_iter().flat_map(move |function| {
            let scope = Scope {
                module: self.module,
                function: Some(self.id),
                locals: &function.locals,
            };
            function.blocks().map(move |insts| Block { scope, insts, function })
        })
    }
}

impl<'a> Block<'a> {
    /// Its name without `%`, or the number that it was read with.
    pub fn name(self) -> String {
        self.insts[0]
            .result
            .map(|label| self.scope.local(label))
            .unwrap_or_default()
    }

    /// Its instructions, without debug records.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'a>> {
        let Self { scope, function, insts } = self;
        insts
            .iter()
            .filter(|inst| inst.opcode.is_instruction())
            .map(move |inst| Instruction { scope, inst, function })
    }
}

impl<'a> Instruction<'a> {
    /// Its opcode, such as `load`.
    pub fn opcode(self) -> &'static str {
        self.inst.opcode.word()
    }

    /// The line of the input that it was read from.
    pub fn line(self) -> u32 {
        self.inst.line
    }

    /// The value that it defines, which equals the operands that use it.
    pub fn result(self) -> Option<Value<'a>> {
        Some(Value {
            implied: self.scope.module.result_type(self.function.view(self.inst)),
            ..self.scope.value(None, ir::Value::Local(self.inst.result?))
        })
    }

    /// Its operands in the order that they are written; a call's callee is the first.
    pub fn operands(self) -> impl Iterator<Item = Value<'a>> {
        self.scope.operands(self.function.operands(self.inst))
    }

    /// The symbol that a call calls, through casts.
    pub fn callee(self) -> Option<Symbol<'a>> {
        self.scope.value(None, self.function.call(self.inst)?.callee).symbol()
    }

    /// A call's arguments.
    pub fn arguments(self) -> impl Iterator<Item = Value<'a>> {
        self.scope
            .operands(self.function.call(self.inst).map_or(&[], |call| call.args))
    }

    /// Its metadata: each kind, without `!`, and its node.
    pub fn attachments(self) -> impl Iterator<Item = (String, Value<'a>)> {
        self.scope.attachments(self.function.attachments(self.inst))
    }
}

impl<'a> Value<'a> {
    /// The type that is written with it, if one is.
    pub fn ty(self) -> Option<String> {
        self.field.ty.map(|ty| spell_type(self.scope.module, ty))
    }

    /// The symbol that it is, through casts.
    pub fn symbol(self) -> Option<Symbol<'a>> {
        let module = self.scope.module;
        module
            .pools
            .strip_casts(self.field.value)
            .as_symbol()
            .map(|id| Symbol { module, id })
    }

    /// The number, if it is an integer that fits. One that has a type is signed, so `i8 255` is -1; `true` is 1.
    pub fn integer(self) -> Option<i128> {
        let is_integer = self
            .field
            .ty
            .is_none_or(|ty| matches!(self.scope.module.resolved(ty), ir::Type::Int(_)));
        if is_integer {
            self.scope.module.pools.as_int(self.field.value)
        } else {
            None
        }
    }

    /// The bytes of a metadata string, a debug field's string or a `c"..."` constant.
    pub fn string(self) -> Option<Vec<u8>> {
        let pools = &self.scope.module.pools;
        match (self.field.value, pools.as_constant(self.field.value)) {
            (ir::Value::MetadataString(text) | ir::Value::Text(text), _) | (_, Some(Constant::Bytes(text))) => {
                Some(pools[text].into())
            }
            _ => None,
        }
    }

    /// The kind of a debug node, such as `DISubprogram`.
    pub fn node_kind(self) -> Option<String> {
        let kind = self.scope.module.node_kind(self.field.value)?;
        Some(string::lossy(kind.word(&self.scope.module.pools)))
    }

    /// Its name, if it is a field of a debug node.
    pub fn field_name(self) -> Option<String> {
        self.field
            .name
            .map(|name| string::lossy(&self.scope.module.pools[name]))
    }

    /// The fields of a node, or the operands of an aggregate, an expression or a bundle. Metadata may be cyclic.
    pub fn parts(self) -> impl Iterator<Item = Value<'a>> {
        let Self { scope, field, .. } = self;
        let operands = match scope.module.pools.as_constant(field.value) {
            Some(
                Constant::Aggregate { elements: list, .. }
                | Constant::Expr { operands: list, .. }
                | Constant::Bundle { operands: list, .. },
            ) => list,
            _ => ir::List::EMPTY,
        };
        let repeated = match scope.module.pools.as_constant(field.value) {
            Some(Constant::Splat { element, .. }) if scope.module.dialect.splats => Some((element, 1)),
            Some(Constant::Splat { element, len }) => Some((element, len as usize)),
            _ => None,
        };
        let lanes = repeated
            .into_iter()
            .flat_map(move |(element, len)| std::iter::repeat_n(scope.value(element.ty, element.value), len));
        let fields = scope.module.fields(field.value).iter().map(move |&field| Value {
            scope,
            field,
            implied: None,
        });
        fields.chain(scope.operands(&scope.module.pools[operands])).chain(lanes)
    }
}

/// Symbols are equal if they are the same symbol of one module.
impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.module, other.module)
    }
}

impl Eq for Symbol<'_> {}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Values are equal if they are the same local, symbol, node or constant of one module. Types do not count.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same_scope =
            self.field.value.as_local().is_none() || std::ptr::eq(self.scope.locals, other.scope.locals);
        self.field.value == other.field.value && std::ptr::eq(self.scope.module, other.scope.module) && is_same_scope
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.field.value.hash(state);
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_value(self.scope.module, self.scope.locals, self.field.value))
    }
}

macro_rules! debug_as {
    ($($view:ident: $describe:expr),*) => {$(
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($view)).field(&$describe(*self)).finish()
            }
        }
    )*};
}
debug_as!(Symbol: Symbol::name, Block: Block::name, Instruction: Instruction::opcode, Value: |value: Value| value.to_string());
