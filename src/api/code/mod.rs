//! Builds, inspects and rewrites the code of a [`Module`](crate::Module).
//!
//! | To | Use |
//! | --- | --- |
//! | Look at code | [`Instruction::view`](crate::Instruction::view), [`Type`], and [`ControlFlow`] |
//! | Make types, constants, metadata and symbols | [`Builder`] |
//! | Write or change a function's body | [`Editor`] |
//! | Run between llpost's passes | [`Pass`] |
//!
//! Views, such as [`Value`](crate::Value) and [`Type`], borrow the module. Ids, such as [`ValueId`] and [`TypeId`], do not,
//! so they are what the builder and the editor take. Each view gives its id.
//!
//! An id belongs to one module. It is outdated when passes run, and by [`convert`](crate::Module::convert),
//! [`remove`](crate::Module::remove) and [`inline_calls`](crate::Module::inline_calls). Only a [`SymbolId`](crate::SymbolId)
//! survives those, and only it is valid in a clone. A foreign or outdated id is an error at the call that gets it, and so is
//! an operand of the wrong type.
//!
//! ```
//! use llpost::Module;
//! use llpost::code::{Opcode, TypeKind, View};
//!
//! let mut module = Module::empty("square");
//! let mut builder = module.builder();
//! let int = builder.ty(TypeKind::Int(32))?;
//! let signature = builder.signature(int, &[int])?;
//! let square = builder.add_function("square", signature)?;
//! module.edit(square, |editor| {
//!     let x = editor.parameters()[0];
//!     let product = editor.binary(Opcode::Mul, x, x)?;
//!     editor.insert(View::Return { value: Some(product) })
//! })?;
//! assert_eq!(module.to_bytes(), b"define i32 @square(i32 %0) {\n  %2 = mul i32 %0, %0\n  ret i32 %2\n}\n");
//! # Ok::<(), llpost::Error>(())
//! ```

mod attributes;
mod builder;
mod constants;
mod editor;
mod flow;
mod functions;
mod ids;
mod instructions;
mod lines;
mod metadata;
mod operations;
mod pass;
mod shortcuts;
mod symbols;
mod types;

pub use self::attributes::Attribute;
pub use self::builder::Builder;
pub(super) use self::builder::Tables;
pub use self::constants::Constant;
pub use self::editor::Editor;
pub use self::flow::ControlFlow;
pub use self::ids::{InstId, TypeId, ValueId};
pub use self::metadata::{Field, Node};
pub use self::operations::{Call, Qualifiers, View};
pub use self::pass::Pass;
pub use self::symbols::Properties;
pub use self::types::{Type, TypeKind};
pub use crate::ir::{
    AddrSpace, AtomicOperation, AttrIndex, AttrKind, CallingConv, Convention, DebugRecordKind, DllStorage, Flag, Flags,
    FloatPredicate, IntPredicate, MemoryEffects, MemoryLocation, ModRef, Modifiers, Opcode, Operation, Ordering,
    Predicate, Primitive, SelectionKind, Tail, ThreadLocalMode, TypeLayout, UnnamedAddr, Visibility,
};
pub use crate::llvm::DebugNode;
pub use crate::report::Journal;
