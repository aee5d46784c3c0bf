//! Read-only views. Values may be cyclic, so they are handles that C opens one level at a time.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use crate::arguments::{Text, cleared, required};
use crate::error::{Error, guarded};
use crate::jobs::Module;
use crate::memory::{Store, give};

/// An operand, a constant or a piece of metadata. llpost_value_view shows what it is.
pub struct Value {
    /// It borrows from `module`, and is only ever used beside it.
    view: llpost::Value<'static>,
    module: Arc<llpost::Module>,
}

/// What a module holds beside its symbols, which llpost_module_symbols lists.
#[repr(C)]
pub struct ModuleView {
    /// NULL if the module states none.
    triple: *const c_char,
    named_metadata: *const *const NamedMetadata,
    named_metadata_count: usize,
}

/// A list of named metadata.
#[repr(C)]
pub struct NamedMetadata {
    /// Without `!`.
    name: *const c_char,
    rows: *const *const Value,
    row_count: usize,
}

/// All of one symbol.
#[repr(C)]
pub struct SymbolView {
    /// The type of its value; for a function, its signature.
    value_type: *const c_char,
    /// NULL for the default one.
    calling_convention: *const c_char,
    /// As they are written, those in groups included.
    attributes: *const *const c_char,
    attribute_count: usize,
    attachments: *const *const Attachment,
    attachment_count: usize,
    /// A variable's initializer, the target of an alias or an ifunc, or NULL.
    initializer: *const Value,
    parameters: *const *const Value,
    parameter_count: usize,
    /// The entry first.
    blocks: *const *const Block,
    block_count: usize,
}

/// Metadata on a symbol or an instruction.
#[repr(C)]
pub struct Attachment {
    /// Without `!`.
    kind: *const c_char,
    node: *const Value,
}

/// A basic block.
#[repr(C)]
pub struct Block {
    /// Its name without `%`, or the number that it was read with.
    name: *const c_char,
    /// Without debug records.
    instructions: *const *const Instruction,
    instruction_count: usize,
}

/// An instruction.
#[repr(C)]
pub struct Instruction {
    /// Such as `load`.
    opcode: *const c_char,
    /// The value that it defines, which equals the operands that use it, or NULL.
    result: *const Value,
    /// The symbol that a call calls, through casts, or NULL.
    callee: *const c_char,
    /// In the order that they are written; a call's callee is the first.
    operands: *const *const Value,
    operand_count: usize,
    /// Those of a call.
    arguments: *const *const Value,
    argument_count: usize,
    attachments: *const *const Attachment,
    attachment_count: usize,
    line: u32,
}

/// What a value is. Each string but `text` is NULL where it does not apply.
#[repr(C)]
pub struct ValueView {
    /// As llpost prints it, without its type.
    text: *const c_char,
    /// The type that is written with it.
    value_type: *const c_char,
    /// The symbol that it is, through casts.
    symbol: *const c_char,
    /// The kind of a debug node, such as `DISubprogram`.
    node_kind: *const c_char,
    /// Its name, if it is a field of a debug node.
    field_name: *const c_char,
    /// The bytes of a metadata string or a `c"..."` constant. A zero byte follows them, which `string_size` does not count.
    string: *const u8,
    string_size: usize,
    /// The fields of a node, or the operands of an aggregate or an expression. Metadata may be cyclic.
    parts: *const *const Value,
    part_count: usize,
    /// Signed if it has a type, so `i8 255` is -1; `true` is 1.
    integer: i64,
    /// Whether it is an integer that fits `integer`.
    is_integer: bool,
}

/// A module that stays as it is for as long as any view of it lives: an edit works on a copy then.
#[derive(Clone, Copy)]
struct Viewed<'a>(&'a Arc<llpost::Module>);

impl Viewed<'_> {
    /// `view` must be of this module.
    fn value(self, view: llpost::Value) -> Value {
        // SAFETY: only the lifetime changes. The `Arc` beside the view keeps the module alive, in place and unchanged.
        let view = unsafe { std::mem::transmute::<llpost::Value<'_>, llpost::Value<'static>>(view) };
        Value {
            view,
            module: Arc::clone(self.0),
        }
    }

    fn optional(self, view: Option<llpost::Value>, store: &mut Store) -> *const Value {
        view.map_or(ptr::null(), |view| store.one(self.value(view)))
    }

    fn values<'v>(
        self,
        views: impl IntoIterator<Item = llpost::Value<'v>>,
        store: &mut Store,
    ) -> (*const *const Value, usize) {
        store.counted(views, |view, _| self.value(view))
    }

    fn attachments<'v>(
        self,
        all: impl Iterator<Item = (String, llpost::Value<'v>)>,
        store: &mut Store,
    ) -> (*const *const Attachment, usize) {
        store.counted(all, |(kind, node), store| Attachment {
            kind: store.string(kind),
            node: store.one(self.value(node)),
        })
    }

    fn symbol(self, symbol: llpost::Symbol, store: &mut Store) -> SymbolView {
        let attributes: Vec<String> = symbol.attributes().collect();
        let (attachments, attachment_count) = self.attachments(symbol.attachments(), store);
        let (parameters, parameter_count) = self.values(symbol.parameters(), store);
        let (blocks, block_count) = store.counted(symbol.blocks(), |block, store| self.block(block, store));
        SymbolView {
            value_type: store.string(symbol.ty()),
            calling_convention: store.optional_string(symbol.calling_convention()),
            attributes: store.strings(&attributes),
            attribute_count: attributes.len(),
            attachments,
            attachment_count,
            initializer: self.optional(symbol.initializer(), store),
            parameters,
            parameter_count,
            blocks,
            block_count,
        }
    }

    fn block(self, block: llpost::Block, store: &mut Store) -> Block {
        let (instructions, instruction_count) = store.counted(block.instructions(), |instruction, store| {
            self.instruction(instruction, store)
        });
        Block {
            name: store.string(block.name()),
            instructions,
            instruction_count,
        }
    }

    fn instruction(self, instruction: llpost::Instruction, store: &mut Store) -> Instruction {
        let (operands, operand_count) = self.values(instruction.operands(), store);
        let (arguments, argument_count) = self.values(instruction.arguments(), store);
        let (attachments, attachment_count) = self.attachments(instruction.attachments(), store);
        Instruction {
            opcode: store.string(instruction.opcode()),
            result: self.optional(instruction.result(), store),
            callee: store.optional_string(instruction.callee().map(llpost::Symbol::name)),
            operands,
            operand_count,
            arguments,
            argument_count,
            attachments,
            attachment_count,
            line: instruction.line(),
        }
    }
}

/// Shows a module's triple and named metadata. Every view goes on showing the module as it was, even once that is
/// changed or freed; the first change of a module that a view shows copies it.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_view(
    module: Option<&Module>,
    result: Option<&mut MaybeUninit<*mut ModuleView>>,
) -> *mut Error {
    guarded(|| {
        let (result, module) = (
            required(cleared(result), "result")?,
            required(module, "module")?.shared(),
        );
        *result = give(|store| {
            let (named_metadata, named_metadata_count) =
                store.counted(module.named_metadata(), |(name, rows), store| {
                    let (rows, row_count) = Viewed(module).values(rows, store);
                    NamedMetadata {
                        name: store.string(name),
                        rows,
                        row_count,
                    }
                });
            ModuleView {
                triple: store.optional_string(module.triple()),
                named_metadata,
                named_metadata_count,
            }
        });
        Ok(())
    })
}

/// Shows the symbol of this name, with its body.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_view_symbol(
    module: Option<&Module>,
    name: Text,
    result: Option<&mut MaybeUninit<*mut SymbolView>>,
) -> *mut Error {
    guarded(|| {
        let (result, module) = (
            required(cleared(result), "result")?,
            required(module, "module")?.shared(),
        );
        let symbol = name.symbol_in(module, "name")?;
        *result = give(|store| Viewed(module).symbol(symbol, store));
        Ok(())
    })
}

/// Shows what a value is.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_value_view(
    value: Option<&Value>,
    result: Option<&mut MaybeUninit<*mut ValueView>>,
) -> *mut Error {
    guarded(|| {
        let (result, Value { view, module }) = (required(cleared(result), "result")?, required(value, "value")?);
        let (string, integer) = (
            view.string(),
            view.integer().and_then(|number| i64::try_from(number).ok()),
        );
        *result = give(|store| {
            let (parts, part_count) = Viewed(module).values(view.parts(), store);
            ValueView {
                text: store.string(view.to_string()),
                value_type: store.optional_string(view.ty()),
                symbol: store.optional_string(view.symbol().map(llpost::Symbol::name)),
                node_kind: store.optional_string(view.node_kind()),
                field_name: store.optional_string(view.field_name()),
                string_size: string.as_ref().map_or(0, Vec::len),
                string: store.optional_string(string).cast(),
                parts,
                part_count,
                integer: integer.unwrap_or(0),
                is_integer: integer.is_some(),
            }
        });
        Ok(())
    })
}

/// Finds whether two values are the same local, symbol, node or constant, of one module in one state. Types do not count.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_value_equals(
    value: Option<&Value>,
    other: Option<&Value>,
    result: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    guarded(|| {
        let result = required(result, "result")?.write(false);
        *result = required(value, "value")?.view == required(other, "other")?.view;
        Ok(())
    })
}
