//! Makes instructions of the constant expressions that a release no longer has.

use super::stricter::new_function;
use crate::collections::{HashMap, IndexMap};
use crate::dialect::builder::{Builder, int32, undefined};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::gpu::roots::CONSTRUCTOR_LISTS;
use crate::ir::{
    AddrSpace, Aggregate, Attr, Attrs, CallingConv, ConstId, Constant, Detail, IdSet, InstId, Linkage, Module, Opcode,
    Operand, Pools, Qualifiers, Symbol, SymbolId, SymbolKind, Type, TypeId, Value, Variable, View,
};
use crate::llvm::Releases;
use crate::transform::set_rows;

/// The constants that are, or hold outside metadata, an expression that a release lacks; each with such an opcode.
pub struct Removed {
    opcodes: HashMap<ConstId, Opcode>,
    /// Those that divide by something other than a plain number.
    trapping: IdSet<ConstId>,
}

impl Removed {
    pub fn new(pools: &Pools, release: u8) -> Self {
        let mut removed = Self {
            opcodes: HashMap::default(),
            trapping: IdSet::default(),
        };
        // A constant is interned after its parts.
        for id in pools.all_constants() {
            let (own, parts) = match pools[id] {
                Constant::Expr { opcode, operands, .. } => (Some(opcode), &pools[operands]),
                Constant::Aggregate { elements: parts, .. } | Constant::Bundle { operands: parts, .. } => {
                    (None, &pools[parts])
                }
                _ => continue,
            };
            let own = own.filter(|&opcode| releases_in_constants(opcode).last < release);
            if let Some(opcode) = own.or_else(|| parts.iter().find_map(|part| removed.opcode_in(part.value))) {
                removed.opcodes.insert(id, opcode);
            }
            let divides = matches!(own, Some(Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem));
            let has_safe_divisor = matches!(
                parts,
                [
                    _,
                    Operand {
                        value: Value::Int(1..),
                        ..
                    }
                ]
            );
            if divides && !has_safe_divisor || parts.iter().any(|part| removed.may_trap(part.value)) {
                removed.trapping.insert(id);
            }
        }
        removed
    }

    fn opcode_in(&self, value: Value) -> Option<Opcode> {
        if let Value::Constant(id) = value {
            self.opcodes.get(&id).copied()
        } else {
            None
        }
    }

    fn may_trap(&self, value: Value) -> bool {
        matches!(value, Value::Constant(id) if self.trapping.contains(id))
    }

    pub fn in_header(&self, pools: &Pools, symbol: &Symbol) -> Option<Opcode> {
        let own = match symbol.kind {
            SymbolKind::Alias(target) | SymbolKind::Ifunc(target) => Some(target.value),
            _ => symbol.initializer(),
        };
        let data = pools[symbol.properties].iter().filter_map(|attr| match attr {
            Attr::Data(_, operand) => Some(operand.value),
            _ => None,
        });
        own.into_iter().chain(data).find_map(|value| self.opcode_in(value))
    }
}

/// Makes instructions of constants, at one place.
struct Expander<'a> {
    removed: &'a Removed,
    /// Constants share their parts, which must not be expanded once for each path to them.
    made: HashMap<Operand, Value>,
}

impl Expander<'_> {
    fn expand(&mut self, builder: &mut Builder, operand: Operand) -> Operand {
        let (Value::Constant(id), Some(_)) = (operand.value, self.removed.opcode_in(operand.value)) else {
            return operand;
        };
        if let Some(&value) = self.made.get(&operand.plain()) {
            return Operand { value, ..operand };
        }
        let value = match builder.pools()[id] {
            Constant::Expr {
                opcode,
                flags,
                predicate,
                ty,
                operands,
                ..
            } => {
                let parts = self.expand_all(builder, operands);
                let view = View::new(opcode, predicate.map_or(Detail::None, Detail::Compare), ty, &parts);
                builder.insert_with(view, Qualifiers::with_flags(flags)).value
            }
            Constant::Bundle { tag, operands } => {
                let parts = self.expand_all(builder, operands);
                let operands = builder.pools().list(&parts);
                builder.pools().constant(Constant::Bundle { tag, operands })
            }
            Constant::Aggregate { kind, elements } => {
                let elements = builder.pools()[elements].to_vec();
                self.expand_aggregate(builder, operand, kind, &elements)
            }
            _ => operand.value,
        };
        self.made.insert(operand.plain(), value);
        Operand { value, ..operand }
    }

    fn expand_all(&mut self, builder: &mut Builder, parts: crate::ir::List<Operand>) -> Vec<Operand> {
        let parts = builder.pools()[parts].to_vec();
        parts
            .into_iter()
            .map(|part| self.expand(builder, part.plain()))
            .collect()
    }

    fn expand_aggregate(
        &mut self,
        builder: &mut Builder,
        whole: Operand,
        kind: Aggregate,
        elements: &[Operand],
    ) -> Value {
        let removed = self.removed;
        let stays = |element: &Operand| removed.opcode_in(element.value).is_none();
        let rest: Vec<Operand> = elements
            .iter()
            .map(|element| {
                if stays(element) {
                    *element
                } else {
                    undefined(element.value_type())
                }
            })
            .collect();
        let mut built = Operand::typed(
            whole.value_type(),
            builder.module().aggregate(whole.value_type(), &rest),
        );
        for (index, &element) in (0..).zip(elements).filter(|(_, element)| !stays(element)) {
            let element = self.expand(builder, element);
            let indices = &[Operand::bare(Value::Int(index))];
            built = builder.insert(match kind {
                Aggregate::Vector => View::InsertElement {
                    vector: built,
                    element,
                    index: int32(index),
                },
                _ => View::InsertValue {
                    aggregate: built,
                    element,
                    indices,
                },
            });
        }
        built.value
    }
}

/// The last instruction of each block of one function.
#[derive(Default)]
struct Terminators {
    function: Option<SymbolId>,
    by_label: HashMap<Value, InstId>,
}

impl Terminators {
    fn of(&mut self, builder: &Builder, block: Value) -> Option<InstId> {
        if self.function != Some(builder.editor.symbol) {
            self.function = Some(builder.editor.symbol);
            self.by_label.clear();
            let mut label = Value::Nothing;
            for id in builder.editor.ids() {
                let inst = builder.editor.inst(id);
                if inst.opcode.is_label() {
                    label = inst.result.map_or(Value::Nothing, Value::Local);
                } else if inst.opcode.is_terminator() {
                    self.by_label.insert(label, id);
                }
            }
        }
        self.by_label.get(&block).copied()
    }
}

/// Turns the `removed` expressions in function bodies into instructions. Where there is no place for those,
/// `if_impossible` decides: it returns the error, or `Ok` to leave the expression as it is.
pub fn expand_in_code(
    conversion: &mut Conversion,
    removed: &Removed,
    if_impossible: fn(Unsupported) -> Result<(), Unsupported>,
) -> Outcome {
    let mut terminators = Terminators::default();
    let first_in = |operands: &[Operand]| operands.iter().find_map(|operand| removed.opcode_in(operand.value));
    conversion.edit_each(
        |_, function, inst| first_in(function.operands(inst)).is_some(),
        |builder, id| {
            let inst = builder.editor.inst(id);
            let mut operands = builder.editor.function().operands(&inst).to_vec();
            let unsupported = removed_from_constants(first_in(&operands).unwrap_or(inst.opcode));
            if let View::Phi { ty, incoming } = View::new(inst.opcode, inst.detail, inst.ty, &operands) {
                let Some(incoming) = expand_incoming(builder, removed, &mut terminators, incoming) else {
                    return if_impossible(unsupported);
                };
                builder.editor.replace(
                    id,
                    View::Phi {
                        ty,
                        incoming: &incoming,
                    },
                );
                return Ok(());
            }
            // Nothing may come before these in their block.
            if matches!(inst.opcode, Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad) {
                return if_impossible(unsupported);
            }
            let mut expander = Expander {
                removed,
                made: HashMap::default(),
            };
            operands
                .iter_mut()
                .for_each(|operand| *operand = expander.expand(builder, *operand));
            builder
                .editor
                .replace(id, View::new(inst.opcode, inst.detail, inst.ty, &operands));
            Ok(())
        },
    )
}

/// Expands each value of a `phi` at the end of the block that it comes from.
fn expand_incoming(
    builder: &mut Builder,
    removed: &Removed,
    terminators: &mut Terminators,
    incoming: &[[Operand; 2]],
) -> Option<Vec<[Operand; 2]>> {
    // A block that is named twice must give the same value both times.
    let mut expanders: HashMap<Value, Expander> = HashMap::default();
    let mut expanded = Vec::new();
    for &[value, block] in incoming {
        if removed.opcode_in(value.value).is_some() {
            let end = terminators.of(builder, block.value)?;
            // The block's other ways out must not get a division that they did not have.
            if removed.may_trap(value.value) && !matches!(builder.editor.view(end), View::Jump { .. }) {
                return None;
            }
            builder.move_before(end);
        }
        let expander = expanders.entry(block.value).or_insert(Expander {
            removed,
            made: HashMap::default(),
        });
        expanded.push([expander.expand(builder, value), block]);
    }
    Some(expanded)
}

/// Has a constructor store each initializer that is no longer a constant.
pub fn move_initializers_to_constructors(conversion: &mut Conversion, removed: &Removed) {
    let module = &mut *conversion.module;
    let is_computed = |&id: &SymbolId| {
        let symbol = &module.symbols[id];
        symbol
            .initializer()
            .is_some_and(|value| removed.opcode_in(value).is_some())
            && symbol.modifiers.thread_local.is_none()
            && !matches!(symbol.linkage, Linkage::Appending | Linkage::AvailableExternally)
    };
    let variables: Vec<SymbolId> = module.symbols.ids().into_iter().filter(is_computed).collect();
    if variables.is_empty() {
        return;
    }
    // A link may keep another module's definition of a variable. Such a variable gets its own constructor and is that
    // constructor's key in `llvm.global_ctors`, so that the link drops both together.
    let mut by_key: IndexMap<Option<SymbolId>, Vec<SymbolId>> = IndexMap::default();
    for &id in &variables {
        let symbol = &module.symbols[id];
        let may_be_replaced = match symbol.linkage {
            _ if symbol.comdat(&module.pools).is_some() => true,
            Linkage::Private | Linkage::Internal => false,
            Linkage::External => conversion.is_linked_later,
            _ => true,
        };
        by_key.entry(may_be_replaced.then_some(id)).or_default().push(id);
    }
    let mut constructors = Vec::new();
    for (key, variables) in by_key {
        constructors.push(Constructor {
            function: store_initializers(module, &variables),
            key,
        });
    }
    add_first_constructors(module, &constructors);
    let names = Vec::from_iter(variables.iter().map(|&id| format!("`@{}`", module.display_symbol(id)))).join(", ");
    conversion.warn(format!(
        "{} has no constant for the initializers of {names}, so they are now stored by a constructor, which the \
         loader must run",
        conversion.dialect
    ));
}

/// Moves the initializers of some variables into a new function that stores them.
fn store_initializers(module: &mut Module, variables: &[SymbolId]) -> SymbolId {
    let signature = module.function_type(TypeId::VOID, &[], false);
    let constructor = new_function(module, variables[0], "_initializer", signature);
    module.edit(constructor, |editor| {
        let end = editor.ids()[1];
        editor.replace(end, View::Return { value: None });
        for &id in variables {
            let (ty, pointer) = (
                editor.module.symbols[id].ty,
                Operand::typed(editor.module.address_type(id), Value::Symbol(id)),
            );
            let zero = editor.module.pools.zero(editor.module.resolved(ty));
            let align = editor
                .module
                .pools
                .alignment(editor.module.symbols[id].properties)
                .unwrap_or(1);
            if let SymbolKind::Variable(variable) = &mut editor.module.symbols[id].kind {
                variable.constant = false;
                let value = Operand::typed(ty, variable.initializer.replace(zero).unwrap_or(zero));
                editor.before(end).insert_aligned(View::Store { value, pointer }, align);
            }
        }
    });
    constructor
}

struct Constructor {
    function: SymbolId,
    key: Option<SymbolId>,
}

fn add_first_constructors(module: &mut Module, constructors: &[Constructor]) {
    const LIST: &str = CONSTRUCTOR_LISTS[0];
    let function_pointer = module.address_type(constructors[0].function);
    let fields = [
        TypeId::I32,
        function_pointer,
        module.pointer_to(TypeId::I8, AddrSpace::DEFAULT),
    ];
    let list = module.find_symbol(LIST).unwrap_or_else(|| {
        let fields = module.pools.list(&fields);
        let element = module.pools.ty(Type::Struct { fields, packed: false });
        let ty = module.pools.ty(Type::Array { len: 0, element });
        let id = module.declare(LIST.as_bytes(), ty, CallingConv::C, Module::LAST_LINE);
        module.symbols[id].kind = SymbolKind::Variable(Variable {
            constant: false,
            initializer: None,
            attrs: Attrs::EMPTY,
        });
        module.symbols[id].linkage = Linkage::Appending;
        id
    });
    let Type::Array { element, .. } = module.resolved(module.symbols[list].ty) else {
        return;
    };
    let mut rows = Vec::new();
    for &Constructor { function, key } in constructors {
        let mut parts = Vec::new();
        parts.extend(
            module
                .member_type(element, 0)
                .map(|ty| Operand::typed(ty, Value::Int(0))),
        );
        parts.extend(
            module
                .member_type(element, 1)
                .map(|ty| Operand::typed(ty, Value::Symbol(function))),
        );
        if let Some(ty) = module.member_type(element, 2) {
            parts.push(Operand::typed(
                ty,
                key.map_or(Value::NULL, |key| module.address_as(key, ty)),
            ));
        }
        rows.push(Operand::typed(element, module.aggregate(element, &parts)));
    }
    rows.extend(
        module
            .pools
            .elements(module.symbols[list].initializer().unwrap_or(Value::NULL)),
    );
    set_rows(module, list, &rows);
}

/// The releases that have an opcode in constants.
pub fn releases_in_constants(opcode: Opcode) -> Releases {
    opcode.row().in_constants.unwrap_or(Releases::ALL)
}

pub fn removed_from_constants(opcode: Opcode) -> Unsupported {
    Unsupported::until(
        releases_in_constants(opcode).last,
        format!("`{}` in a constant", opcode.word()),
    )
}
